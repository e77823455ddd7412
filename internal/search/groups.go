package search

import "github.com/evofarm/evofarm/internal/configs"

// Heeds lists the groups of weights that steer the strategy's own jobs. The rest
// reach it only faintly, through the choice of its parents.
func (s Strategy) Heeds() []configs.Group {
	switch s.Name {
	case walk.Name:
		return []configs.Group{configs.Moves}
	case evolve.Name:
		return []configs.Group{configs.Replicate, configs.Moves}
	case anneal.Name, beam.Name, archive.Name:
		return []configs.Group{configs.Moves, configs.Guide}
	}
	return nil
}
