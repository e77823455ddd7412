package textbook

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/evofarm/evofarm/games"
)

const (
	// pilotShare of the budget goes to measuring the cost of a rollout.
	pilotShare = 0.01
	// maxLevel is beyond any budget: ten iterations a level would be 10¹⁰ rollouts.
	maxLevel = 10
	// maxMoves ends a rollout in a game that need not end.
	maxMoves = 100_000
	// leastPrior gives a choice of weight 0 a chance where there is no other.
	leastPrior = 1e-9
)

// NRPA is nested rollout policy adaptation (Rosin, 2011), with the choices' weights as a prior.
// It knows a move by its games.Named name, or else by its code.
type NRPA struct {
	// Level is the depth of the nesting. Each level gets as many iterations as fit the budget.
	Level int
	// Rate is the learning rate, which Rosin calls alpha and sets to 1.
	Rate float64
}

// Solve returns the best finished game.
func (n NRPA) Solve(info games.Info, problem games.Problem, budget Budget, random *rand.Rand) ([]byte, error) {
	playable, ok := problem.(games.Playable)
	if !ok {
		return nil, fmt.Errorf("NRPA needs a Playable game, which %s is not", info.Name)
	}
	if n.Level < 1 || n.Level > maxLevel || !(n.Rate >= 0) {
		return nil, fmt.Errorf("the level is %d and the rate is %g; the level must be from 1 to %d, and the rate at least 0", n.Level, n.Rate, maxLevel)
	}
	meter := newMeter(budget)
	sim := playable.NewSimulator(info.DefaultWeights())
	search := nestedSearch{
		NRPA: n, direction: info.Direction, meter: meter, random: random,
		start: sim.Start(), state: sim.Start(), levels: make([]level, n.Level+1),
	}
	search.iterations = int(math.Ceil(math.Pow(search.affordableRollouts(), 1/float64(n.Level))))
	best := search.run(n.Level, newPolicy())
	if !best.scored {
		return nil, ErrNoAnswer
	}
	return sim.Answer(best.trace), nil
}

type nestedSearch struct {
	NRPA
	direction    games.Direction
	meter        *meter
	random       *rand.Rand
	iterations   int
	start, state games.State

	// These are reused to save allocations.
	levels  []level
	choices []games.Choice
}

// A level is the memory of one depth of the nesting.
type level struct {
	policy policy
	best   rollout
}

func (s *nestedSearch) affordableRollouts() float64 {
	uniform := newPolicy()
	before := s.meter.spent()
	for rollouts := 1.0; ; rollouts++ {
		s.run(0, uniform)
		if spent := s.meter.spent(); spent-before >= pilotShare {
			return max(1, rollouts*(1-spent)/(spent-before))
		}
	}
}

// run returns the best rollout of a level, which holds until the level runs again.
// The top level goes on until the budget is spent.
func (s *nestedSearch) run(depth int, inherited policy) *rollout {
	own := &s.levels[depth]
	if depth == 0 {
		s.play(inherited, &own.best)
		return &own.best
	}
	own.policy = append(own.policy[:0], inherited...)
	for i := 0; i < s.iterations || depth == s.Level; i++ {
		if latest := s.run(depth-1, own.policy); i == 0 || !own.best.beats(latest, s.direction) {
			own.best, *latest = *latest, own.best
		}
		if s.meter.spent() >= 1 {
			break
		}
		own.policy.adapt(&own.best, s.Rate)
	}
	return &own.best
}

// play makes one random game by the policy.
func (s *nestedSearch) play(p policy, r *rollout) {
	r.reset()
	s.state.CopyFrom(s.start)
	named, _ := s.state.(games.Named)
	for !s.state.Done() && len(r.trace) < maxMoves {
		if s.choices = s.state.Choices(s.choices[:0]); len(s.choices) == 0 {
			break
		}
		first := len(r.options)
		for _, choice := range s.choices {
			name := uint64(choice.Move)
			if named != nil {
				name = named.MoveName(choice.Move)
			}
			r.options = append(r.options, option{slot: slotOf(name), prior: max(choice.Weight+choice.Bonus, leastPrior)})
		}
		chosen := p.pick(r.options[first:], s.random)
		r.decisions = append(r.decisions, decision{first: first, end: len(r.options), chosen: first + chosen})
		r.trace = append(r.trace, s.choices[chosen].Move)
		s.state.Apply(s.choices[chosen].Move)
	}
	r.score, r.scored = s.state.Score()
	s.meter.steps += int64(max(len(r.trace), 1))
}
