package plugin

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestASourceThatChangedAfterItsModuleIsNamed(t *testing.T) {
	folder := tree{
		ManifestName: header + "module: toy.wasm\nassets: table.h",
		"toy.wasm":   "", "src/lib.rs": "", "table.h": "", "README.md": "", "target/made.rs": "", ".hidden/old.c": "",
	}.write(t)
	p, _, err := Read(folder)
	succeed(t, err)
	now := time.Now()
	change := func(names ...string) {
		now = now.Add(time.Minute)
		for _, name := range names {
			succeed(t, os.Chtimes(filepath.Join(folder, name), now, now))
		}
	}
	change("toy.wasm")
	change("table.h", "README.md", "target/made.rs", ".hidden/old.c")
	prints(t, p.NewerSource(folder), "")
	change("src/lib.rs")
	prints(t, p.NewerSource(filepath.Join(folder, ManifestName)), "src/lib.rs")
}
