package search

import (
	"time"

	"github.com/evofarm/evofarm/population"
)

// A Planner is the part of a strategy that runs in the coordinator, and joins the rounds of all
// slots into one search of one problem. Its methods must be quick, as the problem's other jobs wait.
type Planner interface {
	// Plan says what the next round is to do.
	Plan(Draw, Budget) Round
	// Learn takes a round's Outcome.Results. They come in any order, or never.
	Learn(results []byte)
	// State is what Strategy.NewPlanner needs in order to go on. It is safe to lose.
	State() []byte
}

// A Budget is the time that a strategy has on one problem. Where a run counts steps, job.steps
// stand for job.time.
type Budget struct {
	// Round is the length that suits the schedule. A planner may choose another, up to Longest,
	// but one below Shortest wastes time on messages and set-up.
	Round, Shortest, Longest time.Duration
	// Slots is about how many the strategy has at once. It is at least 1.
	Slots int
	// Left is about what each of those has until the run ends, or 0 if no end is known.
	Left time.Duration
}

// usual is the length for a round that could have any. Slots hear of each other's work only between
// rounds, so with several it is short.
func (b Budget) usual() time.Duration {
	if b.Slots > 1 {
		return b.Shortest
	}
	return b.Round
}

// A Round is the input of one round of a job.
type Round struct {
	Parents []population.Parent
	// Plan is for Task.Plan.
	Plan   []byte
	Length time.Duration
}

// Plan makes a strategy's next round. The planner is nil if the strategy has none.
func (s Strategy) Plan(planner Planner, d Draw, budget Budget) Round {
	if !d.Tuning.Population.Shared {
		d.Members, _ = d.Members.FoundBy(s.Name)
	}
	if planner != nil {
		return planner.Plan(d, budget)
	}
	return Round{Parents: s.Parents(d), Length: budget.Round}
}

// A horizon is the time of one slot for a search that has its result only at its end.
type horizon struct {
	Length time.Duration `cbor:"1,keyasint"`
	// Last means that the search is to end with the run.
	Last bool `cbor:"2,keyasint,omitempty"`
}

// nextHorizon follows searches that took each slot some time in all. With no end known, each is
// twice as long as all before. Otherwise the last takes nearly all the time, and far shorter ones
// before it give early answers, and show what the strategy can do.
func nextHorizon(spent time.Duration, budget Budget) horizon {
	const growth, earlyGrowth = 16, 4
	if budget.Left == 0 {
		return horizon{Length: max(budget.Round, 2*spent)}
	}
	next := horizon{Length: budget.Left, Last: true}
	for ratio := time.Duration(growth); next.Length > 2*ratio*max(spent, budget.Round); ratio = earlyGrowth {
		next = horizon{Length: next.Length / ratio}
	}
	return next
}

// left is the time for the rest of a search that has made some progress, from 0 to 1.
func (h horizon) left(progress float64, budget Budget) time.Duration {
	planned := scaled(h.Length, 1-progress)
	switch {
	case budget.Left == 0:
		return max(1, planned)
	case h.Last:
		// A later run may have far more time than the one that began the search.
		return max(1, min(budget.Left, 8*planned))
	}
	return max(1, min(budget.Left, planned))
}

func scaled(length time.Duration, factor float64) time.Duration {
	const forever = 1 << 60
	return time.Duration(min(forever, float64(length)*factor))
}
