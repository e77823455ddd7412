package bounded_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/evofarm/evofarm/internal/files/bounded"
)

func TestReadFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if _, err := bounded.ReadFile(path, 4); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
	if err := os.WriteFile(path, []byte("abcd"), 0o600); err != nil {
		t.Fatal(err)
	}
	if data, err := bounded.ReadFile(path, 4); string(data) != "abcd" || err != nil {
		t.Errorf("a file at the limit gave %q, %v", data, err)
	}
	if data, err := bounded.ReadFile(path, 3); string(data) != "abc" || !errors.Is(err, bounded.ErrTooLarge) {
		t.Errorf("a file over the limit gave %q, %v", data, err)
	}
}
