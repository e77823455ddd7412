package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPrintsTheScoresAndSavesTheAnswers(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, board := range map[string]string{"a.board": "121\n121\n121\n", "b.board": "111\n"} {
		if err := os.WriteFile(name, []byte(board), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var stdout strings.Builder
	if err := run(t.Context(), strings.Fields("--method nrpa --steps 1000 --out answers a.board b.board"), &stdout); err != nil {
		t.Fatal(err)
	}
	if want := "a.board\t1017\nb.board\t1001\ntotal\t2018\n"; stdout.String() != want {
		t.Errorf("got %q, want %q", &stdout, want)
	}
	if answer, err := os.ReadFile(filepath.Join("answers", "b.moves")); string(answer) != "0 0\n" {
		t.Errorf("the saved answer is %q, with the error %v", answer, err)
	}
}
