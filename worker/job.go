package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/process/cputime"
	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/wire"
)

// fillSlot runs one job after another.
func (w *worker) fillSlot(ctx, sending context.Context) {
	for ctx.Err() == nil {
		if w.sidelined.Load() {
			pause(ctx, retryPause)
			continue
		}
		select {
		case delivery := <-w.Conn.Deliveries():
			w.take(ctx, sending, delivery)
		case <-ctx.Done():
		}
	}
}

func (w *worker) take(ctx, sending context.Context, delivery queue.Delivery) {
	// On a slow link, the coordinator would give a large job up before it is fetched.
	_, release := w.holding(ctx, wire.Job{ID: delivery.ID})
	defer release()
	job, err := delivery.Job(ctx)
	switch {
	case err == nil && job.ForSolver():
		w.solve(ctx, sending, job)
	case err == nil:
		w.do(ctx, sending, job)
	case ctx.Err() == nil && !queue.LinkIsDown(err): // A link that is down is for sayHello to report.
		w.Log.Warn("cannot take a job", "error", err)
	}
}

func (w *worker) do(ctx, sending context.Context, job wire.Job) {
	wanted, release := w.holding(ctx, job)
	defer release()
	w.awaitOutbox(wanted, job)
	source, err := w.problems.fetch(ctx, job)
	if err != nil {
		w.giveUp(ctx, job, err)
		return
	}

	result, stuck := w.supervise(wanted, job, source)
	if stuck && w.CanRestart {
		defer w.stop(ErrStuck)
	}

	// A run in steps is repeatable only if every claim is settled before its
	// job ends. Any other job leaves that to deliverAsFound, and frees its slot.
	for job.Steps > 0 && w.deliver(sending) != nil && ctx.Err() == nil {
		pause(ctx, retryPause)
	}
	if _, err := queue.Results.Call(sending, w.Conn, result); err != nil && ctx.Err() == nil {
		w.Log.Warn("a job's survivors are lost, though not its best", "problem", job.Problem.String(), "error", err)
	}
}

// giveUp ends a job that cannot begin.
func (w *worker) giveUp(ctx context.Context, job wire.Job, cause error) {
	if ctx.Err() != nil {
		return
	}
	w.Log.Warn("cannot begin a job", "problem", job.Problem.String(), "error", cause)
	// If the fault is the link's, the coordinator finds the job lost, as it does if this is unheard.
	if !errors.Is(cause, errUnfetched) {
		_, _ = queue.Results.Call(ctx, w.Conn, wire.Result{Job: job.ID, Worker: w.id, Failure: cause.Error()})
	}
}

// A job's allowance to overrun is waited for in ticks, so that a laptop's sleep
// is not held against it.
const (
	defaultOverrun  = 10 * time.Second
	overrunTicks    = 10
	loadTimePerByte = 5 * time.Microsecond
)

// supervise runs a job, and gives up on one that does not end when it should.
func (w *worker) supervise(ctx context.Context, job wire.Job, source *cachedProblem) (result wire.Result, stuck bool) {
	done := make(chan wire.Result, 1)
	go func() { done <- w.run(ctx, job, source) }()
	overrun := cmp.Or(w.Overrun, defaultOverrun)
	var due <-chan time.Time
	if job.Time > 0 {
		// Loading is not in the job's time, and a large problem may need a while.
		due = time.After(job.Time + time.Duration(len(source.source.File.Data))*loadTimePerByte)
	}
	for range 1 + overrunTicks {
		select {
		case result = <-done:
			return result, false
		case <-due:
			due = time.After(overrun / overrunTicks)
		}
	}
	failure := fmt.Sprintf("it overran its %s by %s; the game may be stuck in a loop", job.Time, overrun)
	return wire.Result{Job: job.ID, Worker: w.id, Failure: failure}, true
}

func (w *worker) run(ctx context.Context, job wire.Job, source *cachedProblem) wire.Result {
	var outcome search.Outcome
	var err error
	cpu := cputime.Of(func() { outcome, err = w.search(ctx, job, source) })
	result := wire.Result{Job: job.ID, Worker: w.id, Survivors: outcome.Survivors, Steps: outcome.Steps, CPU: cpu + outcome.RemoteCPU, Copies: outcome.Copies, Lesson: outcome.TrialResults}
	if err != nil && ctx.Err() == nil {
		result.Failure = err.Error()
	}
	return result
}

func (w *worker) search(ctx context.Context, job wire.Job, source *cachedProblem) (outcome search.Outcome, err error) {
	defer problemfile.Contain(&err)
	problem, err := source.load(ctx)
	if err != nil {
		return outcome, err
	}
	info := source.game.Info()
	job.Origin.Worker = w.id
	return search.Run(ctx, search.Task{
		Game:    info,
		Problem: problem,
		Tuning:  job.Tuning,
		Parents: job.Parents,
		Origin:  job.Origin,
		Steps:   job.Steps,
		Time:    job.Time,
		Best:    job.Best,
		Memory:  job.Memory,
		Improved: func(find search.Find) {
			claim := wire.Claim{Farm: job.Farm, Problem: job.Problem, Answer: find.Answer, Score: find.Score, Origin: find.Origin}
			_, err := w.Outbox.retain(claim, info.Direction, problemfile.Part{Problem: problem}.Judge)
			w.noteWrite(err)
		},
	})
}
