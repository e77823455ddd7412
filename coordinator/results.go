package coordinator

import (
	"context"
	"slices"

	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// failureLimit is how many jobs or judgements in a row may fail before their
// problem is set aside, so that a game that always panics does not hold up the others.
const failureLimit = 3

// setAside reports whether too much has failed. The caller holds Coordinator.mu.
func (p *problem) setAside() bool { return max(p.account.failures, p.judgeFailures) >= failureLimit }

// collect ends a job. A result that is doubled, or so late that its job was
// given up, is dropped: its best came apart from it, as a claim.
func (c *Coordinator) collect(_ context.Context, result wire.Result) (wire.Ack, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	l := c.jobs[result.Job]
	if l == nil {
		return wire.Ack{}, nil
	}
	delete(c.jobs, result.Job)
	defer c.wake()

	p := l.problem
	if result.Failure != "" {
		p.account.failures++
		c.log.Warn("a job failed", "problem", p.ref.String(), "strategy", l.job.Origin.Strategy, "seed", l.job.Origin.Seed,
			"error", result.Failure, "set_aside", p.account.failures >= failureLimit)
		return wire.Ack{}, nil
	}
	p.account.failures = 0
	p.count(l.job.Origin.Strategy, Work{Steps: result.Steps, CPUSeconds: result.CPU.Seconds()})
	for event := range min(len(result.Copies), len(p.info.Events)) {
		p.learnt.Copies[p.info.Events[event].Name] += result.Copies[event]
	}
	c.merge(p, result.Survivors)
	return wire.Ack{}, nil
}

// forgive gives a file's problems a fresh start, in case they were set aside.
func (c *Coordinator) forgive(f *problemFile) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range f.problems {
		p.account.failures, p.judgeFailures = 0, 0
	}
	c.wake()
}

// merge adds one strategy's members to a problem's population. Even with none,
// there are new counts to save. The caller holds Coordinator.mu.
func (c *Coordinator) merge(p *problem, members []population.Member) {
	p.unsaved = true
	if len(members) == 0 {
		return
	}
	bounds := c.tuning(p).Population
	limits := population.Limits{Members: bounds.Size, Bytes: bounds.Megabytes << 20}
	if bounds.Shared {
		p.learnt.Members = p.learnt.Members.Merge(members, p.info.Direction, limits)
		return
	}
	own, others := p.learnt.Members.FoundBy(members[0].Origin.Strategy)
	p.learnt.Members = slices.Concat(others, own.Merge(members, p.info.Direction, limits))
}

// count adds to a strategy's work. The caller holds Coordinator.mu.
func (p *problem) count(strategy string, work Work) {
	p.learnt.Work[strategy] = p.learnt.Work[strategy].Plus(work)
}
