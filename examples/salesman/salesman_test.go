package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/gametest"
	"github.com/evofarm/evofarm/internal/cli"
)

const grid = "cities/grid.cities"

func TestContract(t *testing.T) {
	data, err := os.ReadFile(grid)
	if err != nil {
		t.Fatal(err)
	}
	gametest.Run(t, salesman{}, games.File{Name: "grid.cities", Data: data},
		games.File{Name: "one.cities", Data: []byte("1 1")}, games.File{Name: "two.cities", Data: []byte("\uFEFF0 0\r\n3 4.5\r\n")})
}

// No two of the grid's 64 cities are nearer than 10, so no tour is shorter than 640.
func TestAnnealFindsAShortestTour(t *testing.T) {
	run := func(args ...string) string {
		var stdout, stderr strings.Builder
		if code := cli.Run(t.Context(), cli.Process{Args: args, Stdout: &stdout, Stderr: &stderr}, salesman{}); code != 0 {
			t.Fatalf("%s: exit code %d: %s", args[0], code, &stderr)
		}
		return stdout.String()
	}
	out := t.TempDir()
	run("solve", grid, "--strategy", "anneal", "--steps", "2000000", "--threads", "1", "--seed", "1", "--data", t.TempDir(), "--out", out)
	if score := run("score", grid, filepath.Join(out, "grid.tour")); score != "640.00\n" {
		t.Errorf("the tour's length is %s, want 640.00", score)
	}
}
