package configs

import (
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
)

func TestKeysWaitForTheirGame(t *testing.T) {
	open := testSchema
	open.Open = true
	config, err := Load(open, Sources{
		File:        saved(t, "c.yaml", "data: here\ngames:\n  late:\n    replicate: {a: 2, gone: 9}\nproblems:\n  - match: big\n    games.late.replicate.a: 5\n"),
		Environment: []string{"EVOFARM_GAMES_LATE_REPLICATE_B=3"},
		Flags:       set("games.late.replicate.c=4"),
	})
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, "awaited", config.Awaited, []string{"late"})
	wantEqual(t, "warnings", len(config.Warnings), 0)

	late := games.Info{Name: "late", Events: []games.Weight{{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d", Default: 1}}}
	pushed, refused := config.WithGames([]games.Info{late})
	if refused == nil || !strings.Contains(refused.Error(), "c.yaml:4: games.late.replicate.gone: unknown key") {
		t.Errorf("the key that the game lacks gave %v", refused)
	}
	wantEqual(t, "weights", pushed.Tuning("late", "small").Replicate, []float64{2, 3, 4, 1})
	wantEqual(t, "overridden weights", pushed.Tuning("late", "big").Replicate, []float64{5, 3, 4, 1})
	wantEqual(t, "awaited", len(pushed.Awaited), 0)
	wantEqual(t, "data", pushed.Data, "here")

	if _, err := Load(open, Sources{Flags: set("games.maze.replicate.gone=1")}); err == nil {
		t.Error("an open schema took an unknown key of a game that it has")
	}
}

func TestTheStrategyMayNameASolverThatIsYetToBePushed(t *testing.T) {
	open := testSchema
	open.Open = true
	for name, taken := range map[string]bool{"walk": true, "greedy": true, "walk2": true, "talk": true, "Greedy": false, "": false} {
		sources := Sources{Flags: []Setting{{Key: "strategy", Value: name}}}
		if config, err := Load(open, sources); (err == nil) != taken || taken && config.Tuning("maze", "any").Strategy != name {
			t.Errorf("the strategy %q gives %v", name, err)
		}
		if _, err := Load(testSchema, sources); (err == nil) != (name == "walk") {
			t.Errorf("with all solvers known, the strategy %q gives %v", name, err)
		}
	}
}
