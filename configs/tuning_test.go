package configs

import (
	"testing"
	"time"
)

const withOverrides = `
evolve.bag_size: 1
problems:
  - match: "Big*"
    strategy: walk
    evolve: {bag_size: 2}
    games.maze.replicate.coin: 5
    games: {sums: {replicate.carry: 6}}
  - match: "*.[0-9]"
    evolve.bag_size: 3
    job.time: 5m
    games.maze.options.phrases: []
`

func TestOverridesMatchByGlobAndLaterOnesWin(t *testing.T) {
	config := mustLoad(t, Sources{File: saved(t, "c.yaml", withOverrides)})
	for problem, want := range map[string]int{"plain": 1, "big": 1, "Big": 2, "Big.1": 3, "small.1": 3} {
		wantEqual(t, problem, config.Tuning("maze", problem).Evolve.BagSize, want)
	}
	both := config.Tuning("maze", "Big.1")
	wantEqual(t, "strategy", both.Strategy, "walk")
	wantEqual(t, "weights", both.Replicate, []float64{5, 2})
	wantEqual(t, "phrases", both.Options["phrases"], []string{})
	wantEqual(t, "job.max_time, raised to job.time", both.Job.MaxTime, 5*time.Minute)
	wantEqual(t, "other game", config.Tuning("sums", "Big").Replicate, []float64{6})
	wantEqual(t, "unknown game", config.Tuning("chess", "Big").Evolve.BagSize, 2)
}

func TestFlagsAndVariablesBeatOverrides(t *testing.T) {
	tuning := mustLoad(t, Sources{
		File:        saved(t, "c.yaml", withOverrides),
		Environment: []string{"EVOFARM_EVOLVE_BAG_SIZE=9"},
		Flags:       set("strategy=evolve"),
	}).Tuning("maze", "Big.1")
	wantEqual(t, "bag size", tuning.Evolve.BagSize, 9)
	wantEqual(t, "strategy", tuning.Strategy, "evolve")
	wantEqual(t, "the rest of the override", tuning.Replicate[0], 5)
}

func TestTuningSharesNoMemory(t *testing.T) {
	sources := Sources{File: saved(t, "c.yaml", "problems: [{match: Big*, games.maze.options.phrases: [a]}]")}
	config := mustLoad(t, sources)
	for _, problem := range []string{"plain", "Big.1"} {
		tuning := config.Tuning("maze", problem)
		tuning.Replicate[0], tuning.Weights.Moves[0], tuning.Weights.Guide[0], tuning.Options["phrases"][0] = 99, 99, 99, "changed"
	}
	wantSameSettings(t, config, mustLoad(t, sources))
}

func TestRevisionFollowsOnlyTheSearch(t *testing.T) {
	revision := func(content string) string {
		return mustLoad(t, Sources{File: saved(t, "c.yaml", content)}).Revision()
	}
	plain := revision("")
	for _, same := range []string{
		"{data: d, out: o, token: t, listen: ':1', redis: 'redis://r'}", "{time: 1m, threads: 3, seed: 4, keep.history: 5}",
		"{job.max_time: 60000ms, games.maze.replicate.coin: 1.0}", "problems: [{match: a}]",
	} {
		wantEqual(t, same, revision(same), plain)
	}
	seen := map[string]string{plain: "the defaults"}
	for _, different := range []string{
		"strategy: walk", "job.steps: 1", "games.maze.replicate.coin: 1.5", "games.maze.options.phrases: []",
		"problems: [{match: a, job.steps: 1}]", "problems: [{match: b, job.steps: 1}]", "problems: [{match: b, job.steps: 2}]",
	} {
		hash := revision(different)
		if other, found := seen[hash]; found {
			t.Errorf("%s has the revision of %s", different, other)
		}
		seen[hash] = different
	}
}

func BenchmarkTuning(b *testing.B) {
	config := mustLoad(b, Sources{})
	for b.Loop() {
		config.Tuning("maze", "plain")
	}
}

func TestTargetsKnownLooksIntoOverrides(t *testing.T) {
	const override = "problems: [{match: a, target: known, games.maze.moves.step: 1}]"
	for _, test := range []struct {
		file  string
		flags []Setting
		want  bool
	}{
		{file: "target: 12"},
		{file: "target: known", want: true},
		{file: override, want: true},
		{file: override, flags: set("target=12")},
	} {
		wantEqual(t, test.file, mustLoad(t, Sources{File: saved(t, "c.yaml", test.file), Flags: test.flags}).TargetsKnown(), test.want)
	}
}
