package registry

import (
	"slices"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
)

// ReplicationWeights has the general weight of each of a game's events.
func (s *State) ReplicationWeights(game games.Info) (weights []api.ReplicationWeight) {
	configured := s.base.WeightsIn(game.Name, configs.Replicate)
	inForce := s.Config.WeightsIn(game.Name, configs.Replicate)
	// A pushed game whose keys are unusable has none, or those of its earlier rules.
	if len(inForce) != len(game.Events) {
		return nil
	}
	for i, event := range game.Events {
		key := inForce[i].Key
		weight := api.ReplicationWeight{
			Event: event.Name, Key: key, Help: event.Help, Default: event.Default,
			Configured: configured[i].Value, Value: inForce[i].Value, Overrides: len(s.Config.OverridesOf(key)),
		}
		if j := slices.IndexFunc(s.Amendments, sameTarget(configs.Amendment{Key: key})); j >= 0 {
			weight.Amended, weight.By = true, s.Amendments[j].By
		}
		weights = append(weights, weight)
	}
	return weights
}
