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
	// Share is the strategy's part of a problem's time until its gains there are known. Only the
	// ratios matter. They are starting guesses, not measurements: a strategy that changes whole
	// answers gets about twice the beam's time, and each random search a few per cent.
	Share float64
	// Greedy means that one long job finds more than several short ones.
	Greedy bool
	// SteeredBy lists the groups of weights that the strategy's jobs use. Other groups affect only
	// the choice of its parents.
	SteeredBy []configs.Group
	// Optimiser is nil unless the strategy keeps state between jobs. Its jobs are then short, so
	// that each job starts from recent state.
	Optimiser Optimiser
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
	abilities := abilitiesOf(problem)
	var suitable []Strategy
	for _, s := range strategies {
		if abilities.Paced && s.whenPaced != nil {
			s = s.whenPaced(s)
		}
		if (setting == auto || setting == s.Name) && s.suits(abilities) {
			suitable = append(suitable, s)
		}
	}
	return suitable
}

func playable(abilities ability.Set) bool { return abilities.Playable }
