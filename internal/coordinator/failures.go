package coordinator

import (
	"slices"

	"github.com/evofarm/evofarm/population"
)

// failureLimit is how many of a strategy's jobs on a problem, or of the problem's
// judgements, may fail in a row. Then that is set aside, and the rest goes on.
const failureLimit = 3

type failedJob struct {
	origin population.Origin
	cause  string
}

// forgive gives a file's problems a fresh start, in case they were set aside.
func (c *Coordinator) forgive(f *problemFile) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range f.problems {
		p.forgive()
	}
	c.wake()
}

// The caller of each of the following holds Coordinator.mu.

func (a *arm) setAside() bool { return len(a.failed) >= failureLimit }

// takesStrategies reports whether any of a problem's strategies is not set aside.
func (p *problem) takesStrategies() bool {
	for i := range p.account.arms {
		if !p.account.arms[i].setAside() {
			return true
		}
	}
	return false
}

func (p *problem) setAside() bool {
	switch {
	case p.judgeFailures >= failureLimit:
		return true
	case p.takesStrategies():
		return false
	case len(p.account.arms) > 0:
		return len(p.account.solvers) == 0 || p.solversRest() != ""
	}
	return p.solversRest() == SetAside
}

// retries are the problems with a failing strategy and a job in hand. Each may
// hold its slot far longer than it is charged for, so it gets no second one.
type retries map[*problem]bool

func (r retries) note(p *problem) {
	for i := range p.account.arms {
		if arm := &p.account.arms[i]; len(arm.failed) > 0 && !arm.setAside() {
			r[p] = true
		}
	}
}

// without leaves them out of some problems, unless no other would be left.
func (r retries) without(problems []*problem) []*problem {
	if len(r) > 0 {
		if others := slices.DeleteFunc(slices.Clone(problems), func(p *problem) bool { return r[p] }); len(others) > 0 {
			return others
		}
	}
	return problems
}

func (p *problem) forgive() {
	p.judgeFailures = 0
	for i := range p.account.arms {
		p.account.arms[i].failed = nil
	}
	for _, solver := range p.account.solvers {
		solver.failed = nil
		solver.idle = ""
	}
}

// reopen gives a file's problems a fresh start under new settings or a new package.
func (c *Coordinator) reopen(f *problemFile) {
	for _, p := range f.problems {
		p.account.open = false
		p.forgive()
	}
	c.review(f)
}

// disregard forgets the failures that were a worker's own fault.
func (p *problem) disregard(worker string) {
	for i := range p.account.arms {
		arm := &p.account.arms[i]
		arm.failed = slices.DeleteFunc(arm.failed, func(job failedJob) bool { return job.origin.Worker == worker })
	}
}

func (c *Coordinator) jobFailed(p *problem, job failedJob) {
	c.jobCounts.Failed++
	arm := p.account.arm(job.origin.Strategy)
	if arm != nil {
		arm.failed = append(arm.failed, job)
	}
	c.log.Warn("a job failed", "problem", p.ref.String(), "strategy", job.origin.Strategy, "seed", job.origin.Seed,
		"worker", job.origin.Worker, "error", job.cause, "set_aside", arm != nil && arm.setAside())
}

func (p *problem) failures() []Failure {
	var failures []Failure
	for _, arm := range p.account.arms {
		if count := len(arm.failed); count > 0 {
			latest := arm.failed[count-1]
			failures = append(failures, Failure{Part: p.ref.Part, Origin: latest.origin, Error: latest.cause, InARow: count, SetAside: arm.setAside()})
		}
	}
	return append(failures, p.solverFailures()...)
}
