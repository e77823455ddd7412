package report

import (
	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/coordinator/internal/registry"
	"github.com/evofarm/evofarm/internal/api"
)

// These are how many changes of settings a list has, and a chart.
const (
	maxListedChanges = 100
	maxMarks         = 30
)

// Weights has the replication weights of the games that have problems, and the latest changes of any settings.
func (r *Reporter) Weights() api.Weights {
	state := r.registry.State()
	inUse := map[string]bool{}
	for _, f := range r.bests.Files() {
		inUse[f.Key.Game] = true
	}
	all := api.Weights{Games: []api.GameWeights{}, Changes: state.Changes(maxListedChanges, func(configs.Difference) bool { return true })}
	for _, game := range state.Games.Infos() {
		if inUse[game.Name] {
			all.Games = append(all.Games, api.GameWeights{Game: game.Name, Weights: state.ReplicationWeights(game)})
		}
	}
	return all
}

// marksOf has the changes of settings for a problem's chart or, with no name, for a game's.
func marksOf(state *registry.State, game, name string) []api.NamedChange {
	return state.Changes(maxMarks, func(d configs.Difference) bool { return d.Concerns(game, name) })
}
