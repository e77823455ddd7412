package known

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/problemfile"
)

func TestPollTakesEachStableVersionOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "known.tsv")
	if err := os.WriteFile(path, []byte("a\t1\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	f, scores, err := Open(path, "")
	if err != nil || scores["a"] != "1" {
		t.Fatalf("got %v, %v", scores, err)
	}
	const missing, nothing = "missing", "map[] <nil>"
	for i, poll := range []struct{ content, want string }{
		{"a\t1\n", nothing},
		{"a\t2", nothing}, // half written
		{"a\t25\n", nothing}, {"a\t25\n", "map[a:25] <nil>"}, {"a\t25\n", nothing},
		{"a\t2x\n", nothing}, {"a\t2x\n", "known.tsv:1: "}, {"a\t2x\n", nothing},
		{missing, nothing}, {missing, "cannot read"}, {missing, nothing},
		{"a\t25\n", nothing}, {"a\t25\n", "map[a:25] <nil>"},
	} {
		err := os.RemoveAll(path)
		if poll.content != missing {
			err = os.WriteFile(path, []byte(poll.content), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(f.Poll()); !strings.Contains(got, poll.want) {
			t.Errorf("poll %d gives %s, want %s", i, got, poll.want)
		}
	}
}

func TestOpenRefusesWhatItCannotRead(t *testing.T) {
	folder := t.TempDir()
	huge := filepath.Join(folder, "huge")
	if err := os.WriteFile(huge, make([]byte, maxFileSize+1), 0o644); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{folder: "cannot read", filepath.Join(folder, "none"): "cannot read", huge: "is larger than 8 MB"} {
		if _, _, err := Open(path, ""); !errors.Is(err, problemfile.ErrUnusable) || !strings.HasPrefix(err.Error(), path+": "+want) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}
