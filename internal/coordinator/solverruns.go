package coordinator

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/evofarm/evofarm/internal/plugin/solver"
	"github.com/evofarm/evofarm/internal/wire"
)

// A run is the part of a lease that only a solver's job has.
type run struct {
	// adopted runs began before their lease did.
	adopted bool
	// start identifies the stored answer that it was given.
	start uint64
	// fruitful is set once it has given a valid answer, and sound once a final one had no fault.
	fruitful, sound bool
	// fault is the latest that was found in an output, and finalFault in a final one.
	fault, finalFault string
}

// solved ends a solver's job. Its answers have come apart from this, as drafts.
func (c *Coordinator) solved(_ context.Context, solved wire.Solved) (wire.Outcome, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	worker := c.workers[solved.Run.Origin.Worker]
	if c.jobs[solved.Run.Job] == nil && worker == nil {
		return wire.Outcome{}, errors.New("the worker has not said hello yet")
	}
	l := c.leaseOf(solved.Run, worker)
	if l == nil || l.run == nil {
		return wire.Outcome{}, nil
	}
	// Drafts that were settled before the lease was taken over are unheard of too.
	return wire.Outcome{Failure: c.endRun(l, solved.Report, solved.Unheard || l.run.adopted)}, nil
}

// The caller of each of the following holds Coordinator.mu.

// leaseOf takes over a run that began under another coordinator, or that was
// given up for lost. It returns nil if the run has ended or its problem is gone.
func (c *Coordinator) leaseOf(r wire.Run, worker *workerInfo) *lease {
	if l := c.jobs[r.Job]; l != nil {
		return l
	}
	f := c.fileOf(r.Problem)
	if f == nil || f.problem(r.Problem.Part) == nil || slices.Contains(worker.endedRuns, r.Job) {
		return nil
	}
	p := f.problem(r.Problem.Part)
	job := wire.Job{ID: r.Job, Problem: r.Problem, Origin: r.Origin, Threads: r.Threads, Time: r.Time}
	return c.lend(job, worker.hello.Worker, worker.address, p, &run{adopted: true})
}

// runIsOutdated spares a long run the changes of settings that do not concern it.
func (c *Coordinator) runIsOutdated(l *lease) bool {
	f := c.fileOf(l.job.Problem)
	return f.rest != "" || f.record.current().ID != l.job.Problem.Revision ||
		!slices.ContainsFunc(c.solversOf(f.key.game, c.tuning(l.problem).Strategy), func(s solverBuild) bool { return s.made(l.job.Origin) })
}

func (c *Coordinator) dropRun(l *lease) {
	delete(c.jobs, l.job.ID)
	// A hello that was on its way may still mention it.
	worker := c.workerOrGone(l.worker)
	worker.endedRuns = append(worker.endedRuns[max(0, len(worker.endedRuns)-4*worker.hello.Threads-16):], l.job.ID)
	c.wake()
}

// endRun returns what went wrong, if anything did.
func (c *Coordinator) endRun(l *lease, report solver.Report, unheard bool) (failure string) {
	c.dropRun(l)
	p := l.problem
	origin := l.job.Origin
	worker := c.workerOrGone(l.worker)
	worker.counts.Jobs++
	worker.counts.SolverCPUSeconds += report.CPU.Seconds()
	p.count(origin.Strategy, Work{CPUSeconds: report.CPU.Seconds()})
	p.unsaved = true

	arm := p.account.solver(origin)
	tally := c.tally(p.ref.Game, origin.Strategy, origin.Build)
	kind, cause := l.run.failure(report, unheard)
	if arm == nil || l.job.Problem != p.ref {
		c.jobCounts.Done++
		return ""
	}
	arm.charge(time.Since(l.made) * time.Duration(l.job.Threads))
	if kind == TimedOut && l.job.Time < arm.Time {
		c.log.Warn("a solver was cut short by the end of the run", "problem", p.ref.String(), "solver", origin.Strategy, "had", l.job.Time, "wants", arm.Time)
		kind = ""
		tally.needsItsTime = tally.needsItsTime || !l.run.fruitful
	}
	if kind != "" {
		c.runFailed(l, arm, Failure{Kind: kind, Error: cause, Stderr: report.Stderr, Reproduce: report.Reproduce})
		return cause
	}
	c.jobCounts.Done++
	tally.Done++
	if report.End != solver.Stopped {
		arm.succeed(l.worker)
		arm.remember(l, report)
	}
	return ""
}

// failure tells from a run's end and its answers what went wrong, if anything did.
func (r *run) failure(report solver.Report, unheard bool) (FailureKind, string) {
	switch {
	case report.End == solver.Crashed:
		return Crashed, report.Cause
	case report.End == solver.Killed:
		return TimedOut, report.Cause
	case report.End == solver.Silent:
		return Invalid, report.Cause
	case report.End == solver.Stopped:
	case r.finalFault != "" && !r.sound:
		return Invalid, r.finalFault
	case report.End == solver.Interrupted && !r.fruitful && r.fault != "":
		return TimedOut, report.Cause + "; of what it wrote: " + r.fault
	case report.End == solver.Interrupted && !r.fruitful && !unheard:
		return TimedOut, report.Cause
	}
	return "", ""
}

// remember keeps a solver that takes no seed from doing the same again, also after a restart.
func (a *solverArm) remember(l *lease, report solver.Report) {
	if a.seeded {
		return
	}
	past := pastRun{Version: a.version, Start: l.run.start}
	if a.timed || report.End != solver.Finished {
		past.Time = l.job.Time
	}
	a.home().learnt.Runs[a.Name] = past
}

func (c *Coordinator) runFailed(l *lease, arm *solverArm, failure Failure) {
	failure.Origin = l.job.Origin
	if len(arm.parts) == 1 {
		failure.Part = l.job.Problem.Part
	}
	failure.Origin.Worker = l.worker
	arm.fail(failedRun{failure, l.run.start, l.run.fruitful})
	c.tally(l.job.Problem.Game, failure.Origin.Strategy, failure.Origin.Build).count(failure.Kind)
	if failure.Kind != Lost {
		c.jobCounts.Failed++
	}
	c.log.Warn("a solver's run failed", "problem", l.job.Problem.String(), "solver", failure.Origin.Strategy, "kind", string(failure.Kind),
		"error", failure.Error, "worker", l.worker, "stderr", failure.Stderr, "reproduce", failure.Reproduce)
}

func (c *Coordinator) runLost(l *lease) {
	if arm := l.problem.account.solver(l.job.Origin); arm != nil {
		task := solver.Task{Solver: arm.Solver, Input: c.inputNames(l), Seed: l.job.Origin.Seed}
		task.Solver.Time = l.job.Time
		task.Solver.Threads = l.job.Threads
		c.runFailed(l, arm, Failure{Kind: Lost, Error: "nothing more was heard of it from its worker", Reproduce: task.Line()})
	}
}

// inputNames is a run's input with no contents.
func (c *Coordinator) inputNames(l *lease) solver.Input {
	input := solver.Input{Part: l.job.Problem.Part, AnswerEnding: l.problem.info.AnswerEnding}
	input.Problem.Name = c.fileOf(l.job.Problem).sheet.File.Name
	return input
}
