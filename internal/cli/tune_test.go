package cli

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

const startConfig = `strategy: evolve
token: hunter2
time: 1h
evolve.bag_size: 20
problems:
  - match: "other*"
    games.tour.replicate.nearest: 7
`

func TestAnInterruptedTuneWritesAConfigThatKeepsTheSearchSettings(t *testing.T) {
	testenv.Slow(t)
	inFolder(t, map[string]string{"city.cities": string(toygame.Cities("city", 30, 1).Data), "start.yaml": startConfig})
	ctx, interrupt := context.WithCancel(t.Context())
	var stdout, stderr strings.Builder
	args := strings.Fields("tune city.cities --config start.yaml --time 1h --trial-time 1ms --threads 1 --json")
	// The clock decides how many trials so many moves are, but not whether there is a file.
	moves := 0
	code := Run(ctx, Process{Args: args, Stdout: &stdout, Stderr: &stderr}, toygame.Tour{BeforeMove: func(string) {
		moves++
		if moves == 1_000_000 {
			interrupt()
		}
	}})
	var result tuneReport
	if err := json.Unmarshal([]byte(stdout.String()), &result); err != nil || code != 1 || !result.Interrupted || result.Comparison != nil {
		t.Fatalf("exit code %d, %v:\n%s%s", code, err, &stdout, &stderr)
	}
	written, err := os.ReadFile("tuned.yaml")
	if err != nil || strings.Contains(string(written), "hunter2") || strings.Contains(string(written), "1h") {
		t.Errorf("%v; the file is:\n%s", err, written)
	}
	settings, _ := expect(t, 0, "config --config tuned.yaml")
	contains(t, settings, `strategy: "evolve"`, "bag_size: 20", `match: "other*"`, "nearest: 7")
	for _, change := range result.Changes {
		contains(t, settings, "nearest: "+weightText(change.To)+" # from tuned.yaml")
	}
}

func TestTuneRefusesWhatItCannotDoAndWritesNothing(t *testing.T) {
	inFolder(t, map[string]string{"pair.cities": pair, "mine.yaml": "strategy: walk"})
	for args, want := range map[string]string{
		"":                                  "problem files or folders",
		"pair.cities --out mine.yaml":       "mine.yaml exists; give another name, or --replace",
		"pair.cities --out tuned.toml":      "end its name with .yaml",
		"pair.cities --out .":               "is a folder",
		"pair.cities --out no/tuned.yaml":   "there is no folder no",
		"pair.cities --trial-time -1s":      "--trial-time: -1s is too short",
		"pair.cities --set steps=5":         "give --time",
		"pair.cities --config mine.yaml":    "no weight affects the search of these problems with the strategy walk",
		"pair.cities --config missing.yaml": "no such config file",
	} {
		_, stderr := expect(t, 2, "tune "+args)
		contains(t, stderr, want)
	}
	expectOnlyFiles(t, "mine.yaml pair.cities")
}

func TestTuneSaysWhyItHasNoVerdict(t *testing.T) {
	text := func(result tuneReport) string {
		result.File = "tuned.yaml"
		return strings.Join((&tuneRun{start: "evobot", result: result}).lines(), "\n")
	}
	contains(t, text(tuneReport{Trials: 6, InformativeTrials: 6}), "No weight has changed", "a longer --time")
	contains(t, text(tuneReport{Trials: 600, InformativeTrials: 6}), "most trials tied, so try harder problems")
}
