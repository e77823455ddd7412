package search

import (
	"math/rand/v2"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/population"
)

// A Draw is what the choice of a job's parents depends on.
type Draw struct {
	Members   population.Population
	Direction games.Direction
	Tuning    configs.Tuning
	Random    *rand.Rand
}

// Parents draws a job's parents by their replication weights, from the members
// that the strategy can use.
func (s Strategy) Parents(d Draw) []population.Parent {
	if !d.Tuning.Population.Shared {
		d.Members, _ = d.Members.FoundBy(s.Name)
	}
	if s.candidates == nil {
		return d.champions()
	}
	candidates, count := s.candidates(d)
	return candidates.Draw(d.Random, d.Tuning.Replicate, population.Limits{Members: count, Bytes: memberBytes})
}

// promising returns the top few members or the top many, by score or by guide, so that some
// jobs improve the best member and others try the alternatives.
func (d Draw) promising() population.Population {
	// The counts 1, 2, 4 and so on to 64 are equally likely, since no one count suits every problem.
	count := 1 << d.Random.IntN(7)
	// Most jobs go by score, since a guide is only an estimate.
	const guideShare = 0.3
	leaders := d.Members.Leaders(d.Direction, count)
	prospects := d.Members.Prospects(count)
	if len(leaders) == 0 || len(prospects) > 0 && d.Random.Float64() < guideShare {
		return prospects
	}
	return leaders
}

// champions returns the best judged members, the very best first.
func (d Draw) champions() (parents []population.Parent) {
	const maxCount = 6
	size := 0
	for _, member := range d.Members.Leaders(d.Direction, maxCount) {
		size += member.Size()
		if size > memberBytes && len(parents) > 0 {
			break
		}
		parents = append(parents, population.Parent{Member: member, Copies: 1})
	}
	return parents
}
