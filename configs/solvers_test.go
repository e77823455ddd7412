package configs

import (
	"strings"
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/parameter"
)

var mine = Solver{Game: "maze", Name: "mine", Parameters: []parameter.Parameter{
	{Name: "heat", Kind: parameter.Real, Default: 1, Max: 10},
	{Name: "turn", Kind: parameter.Switch, Max: 1},
}}

func TestASolversKeysWaitForItAndCanDifferByProblem(t *testing.T) {
	open := testSchema
	open.Open = true
	config, err := Load(open, Sources{
		File: saved(t, "c.yaml", `games: {maze: {solvers: {mine: {heat: 2.50, haet: 1}}}}
problems:
  - {match: big, games.maze.solvers.mine: {heat: "", time: 3m}}
`),
		Environment: []string{"EVOFARM_GAMES_MAZE_SOLVERS_MINE_TURN=true"},
	})
	if err != nil {
		t.Fatal(err)
	}
	wantEqual(t, "awaited", config.Awaited, []string{"maze.solvers.mine"})
	wantEqual(t, "warnings", len(config.Warnings), 0)

	pushed, refused := config.WithGames(nil, mine)
	if refused == nil || !strings.Contains(refused.Error(), "did you mean games.maze.solvers.mine.heat?") {
		t.Errorf("the misspelt key gave %v", refused)
	}
	wantEqual(t, "big", pushed.Tuning("maze", "big").Solvers["mine"], SolverTuning{Time: 3 * time.Minute, Pinned: map[string]string{"turn": "1"}})
	wantEqual(t, "small", pushed.Tuning("maze", "small").Solvers["mine"], SolverTuning{Pinned: map[string]string{"heat": "2.5", "turn": "1"}})
}

func TestAWrongPinIsRefused(t *testing.T) {
	schema := testSchema
	schema.Solvers = []Solver{mine}
	for setting, want := range map[string]string{
		"mine.heat=11":    `"11" is not a number from 0 to 10`,
		"mine.turn=maybe": "is not true or false",
		"mine.time=5":     "has no unit",
		"yours.heat=1":    "unknown solver",
	} {
		if _, err := Load(schema, Sources{Flags: set("games.maze.solvers." + setting)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", setting, err)
		}
	}
}
