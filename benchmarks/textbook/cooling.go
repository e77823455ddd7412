package textbook

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/evofarm/evofarm/games"
)

// stepsPerTemperature is large enough that the clock and Candidate.Answer cost little.
const stepsPerTemperature = 8192

// Cooling is simulated annealing with one geometric cooling over the whole budget.
type Cooling struct {
	// Hot and Cold are the first and last temperatures, in units of Candidate.Merit.
	Hot, Cold float64
}

// Solve returns the best of the answers that the candidate has at the end of each temperature.
func (c Cooling) Solve(info games.Info, problem games.Problem, budget Budget, random *rand.Rand) ([]byte, error) {
	malleable, ok := problem.(games.Malleable)
	if !ok {
		return nil, fmt.Errorf("cooling needs a Malleable game, which %s is not", info.Name)
	}
	if !(0 < c.Cold && c.Cold <= c.Hot) {
		return nil, fmt.Errorf("hot is %g and cold is %g; cold must be above 0, and at most hot", c.Hot, c.Cold)
	}
	meter := newMeter(budget)
	candidate, err := malleable.NewCandidate(nil, info.DefaultWeights(), random)
	if err != nil {
		return nil, err
	}
	var best []byte
	var bestScore int64
	found := false
	for spent := 0.0; spent < 1; spent = meter.spent() {
		meter.steps += metropolis(candidate, c.Hot*math.Pow(c.Cold/c.Hot, spent), random)
		if score, ok := candidate.Score(); ok && (!found || info.Direction.Better(score, bestScore)) {
			best = candidate.Answer()
			bestScore = score
			found = true
		}
	}
	if !found {
		return nil, ErrNoAnswer
	}
	return best, nil
}

// metropolis keeps a change that loses d with the probability exp(-d/temperature).
// It draws the largest loss first, so that the candidate can give up early.
func metropolis(candidate games.Candidate, temperature float64, random *rand.Rand) (steps int64) {
	merit := candidate.Merit()
	for steps < stepsPerTemperature {
		floor := merit - temperature*random.ExpFloat64()
		steps += int64(candidate.Change(floor))
		if changed := candidate.Merit(); changed >= floor {
			merit = changed
		} else {
			candidate.Undo()
		}
	}
	return steps
}
