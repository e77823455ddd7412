package search

import (
	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/ability"
	"github.com/evofarm/evofarm/population"
)

// A Strategy is one way to search.
type Strategy struct {
	Name string
	// Greedy means that one long job finds more than several short ones.
	Greedy bool
	// SteeredBy lists the groups of weights that the strategy's jobs use. Other groups affect only
	// the choice of its parents.
	SteeredBy []configs.Group
	// NewPlanner is nil if the strategy's rounds share nothing but the population. It takes a
	// Planner.State, which may be empty or damaged.
	NewPlanner func(game games.Info, problem games.Problem, stored []byte) Planner
	// BestAnswer is nil unless the strategy is a tuner, whose jobs make no claims. It returns the
	// answer that a Planner.State favours, for the judge to score.
	BestAnswer func(problem games.Problem, state []byte) []byte
	// suits reports whether a problem has the parts that the strategy needs.
	suits func(ability.Set) bool
	// candidates narrows a population to the members that are of use as parents, and says how many
	// to draw. If candidates is nil, the best members are the parents.
	candidates func(Draw) (population.Population, int)
	search     func(*runner)
	// whenPaced, unless it is nil, fits the strategy to a game of known length.
	whenPaced func(Strategy) Strategy
}

// strategies is in the order in which a new problem gets them.
var strategies = []Strategy{anneal, tune, beam, nrpa, archive, evolve, walk}

// Auto is the setting that allows every strategy.
const Auto = "auto"

// Names lists the values that the strategy setting may have.
func Names() []string {
	names := []string{Auto}
	for _, strategy := range strategies {
		names = append(names, strategy.Name)
	}
	return names
}

// For returns the strategies that a setting allows and that suit the problem.
func For(problem games.Problem, setting string) []Strategy {
	abilities := abilitiesOf(problem)
	var suitable []Strategy
	for _, s := range strategies {
		if abilities.Paced && s.whenPaced != nil {
			s = s.whenPaced(s)
		}
		if (setting == Auto || setting == s.Name) && s.suits(abilities) {
			suitable = append(suitable, s)
		}
	}
	return suitable
}

// IsTuner reports whether the strategy has a BestAnswer.
func (s Strategy) IsTuner() bool { return s.BestAnswer != nil }

func playable(abilities ability.Set) bool { return abilities.Playable }
