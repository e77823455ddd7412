package configs

import (
	"os"
	"testing"

	"github.com/evofarm/evofarm/games"
)

// loadForLifter uses a game with Lifter's keys and all defaults 77, so any other
// number is the preset's.
func loadForLifter(t *testing.T, preset string) Tuning {
	t.Helper()
	weights := func(names ...string) (list []games.Weight) {
		for _, name := range names {
			list = append(list, games.Weight{Name: name, Default: 77})
		}
		return list
	}
	config, err := Load(Schema{Strategies: testSchema.Strategies, Games: []games.Info{{
		Name:   "lifter",
		Moves:  weights("reverse", "wait", "shave", "repeat", "step", "pickup"),
		Events: weights("lambda", "razor", "horock", "jump", "shave", "complete", "rock"),
	}}}, Sources{File: preset})
	if err != nil {
		t.Fatal(err)
	}
	return config.Tuning("lifter", "contest1")
}

func TestRandbotPreset(t *testing.T) {
	tuning := loadForLifter(t, "randbot")
	wantEqual(t, "strategy", tuning.Strategy, "walk")
	wantEqual(t, "walk", tuning.Walk, Walk{BagSize: 100})
	wantEqual(t, "moves", tuning.Weights.Moves, []float64{1, 5, 85, 35, 10, 77})
}

func TestEvobotPreset(t *testing.T) {
	tuning := loadForLifter(t, "evobot")
	wantEqual(t, "strategy", tuning.Strategy, "evolve")
	wantEqual(t, "evolve", tuning.Evolve, Evolve{BagSize: 100, ChainLength: 3, LinkLength: 5})
	wantEqual(t, "moves", tuning.Weights.Moves, []float64{1, 5, 85, 35, 10, 9})
	wantEqual(t, "replication", tuning.Replicate, []float64{1, 1, 2, 5, 3, 1, 0})
}

func TestApartDiffersFromTheDefaultOnlyInSharing(t *testing.T) {
	wantEqual(t, "default", mustLoad(t, Sources{File: "default"}).Revision(), mustLoad(t, Sources{}).Revision())
	wantEqual(t, "apart", mustLoad(t, Sources{File: "apart"}).Revision(), mustLoad(t, Sources{Flags: set("population.shared=false")}).Revision())
}

func TestPresetSkipsAbsentGames(t *testing.T) {
	wantEqual(t, "strategy", mustLoad(t, Sources{File: "randbot"}).Tuning("maze", "plain").Strategy, "walk")
}

func TestAFileButNoFolderHidesAPreset(t *testing.T) {
	wantEqual(t, "threads", mustLoad(t, Sources{File: saved(t, "evobot", "threads: 3")}).Threads, 3)
	if err := os.Mkdir("randbot", 0o700); err != nil {
		t.Fatal(err)
	}
	wantEqual(t, "strategy", mustLoad(t, Sources{File: "randbot"}).Tuning("maze", "plain").Strategy, "walk")
}
