package worker

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/process/cputime"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/wire"
)

// A strategyRunner runs a strategy on a game that is compiled in, or on a module.
type strategyRunner struct {
	worker  *worker
	problem *cachedProblem
	// stuck means that a round never ended.
	stuck bool
}

func (w *worker) newStrategyRunner(ctx context.Context, job wire.Job) (runner, error) {
	problem, err := w.problems.fetch(ctx, job)
	return &strategyRunner{worker: w, problem: problem}, err
}

// A round's allowance to overrun is waited for in ticks, so that a laptop's sleep is not held against it.
const (
	defaultOverrun  = 10 * time.Second
	overrunTicks    = 10
	loadTimePerByte = 5 * time.Microsecond
)

// run gives up on a round that does not end when it should.
func (r *strategyRunner) run(_, wanted context.Context, job wire.Job) wire.Report {
	done := make(chan wire.Report, 1)
	go func() { done <- r.measure(wanted, job) }()
	overrun := cmp.Or(r.worker.Overrun, defaultOverrun)
	var due <-chan time.Time
	if job.Time > 0 {
		// Loading is not in the job's time, and a large problem may need a while.
		due = time.After(r.worker.wallTime(job) + time.Duration(len(r.problem.source.File.Data))*loadTimePerByte)
	}
	for range 1 + overrunTicks {
		select {
		case report := <-done:
			return report
		case <-due:
			due = time.After(overrun / overrunTicks)
		}
	}
	r.stuck = true
	return wire.Report{Failure: fmt.Sprintf("it ran past its %s by %s; the game may be stuck in a loop", job.Time, overrun)}
}

// wallTime is how long a round may take. Processor time passes slowly when there are more slots than cores.
func (w *worker) wallTime(job wire.Job) time.Duration {
	if job.TimeIsCPU {
		const busyMachine = 4
		return job.Time * busyMachine * time.Duration(1+w.Threads/runtime.GOMAXPROCS(0))
	}
	return job.Time
}

func (r *strategyRunner) close(wire.Report, wire.ReportReply, bool) {
	if r.stuck && r.worker.CanRestart {
		r.worker.stop(ErrStuck)
	}
}

func (r *strategyRunner) measure(ctx context.Context, job wire.Job) wire.Report {
	var outcome search.Outcome
	var err error
	part := problemfile.Part{FullName: job.Problem.Game + "/" + job.Problem.Name, Version: job.Problem.Revision}
	cpu := cputime.Of(func() {
		err = part.Guard("searching", fmt.Sprintf("(strategy %s, seed %d)", job.Origin.Strategy, job.Origin.Seed), func() error {
			outcome, err = r.search(ctx, job, part)
			return err
		})
	})
	report := wire.Report{
		Members: outcome.Survivors, Steps: outcome.Steps, CPU: cpu + outcome.RemoteCPU, Copies: outcome.Copies,
		Results: outcome.Results, Midway: outcome.Midway, SetUp: outcome.SetUp,
	}
	if err != nil && ctx.Err() == nil {
		report.Failure = err.Error()
	}
	return report
}

// quickRound is about what writing a claim to disk takes.
const quickRound = 5 * time.Millisecond

func (r *strategyRunner) search(ctx context.Context, job wire.Job, part problemfile.Part) (outcome search.Outcome, err error) {
	defer problemfile.Contain(&err)
	if part.Problem, err = r.problem.load(ctx); err != nil {
		return outcome, err
	}
	info := r.problem.game.Info()
	retain := r.worker.Outbox.retain
	if job.Time > 0 && job.Time <= quickRound {
		retain = r.worker.Outbox.retainQuick
	}
	return search.Run(ctx, search.Task{
		Game:        info,
		Problem:     part.Problem,
		Tuning:      job.Tuning,
		Parents:     job.Parents,
		Origin:      job.Origin,
		Steps:       job.Steps,
		Time:        job.Time,
		TimeIsCPU:   job.TimeIsCPU,
		Best:        job.Best,
		Plan:        job.Plan,
		VerdictTime: job.VerdictTime,
		Live:        r.worker.live,
		ProblemKey:  fmt.Sprint(job.Package, job.Problem.String(), job.Problem.Revision),
		Improved: func(find search.Find) {
			claim := wire.Claim{Farm: job.Farm, Problem: job.Problem, Answer: find.Answer, Score: find.Score, Origin: find.Origin}
			_, err := retain(claim, info.Direction, part.Judge)
			r.worker.noteWrite(err)
		},
	})
}
