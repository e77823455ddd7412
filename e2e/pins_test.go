//go:build unix

package e2e

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var recordPins = flag.Bool("pin", false, "add the new facts to the files in testdata/surface")

// facts are lines of a file in testdata/surface. Each is something that users may rely on.
type facts map[string]bool

func (f facts) add(format string, args ...any) { f[fmt.Sprintf(format, args...)] = true }

func TestTheSurfaceIsPinned(t *testing.T) {
	t.Parallel()
	for name, gather := range map[string]func(*sandbox, facts){
		"go-api":    (*sandbox).goFacts,
		"commands":  func(s *sandbox, f facts) { s.commandFacts(f) },
		"json":      (*sandbox).reportFacts,
		"config":    (*sandbox).configFacts,
		"game-yaml": (*sandbox).manifestFacts,
		"http":      (*sandbox).routeFacts,
		"metrics":   (*sandbox).metricFacts,
		"wasm-abi":  (*sandbox).abiFacts,
	} {
		t.Run(name, func(t *testing.T) {
			found := facts{}
			gather(newSandbox(t).with("PATH="+os.Getenv("PATH"), "EVOFARM_TOKEN="+pinToken), found)
			if t.Failed() || len(found) == 0 {
				t.Fatal("the facts could not be gathered")
			}
			check(t, pin(filepath.Join("testdata", "surface", name+".txt"), found, *recordPins))
		})
	}
}

// pin compares facts with those of a file. Recording adds lines, and never removes one.
func pin(path string, found facts, record bool) error {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var faults []error
	pinned := facts{}
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		pinned[line] = true
		if !found[line] {
			faults = append(faults, fmt.Errorf("%s: this is released, and has gone or changed; bring it back: %s", path, line))
		}
	}
	if record && faults == nil {
		return os.WriteFile(path, []byte(strings.Join(slices.Sorted(maps.Keys(found)), "\n")+"\n"), 0o644)
	}
	for _, line := range slices.Sorted(maps.Keys(found)) {
		if !pinned[line] {
			faults = append(faults, fmt.Errorf("%s: this is new; if it is to stay for ever, run go test ./e2e -run Pinned -pin: %s", path, line))
		}
	}
	return errors.Join(faults...)
}

func TestRecordingPinsOnlyAdds(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pins.txt")
	check(t, pin(path, facts{"a": true}, true))
	for _, step := range []struct {
		found       facts
		record      bool
		fault, file string
	}{
		{facts{"a": true, "b": true}, false, "is new", "a\n"},
		{facts{"b": true}, true, "has gone", "a\n"},
		{facts{"a": true, "b": true}, true, "<nil>", "a\nb\n"},
		{facts{"b": true}, false, "has gone", "a\nb\n"},
	} {
		fault := fmt.Sprint(pin(path, step.found, step.record))
		if text, _ := os.ReadFile(path); !strings.Contains(fault, step.fault) || string(text) != step.file {
			t.Errorf("%+v gave %s, and left %q", step, fault, text)
		}
	}
}
