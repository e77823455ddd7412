package coordinator

import (
	"cmp"
	"time"

	"github.com/evofarm/evofarm/internal/search"
)

// A rota gives turns to takers in proportion to their shares, with no chance
// involved. A taker is due again after a wait that grows with its last turn and
// shrinks with its share as it is now, so a share that rises acts at once.
type rota struct {
	// now is when the latest turn was due.
	now float64
}

// A ticket is a taker's last turn: when it began, and how many seconds it took.
type ticket struct{ began, length float64 }

func (t ticket) due(share float64) float64 { return t.began + t.length/share }

// A schedule shares the workers' time out among the problems.
type schedule struct{ rota }

// enrol opens a problem's account, or opens it again with new settings. Either
// way the problem is due at once, and its strategies keep what they have earned.
func (s *schedule) enrol(p *problem, priority float64, strategies []search.Strategy) {
	a := &p.account
	arms := make([]arm, len(strategies))
	for i, strategy := range strategies {
		arms[i].strategy = strategy
		if a.arm(strategy.Name) != nil {
			arms[i] = *a.arm(strategy.Name)
		}
	}
	a.open = true
	a.priority = priority
	a.ticket = ticket{began: s.now}
	a.arms = arms
}

const (
	// A problem that gains at the average rate gets gainShare times as much again
	// as one that does not gain. So a quarter of the time is shared out evenly,
	// and no problem starves.
	gainShare = 3
	// unsolvedShare is what a problem gets until it has an answer: it comes
	// first, yet one that cannot be solved does not stop the rest.
	unsolvedShare = 16
)

// next returns the problem that is due first.
func (s *schedule) next(problems []*problem) *problem {
	// Summed in whole numbers, as the problems come in no particular order and
	// a run in steps must repeat exactly.
	const precision = 1 << 20
	var top float64
	for _, p := range problems {
		top = max(top, p.account.yield.rate())
	}
	relative := func(p *problem) int64 { return int64(precision * p.account.yield.rate() / cmp.Or(top, 1)) }
	var sum int64
	for _, p := range problems {
		sum += relative(p)
	}

	var first *problem
	var firstDue float64
	for _, p := range problems {
		share := 1 + gainShare*p.account.freshness()*float64(relative(p))*float64(len(problems))/float64(max(1, sum))
		// One that learns waits only for its judge, which more jobs would slow down.
		if _, learns := p.learner(); p.best == nil && !learns {
			share = unsolvedShare
		}
		due := p.account.ticket.due(share * p.account.priority)
		if first == nil || due < firstDue || due == firstDue && p.precedes(first) {
			first = p
			firstDue = due
		}
	}
	s.now = max(s.now, firstDue)
	return first
}

// precedes settles a tie. At the start of a run all problems tie, so it goes by
// what earlier runs have stored, or short runs would always serve the same few.
func (p *problem) precedes(other *problem) bool {
	if unsolved := p.best == nil; unsolved != (other.best == nil) {
		return unsolved
	}
	if steps, others := p.steps(), other.steps(); steps != others {
		return steps < others
	}
	a, b := p.ref, other.ref
	return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Part, b.Part), cmp.Compare(a.Game, b.Game)) < 0
}

func (p *problem) steps() (sum int64) {
	for _, work := range p.learnt.Work {
		sum += work.Steps
	}
	return sum
}

// charge notes that a problem's strategy has been given some time.
func (s *schedule) charge(p *problem, chosen *arm, length time.Duration) {
	p.account.ticket = ticket{s.now, length.Seconds()}
	p.account.charge(chosen, length)
}
