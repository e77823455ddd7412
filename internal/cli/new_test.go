package cli

import (
	"os"
	"testing"
)

func TestNewWritesAProjectOnce(t *testing.T) {
	inFolder(t, nil)
	stdout, _ := expect(t, 0, "new tiles --lang Python")
	contains(t, stdout, "begin with tiles/README.md")
	manifest, err := os.ReadFile("tiles/game.yaml")
	if err != nil {
		t.Fatal(err)
	}
	contains(t, string(manifest), "name: tiles")

	for line, want := range map[string]string{
		"new tiles --lang python":        "it exists, and is never overwritten; choose another folder with --out",
		"new other":                      "choose a language with --lang",
		"new other --lang cobol":         `no template for "cobol"`,
		"new ../other --lang go":         "cannot be a name",
		"new tour --lang python":         "tour is a built-in game",
		"new rules --lang go":            "would have the same name as a folder",
		"new other --lang go --source .": "not a checkout of evofarm",
	} {
		_, stderr := expect(t, 2, line)
		contains(t, stderr, want)
	}
	if entries, _ := os.ReadDir("."); len(entries) != 1 {
		t.Errorf("refusals left %v", entries)
	}
}
