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

	turn  turn
	gains gainRate
	// due is as NextStrategy last found it.
	due float64
}

// weight takes a root because gains span orders of magnitude, and one lucky
// jump must not drown out a strategy that gains steadily.
func (s *Strategy) weight() float64 { return math.Sqrt(s.gains.perSecond()) }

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

// Tuner returns the problem's strategy that keeps a tuner state, or nil.
func (p *Problem) Tuner() *Strategy {
	for _, s := range p.Strategies {
		if s.Kind.Optimiser != nil {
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

// MaxEarned is the most of a problem's time that follows the strategies' gains.
// The rest goes by their own shares, so that none starves.
const MaxEarned = 0.6

// NextStrategy returns the strategy that is due first, or nil if all are set aside.
func (p *Problem) NextStrategy() (first *Strategy) {
	var shares, weights float64
	for _, s := range p.Strategies {
		shares += s.Kind.Share
		weights += s.weight()
	}
	earned := 0.0
	if weights > 0 {
		earned = MaxEarned * p.freshness()
	}
	for _, s := range p.Strategies {
		s.due = s.turn.due((1-earned)*s.Kind.Share/shares + earned*s.weight()/max(weights, math.SmallestNonzeroFloat64))
		if !s.SetAside && (first == nil || s.due < first.due) {
			first = s
		}
	}
	return first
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
	p.spent += length
	p.stalled += length
}
