package farm

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/lifter"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame/toyconfig"
	"github.com/evofarm/evofarm/population"
)

const heatTime = 3 * time.Second

// BenchmarkSolveAgainstBareLoop measures what the farm costs its search. Each
// iteration runs three heats in turn, so that a change of load touches all alike.
// On idle cores solve/bare should be at least 0.90, and two/one at least 1.8.
func BenchmarkSolveAgainstBareLoop(b *testing.B) {
	data, err := os.ReadFile(testenv.Shared(b, "games", "lifter", "maps", "contest10.map"))
	check(b, err)
	file := games.File{Name: "contest10.map", Data: data}
	var bare, one, two float64
	for seed := uint64(1); b.Loop(); seed++ {
		bare += bareSteps(b, file, seed)
		one += solveSteps(b, file, seed, 1)
		two += solveSteps(b, file, seed, 2)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(bare/heatTime.Seconds()/float64(b.N), "bare-steps/s")
	b.ReportMetric(one/bare, "solve/bare")
	b.ReportMetric(two/one, "two/one")
}

func bareSteps(b *testing.B, file games.File, seed uint64) float64 {
	game := lifter.New()
	problem, err := game.Load(b.Context(), games.Source{File: file})
	check(b, err)
	tuning := toyconfig.Load(b, problemfile.Catalogue{game}).Tuning("lifter", "contest10")
	ctx, cancel := context.WithTimeout(b.Context(), heatTime)
	defer cancel()
	outcome, err := search.Run(ctx, search.Task{
		Game:     game.Info(),
		Problem:  problem,
		Tuning:   tuning,
		Origin:   population.Origin{Strategy: "evolve", Seed: seed},
		Improved: func(search.Find) {},
	})
	check(b, err)
	return float64(outcome.Steps)
}

func solveSteps(b *testing.B, file games.File, seed uint64, threads int) float64 {
	options := optionsFor(b, lifter.New())
	options.Config = toyconfig.Load(b, options.Games, sameData(options)) // Jobs have their default length.
	f := openFarm(b, options)
	check(b, f.Solve(b.Context(), add(b, f, file), Budget{Time: heatTime, Threads: threads, Seed: seed}))
	return float64(status(b, f).Steps)
}
