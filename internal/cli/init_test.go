package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func TestInitWritesOnlyTheExamplesOfItsOwnGames(t *testing.T) {
	inFolder(t, nil)
	var out strings.Builder
	process := Process{Args: []string{"init", "my farm"}, Stdout: &out, Stderr: &out, Examples: fstest.MapFS{
		"examples/tour/pair.cities":   {Data: []byte(pair)},
		"examples/tour/bot.py":        {Data: []byte("pass\n")},
		"examples/regions/quarry.map": {Data: []byte("of another game with this name\n")},
		"examples/absent/pair.cities": {Data: []byte(pair)},
	}}
	if code := Run(t.Context(), process, toygame.Regions{}, toygame.Tour{}); code != 0 {
		t.Fatalf("exit code %d\n%s", code, &out)
	}
	contains(t, out.String(), "examples of 1 game", "cd 'my farm'", "solve examples/tour --config farm.yaml")

	t.Chdir("my farm")
	written, _ := filepath.Glob("examples/*/*")
	if want := []string{filepath.FromSlash("examples/tour/bot.py"), filepath.FromSlash("examples/tour/pair.cities")}; !slices.Equal(written, want) {
		t.Errorf("it wrote %v, want %v", written, want)
	}
	table, _ := expect(t, 0, "solve examples/tour --config farm.yaml --steps 100")
	contains(t, table, "pair")
}

func TestInitWritesTheDefaultsOnce(t *testing.T) {
	inFolder(t, map[string]string{"notes": ""})
	stdout, _ := expect(t, 0, "init")
	contains(t, stdout, "wrote farm.yaml; next:", "solve PROBLEMS")
	// The variables of expect must not show.
	if config, _ := os.ReadFile("farm.yaml"); !strings.Contains(string(config), "\nthreads: 0\n") {
		t.Errorf("these are not the defaults:\n%s", config)
	}

	if err := os.WriteFile("farm.yaml", []byte("edited"), 0o644); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{
		"init":            "farm.yaml: it exists, and is never overwritten; choose another folder",
		"init notes":      "notes is not a folder",
		"init notes/farm": "choose another folder",
		"init a b":        "at most one folder",
	} {
		_, stderr := expect(t, 2, line)
		contains(t, stderr, want)
	}
	if config, _ := os.ReadFile("farm.yaml"); string(config) != "edited" {
		t.Errorf("the config became:\n%s", config)
	}
}
