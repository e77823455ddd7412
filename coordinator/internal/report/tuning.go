package report

import (
	"slices"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/search"
)

const maxBots = 8

// Tuning describes the tuning of all solvers, and of the first bots among some files.
func (r *Reporter) Tuning(files []*bests.File) api.Tuning {
	tuning := api.Tuning{Solvers: r.dispatcher.TunedSolvers(), Bots: []api.Tuned{}}
	for _, f := range files {
		for _, part := range f.Parts {
			problem, tunable := part.Problem.(games.Tunable)
			if !tunable {
				continue
			}
			strategies := search.For(part.Problem, search.Auto)
			tuner := slices.IndexFunc(strategies, search.Strategy.IsTuner)
			if tuner < 0 {
				continue
			}
			if len(tuning.Bots) == maxBots {
				tuning.MoreBots = true
				return tuning
			}
			learnt, _ := r.dispatcher.Population(part.Ref) // A part that has just been revised shows its defaults.
			population := search.TunerPopulation(problem, learnt.Strategies[strategies[tuner].Name].Data)
			tuning.Bots = append(tuning.Bots, api.Tuned{
				Game: f.Key.Game, Name: f.Key.Name, Part: part.Name, Trials: population.Trials(), Parameters: population.Plots(problem.Parameters()),
			})
		}
	}
	return tuning
}
