package search

import (
	"testing"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/lifter"
	"github.com/evofarm/evofarm/population"
)

// A mine with every event, and a pit in which the robot has no move left.
const busyMine = `############
#R.\.@ ..\A#
#.!.*. \...#
#\.W.. .*..#
#...\..#*#1#
#.\....# #\#
######L#####

Trampoline A targets 1
Growth 9
`

func newTask(tb testing.TB, game games.Game, data []byte, strategy string, steps int64, settings ...configs.Setting) Task {
	tb.Helper()
	info := game.Info()
	config, err := configs.Load(configs.Schema{Games: []games.Info{info}, Strategies: Names()}, configs.Sources{Flags: settings})
	if err != nil {
		tb.Fatal(err)
	}
	tuning := config.Tuning(info.Name, "test")
	problem, err := game.Load(tb.Context(), games.Source{File: games.File{Name: "test", Data: data}, Options: tuning.Options})
	if err != nil {
		tb.Fatal(err)
	}
	return Task{
		Game: info, Problem: problem, Tuning: tuning, Steps: steps,
		Origin:   population.Origin{Strategy: strategy, Seed: 1},
		Improved: func(Find) {},
	}
}

func lifterTask(tb testing.TB, mine, strategy string, steps int64, settings ...configs.Setting) Task {
	tb.Helper()
	return newTask(tb, lifter.New(), []byte(mine), strategy, steps, settings...)
}

// runTask returns the outcome and the last find.
func runTask(tb testing.TB, task Task) (outcome Outcome, best Find) {
	tb.Helper()
	task.Improved = func(find Find) { best = find }
	outcome, err := Run(tb.Context(), task)
	if err != nil {
		tb.Fatal(err)
	}
	return outcome, best
}

func asParents(members []population.Member) []population.Parent {
	var parents []population.Parent
	for _, member := range members {
		parents = append(parents, population.Parent{Member: member, Copies: 1})
	}
	return parents
}
