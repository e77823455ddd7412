package coordinator

import (
	"cmp"
	"slices"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/wire"
)

// A schedule shares the workers' time out among the problems. Each problem is
// due again after a wait in proportion to the work that it was just given.
type schedule struct {
	// now is when the latest chosen problem was due.
	now float64
}

// An account is what the schedule knows of one problem, since this process started.
type account struct {
	open       bool
	strategies []search.Strategy
	due        float64
	// spent is all the time given to the problem, and stalled that since its last gain.
	spent, stalled time.Duration
	// failures counts the jobs in a row that failed.
	failures int
}

func (s *schedule) enrol(p *problem, strategies []search.Strategy) {
	p.account.open, p.account.strategies, p.account.due = true, strategies, s.now
}

func (s *schedule) next(problems []*problem) *problem {
	p := slices.MinFunc(problems, func(a, b *problem) int {
		return cmp.Or(
			cmp.Compare(a.account.due, b.account.due),
			cmp.Compare(a.ref.Name, b.ref.Name),
			cmp.Compare(a.ref.Part, b.ref.Part),
			cmp.Compare(a.ref.Game, b.ref.Game),
		)
	})
	s.now = max(s.now, p.account.due)
	return p
}

// unsolvedShare is how many times more work a problem gets until it has an answer.
const unsolvedShare = 8

func (s *schedule) charge(p *problem, job wire.Job) {
	work := float64(job.Time) + float64(job.Steps)
	if p.best == nil {
		work /= unsolvedShare
	}
	p.account.due = s.now + work
	p.account.spent += job.Time
	p.account.stalled += job.Time
}

func (a *account) gained() { a.stalled = 0 }

// jobTime is short while a problem gains, so that jobs build on each other's
// finds, and grows as it stalls, when only a deeper search will help.
func (a *account) jobTime(limits configs.Job) time.Duration {
	return max(limits.Time, min(limits.MaxTime, max(a.stalled/4, a.spent/16)))
}
