package atomicfile

import (
	"bytes"
	"crypto/rand"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func expectFiles(t *testing.T, folder string, want ...string) {
	t.Helper()
	files, err := os.ReadDir(folder)
	if err != nil || !slices.EqualFunc(files, want, func(file os.DirEntry, name string) bool { return file.Name() == name }) {
		t.Errorf("the folder has %v, %v; want %v", files, err, want)
	}
}

func TestAReaderSeesOnlyWholeContents(t *testing.T) {
	const size = 1 << 16
	path := filepath.Join(t.TempDir(), "answer")
	fill := func(letter byte) error { return Write(path, bytes.Repeat([]byte{letter}, size), 0o600) }
	written := make(chan error, 1)
	go func() {
		var err error
		for letter := byte('a'); letter <= 'z' && err == nil; letter++ {
			err = fill(letter)
		}
		written <- err
	}()
	for len(written) == 0 {
		if data, err := os.ReadFile(path); err == nil && (len(data) != size || data[0] != data[size-1]) {
			t.Errorf("read a torn file of %d bytes", len(data))
		}
	}
	if err := <-written; err != nil {
		t.Fatal(err)
	}
	if data, err := os.ReadFile(path); err != nil || data[0] != 'z' {
		t.Errorf("the last write is not there: %v", err)
	}
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode() != 0o600 {
		t.Errorf("got %v, %v; want a private file", info, err)
	}
	expectFiles(t, filepath.Dir(path), "answer")
}

func TestAFailureNamesTheFileAndLeavesNoDraft(t *testing.T) {
	folder := t.TempDir()
	if err := os.Mkdir(filepath.Join(folder, "taken"), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{filepath.Join(folder, "taken"), filepath.Join(folder, "absent", "answer")} {
		if err := Write(path, []byte("data"), 0o644); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v", path, err)
		}
	}
	expectFiles(t, folder, "taken")
}

func TestRemoveDraftsSparesOtherFiles(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{draftPrefix + rand.Text(), draftPrefix + "notes", "answer"} {
		if err := os.WriteFile(filepath.Join(folder, name), nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if err := RemoveDrafts(folder, 0); err != nil {
		t.Fatal(err)
	}
	expectFiles(t, folder, draftPrefix+"notes", "answer")
}
