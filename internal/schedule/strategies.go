package schedule

import (
	"math"
	"time"

	"github.com/evofarm/evofarm/internal/search"
)

// A Strategy is what one strategy has been given and has gained on one problem.
type Strategy struct {
	Kind search.Strategy
	// SetAside strategies get no turns.
	SetAside bool

	// spent is all the time that it has been given, and setUp what its rounds need before they search.
	spent, setUp time.Duration

	turn  turn
	gains gainRate
	// share and due are as NextStrategy last found them.
	share, due float64
}

// Enrol gives a problem its settings, at first or after a change. Its priority must be above 0. It is
// then due at once, and its strategies keep what they have earned.
func (s *Problems) Enrol(p *Problem, priority float64, kinds []search.Strategy) {
	s.Remove(p)
	strategies := make([]*Strategy, len(kinds))
	for i, kind := range kinds {
		strategies[i] = p.Strategy(kind.Name)
		if strategies[i] == nil {
			strategies[i] = &Strategy{}
		}
		strategies[i].Kind = kind
	}
	p.Strategies = strategies
	p.priority = priority
	p.turn = turn{began: s.now}
}

// Strategy returns nil if the problem's settings do not allow the strategy.
func (p *Problem) Strategy(name string) *Strategy {
	for _, s := range p.Strategies {
		if s.Kind.Name == name {
			return s
		}
	}
	return nil
}

// Tuner returns the problem's strategy that is a tuner, or nil.
func (p *Problem) Tuner() *Strategy {
	for _, s := range p.Strategies {
		if s.Kind.IsTuner() {
			return s
		}
	}
	return nil
}

// TakesStrategies reports whether any of the problem's strategies is not set aside.
func (p *Problem) TakesStrategies() bool {
	for _, s := range p.Strategies {
		if !s.SetAside {
			return true
		}
	}
	return false
}

// SetRatings takes the result of Ratings.
func (p *Problem) SetRatings(ratings map[string]float64) { p.ratings = ratings }

const (
	// MaxEarned is the most of a problem's time that follows the strategies' recent gains, to which
	// polishing another's find counts too. The rest goes by their ratings.
	MaxEarned = 0.25
	// No rating counts as less than leastRating, so that a strategy can still show what it does with
	// more time. One that has no score yet may be slow to find any, so it gets unscoredRating.
	leastRating, unscoredRating = 0.015, 0.045
)

func (p *Problem) rating(s *Strategy) float64 {
	rating, scored := p.ratings[s.Kind.Name]
	switch {
	case s.Kind.IsTuner():
		return 1 // Its jobs have no scores.
	case !scored && s.Kind.Greedy:
		// It shows nothing until it has played a whole game, and the game has said that it suits. That trust runs out.
		const patience = 5 * time.Second
		return min(max(math.Pow(float64(patience)/float64(max(1, s.spent)), 2), unscoredRating), 1/unscoredRating)
	case !scored:
		return unscoredRating
	}
	return max(leastRating, rating)
}

// NextStrategy returns the strategy that is due first, or nil if all are set aside.
func (p *Problem) NextStrategy() (first *Strategy) {
	var ratings, rates float64
	for s := range p.active {
		ratings += p.rating(s)
		rates += s.gains.perSecond()
	}
	earned := 0.0
	if rates > 0 {
		earned = MaxEarned * p.freshness()
	}
	for s := range p.active {
		s.share = (1-earned)*p.rating(s)/ratings + earned*s.gains.perSecond()/max(rates, math.SmallestNonzeroFloat64)
		s.due = s.turn.due(s.share)
		if first == nil || s.due < first.due {
			first = s
		}
	}
	return first
}

// active yields the strategies that are not set aside.
func (p *Problem) active(yield func(*Strategy) bool) {
	for _, s := range p.Strategies {
		if !s.SetAside && !yield(s) {
			return
		}
	}
}

func (p *Problem) charge(chosen *Strategy, length time.Duration) {
	factor := fading(p.spent, length)
	p.gains.fade(factor)
	for _, s := range p.Strategies {
		s.gains.fade(factor)
	}
	p.gains.seconds += length.Seconds()
	chosen.gains.seconds += length.Seconds()
	p.now = max(p.now, chosen.due)
	chosen.turn = turn{p.now, length.Seconds()}
	chosen.spent += length
	p.spent += length
	p.stalled += length
}
