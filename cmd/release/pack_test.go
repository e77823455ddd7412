package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"strings"
	"testing"
)

func TestZipHoldsTheFilesInAFolder(t *testing.T) {
	files := []file{{"evofarm.exe", []byte("program"), 0o755}, {"docs/api.md", []byte("page"), 0o644}}
	packed, err := packZip("top", files)
	check(t, err)
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	check(t, err)
	for _, f := range files {
		if data, err := fs.ReadFile(archive, "top/"+f.path); err != nil || !bytes.Equal(data, f.data) {
			t.Errorf("%s holds %q (%v), want %q", f.path, data, err, f.data)
		}
	}
}

func TestMistakesAreRefusedBeforeAnyBuild(t *testing.T) {
	for _, c := range []struct{ version, platforms, want string }{
		{"v1 -X", allPlatforms, "give -version"},
		{"v1", "linux/amd64,macos/arm64", `"macos/arm64" is unknown`},
		{"v1", allPlatforms, "in the root of a checkout"},
	} {
		if err := release(c.version, c.platforms, t.TempDir()); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: got %v", c, err)
		}
	}
}

func TestLibraryWithoutALicenceIsRefused(t *testing.T) {
	folder := t.TempDir()
	if err := gatherNotices(map[string][]byte{}, "bare", folder, folder); err == nil || !strings.Contains(err.Error(), "bare has no licence") {
		t.Errorf("got %v", err)
	}
}
