package worker

import (
	"context"

	"github.com/evofarm/evofarm/internal/catalogue"
	"github.com/evofarm/evofarm/internal/cputime"
	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/wire"
)

// fillSlot runs one job after another.
func (w *worker) fillSlot(ctx, sending context.Context) {
	for ctx.Err() == nil {
		job, err := w.Conn.NextJob(ctx, w.lane)
		// A link that is down is for sayHello to report.
		if ctx.Err() == nil && !queue.LinkIsDown(err) && w.intake.changesTo(err) && err != nil {
			w.Log.Warn("cannot take a job", "error", err)
		}
		if err == nil {
			w.do(ctx, sending, job)
		} else {
			pause(ctx, retryPause)
		}
	}
}

func (w *worker) do(ctx, sending context.Context, job wire.Job) {
	defer w.holding(job.ID)()
	source, err := w.problems.fetch(ctx, job.Problem)
	if err != nil {
		// The fault is the link's, not the job's: the coordinator will find it lost.
		if ctx.Err() == nil {
			w.Log.Warn("cannot fetch a problem", "problem", job.Problem.String(), "error", err)
		}
		return
	}

	result := wire.Result{Job: job.ID}
	var outcome search.Outcome
	result.CPU = cputime.Of(func() { outcome, err = w.search(ctx, job, source) })
	result.Survivors, result.Steps, result.Copies = outcome.Survivors, outcome.Steps, outcome.Copies
	if err != nil && ctx.Err() == nil {
		result.Failure = err.Error()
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

func (w *worker) search(ctx context.Context, job wire.Job, source *cachedProblem) (outcome search.Outcome, err error) {
	defer catalogue.Contain(&err)
	problem, err := source.load(ctx)
	if err != nil {
		return outcome, err
	}
	info := source.game.Info()
	job.Origin.Worker = w.id
	if job.Time > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, job.Time)
		defer cancel()
	}
	return search.Run(ctx, search.Task{
		Game:    info,
		Problem: problem,
		Tuning:  job.Tuning,
		Parents: job.Parents,
		Origin:  job.Origin,
		Steps:   job.Steps,
		Best:    job.Best,
		Improved: func(find search.Find) {
			claim := wire.Claim{Problem: job.Problem, Answer: find.Answer, Score: find.Score, Origin: find.Origin}
			if err := w.Outbox.retain(claim, info.Direction); err != nil {
				w.Log.Warn("a best is held in memory only", "problem", job.Problem.String(), "error", err)
			}
		},
	})
}
