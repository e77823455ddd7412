package search

import (
	"math/rand/v2"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/population"
)

// A Draw is what the choice of a job's parents depends on.
type Draw struct {
	Members population.Population
	// Suggested, unless it is empty, has the parents that a user has chosen.
	Suggested []population.Parent
	Direction games.Direction
	Tuning    configs.Tuning
	// Best is the problem's best judged score, or nil.
	Best *int64
	// Worker is the ID of the worker that is to run the round.
	Worker string
	Random *rand.Rand
}

// Parents draws a job's parents by their replication weights, from the members
// that the strategy can use.
func (s Strategy) Parents(d Draw) []population.Parent {
	switch {
	case len(d.Suggested) > 0:
		return d.Suggested
	case s.candidates == nil:
		return d.champions()
	}
	return d.draw(s.candidates(d))
}

func (d Draw) draw(candidates population.Population, count int) []population.Parent {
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
