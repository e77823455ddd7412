package coordinator

import (
	"context"
	"slices"

	"github.com/evofarm/evofarm/internal/plugin/solver"
	"github.com/evofarm/evofarm/internal/wire"
)

// collect ends a job. A result that is doubled, or so late that its job was
// given up, is dropped: its best came apart from it, as a claim.
func (c *Coordinator) collect(_ context.Context, result wire.Result) (wire.Ack, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	l := c.jobs[result.Job]
	if l == nil {
		return wire.Ack{}, nil
	}
	if l.run != nil {
		// Only a run that could not begin ends this way.
		c.endRun(l, solver.Report{End: solver.Crashed, Cause: result.Failure}, false)
		return wire.Ack{}, nil
	}
	delete(c.jobs, result.Job)
	defer c.wake()

	p, origin := l.problem, l.job.Origin
	origin.Worker = result.Worker
	if result.Failure != "" {
		c.jobFailed(p, failedJob{origin, result.Failure})
		c.noteFailure(p, origin)
		return wire.Ack{}, nil
	}
	c.jobCounts.Done++
	c.stepsDone += result.Steps
	arm := p.account.arm(origin.Strategy)
	if arm != nil {
		arm.failed = nil
	}
	p.count(origin.Strategy, Work{Steps: result.Steps, CPUSeconds: result.CPU.Seconds()})
	for event := range min(len(result.Copies), len(p.info.Events)) {
		p.learnt.Copies[p.info.Events[event].Name] += result.Copies[event]
	}
	if trusted := c.noteResult(result); !trusted {
		result.Survivors = slices.DeleteFunc(result.Survivors, p.unconfirmed)
	} else if arm != nil && arm.strategy.Optimiser != nil {
		if err := p.learn(arm.strategy, result.Lesson); err != nil {
			c.log.Warn("a job's lesson is lost", "problem", p.ref.String(), "error", err)
		}
	}
	if l.made.Before(p.purged) {
		result.Survivors = nil // They may descend from a revoked answer.
	}
	c.merge(p, result.Survivors)
	return wire.Ack{}, nil
}

// count adds to a strategy's work. The caller holds Coordinator.mu.
func (p *problem) count(strategy string, work Work) {
	p.learnt.Work[strategy] = p.learnt.Work[strategy].Plus(work)
}
