package search

import (
	"math/rand/v2"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/configs"
	"github.com/evofarm/evofarm/internal/population"
)

// A Strategy is one way to search.
type Strategy struct {
	Name string
	// Share is the strategy's part of a problem's time while nothing shows which
	// strategy suits that problem.
	Share float64
	// Greedy means that one long job finds more than several short ones.
	Greedy bool
	// Learner is nil unless the strategy has a memory. Its jobs are then short, so
	// that each starts from what the others have learnt.
	Learner Learner
	// suits reports whether a problem has the parts that the strategy needs.
	suits func(games.Problem) bool
	// candidates narrows a population to the members that are of use as
	// parents, and says how many to draw. If it is nil, the champions are the parents.
	candidates func(Draw) (population.Population, int)
	search     func(*run)
}

// strategies is in the order in which a new problem gets them.
var strategies = []Strategy{anneal, tune, beam, archive, evolve, walk}

// auto is the setting that allows every strategy.
const auto = "auto"

// Names lists the values that the strategy setting may have.
func Names() []string {
	names := []string{auto}
	for _, strategy := range strategies {
		names = append(names, strategy.Name)
	}
	return names
}

// For returns the strategies that a setting allows and that suit the problem.
func For(problem games.Problem, setting string) []Strategy {
	problem = likeness(problem)
	var suitable []Strategy
	for _, s := range strategies {
		if _, paced := problem.(games.Paced); paced && s.Name == beam.Name {
			s = forPaced(s)
		}
		if (setting == auto || setting == s.Name) && s.suits(problem) {
			suitable = append(suitable, s)
		}
	}
	return suitable
}

func playable(problem games.Problem) bool {
	_, ok := problem.(games.Playable)
	return ok
}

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
	return candidates.Draw(d.Random, d.Tuning.Replicate, population.Limits{Members: count, Bytes: MemberBytes})
}

// promising returns the top few members or the top many, by score or by guide,
// so that some jobs polish the best and others follow up its rivals.
func (d Draw) promising() population.Population {
	count := 1 << d.Random.IntN(7)
	leaders, prospects := d.Members.Leaders(d.Direction, count), d.Members.Prospects(count)
	if len(leaders) == 0 || len(prospects) > 0 && d.Random.Float64() < 0.3 {
		return prospects
	}
	return leaders
}
