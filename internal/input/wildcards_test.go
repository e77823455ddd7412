package input

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/problemfile"
)

func TestWildcardsAreExpanded(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a.map", "b.map", "ab.txt", ".hidden.map", "Thumbs.db", "a.bak", "-", "day [1]/c.map", "day [2]/d.map", ".evofarm/e.map"} {
		check(t, os.MkdirAll(filepath.Dir(name), 0o755))
		write(t, ".", name, "")
	}
	for given, want := range map[string]string{
		"*.map":         "a.map|b.map",
		"*.bak":         "a.bak",
		"./?.*":         "a.map|b.map",
		"day [1]/*.map": "day [1]/c.map",
		"day*/":         "day [1]/c.map|day [2]/d.map",
		"*/*.map":       "day [1]/c.map|day [2]/d.map",
		".*.map":        ".hidden.map",
		".evofarm/*":    ".evofarm/e.map",
		"*":             "./-|a.map|ab.txt|b.map|day [1]/c.map|day [2]/d.map",
	} {
		var found []string
		for _, entry := range Walk([]string{given}) {
			check(t, entry.Err)
			found = append(found, filepath.ToSlash(entry.Path))
		}
		if got := strings.Join(found, "|"); got != want {
			t.Errorf("%s gives %s, want %s", given, got, want)
		}
	}

	entries := Walk([]string{"*.mop"})
	if len(entries) != 1 || !errors.Is(entries[0].Err, problemfile.ErrUnusable) || entries[0].Wrap(entries[0].Err).Error() != "*.mop: no file matches this pattern" {
		t.Errorf("a pattern with no match gives %+v", entries)
	}
}

func TestAFileWithAWildcardInItsNameIsNoPattern(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, ".", "ab.map", "")
	if err := os.WriteFile("a?.map", nil, 0o644); err != nil {
		t.Skipf("this system has no such names: %v", err)
	}
	if entries := Walk([]string{"a?.map"}); len(entries) != 1 || entries[0].Path != "a?.map" || entries[0].Err != nil {
		t.Errorf("got %+v", entries)
	}
}
