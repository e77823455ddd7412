package worker

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/plugin/solver"
	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/wire"
)

// solve does a job for an outside solver. It needs no copy of the game.
func (w *worker) solve(ctx, sending context.Context, job wire.Job) {
	job.Origin.Worker = w.id
	wanted, release := w.holding(ctx, job)
	defer release()
	task, submission, err := w.prepare(ctx, job)
	if err != nil {
		w.giveUp(ctx, job, err)
		return
	}
	courier := &courier{worker: w, job: job, submission: submission}
	task.Recall, task.Wrote = wanted.Done(), courier.carry
	report := solver.Run(ctx, task)
	solved := wire.Solved{Run: job.Run(), Report: report, Unheard: !courier.awaitAll(ctx)}

	// Unreported, a long run would be made again.
	outcome, err := queue.Solved.Call(sending, w.Conn, solved)
	for ; err != nil && ctx.Err() == nil; outcome, err = queue.Solved.Call(sending, w.Conn, solved) {
		pause(ctx, retryPause)
	}
	if outcome.Failure != "" {
		w.Log.Info("a solver failed", "solver", job.Origin.Strategy, "problem", job.Problem.String(), "error", outcome.Failure, "reproduce", report.Reproduce)
	}
	w.runs.leave(task.Folder, outcome.Failure != "" || err != nil && report.End == solver.Crashed)
}

func (w *worker) prepare(ctx context.Context, job wire.Job) (task solver.Task, submission bool, err error) {
	if !w.skills.Commands {
		return task, false, plugin.ErrCommandsRefused
	}
	installed, err := w.packages.install(ctx, job.Package)
	if err != nil {
		return task, false, err
	}
	at := slices.IndexFunc(installed.Manifest.Solvers, func(s plugin.Solver) bool { return s.Name == job.Origin.Strategy })
	if at < 0 {
		return task, false, fmt.Errorf("its package has no solver %q", job.Origin.Strategy)
	}
	brief, err := queue.Briefs.Call(ctx, w.Conn, wire.BriefRequest{Job: job.ID})
	if err != nil {
		return task, false, unfetched("the problem", err)
	}
	task = solver.Task{Installed: installed, Solver: installed.Manifest.Solvers[at], Input: brief.Input, Seed: job.Origin.Seed}
	task.Solver.Time, task.Solver.Threads = job.Time, job.Threads
	task.Folder, err = w.runs.enter(task.Solver.Name)
	return task, brief.Submission, err
}

// A courier takes one run's outputs to the outbox.
type courier struct {
	*worker
	job        wire.Job
	submission bool
	sent       []*heldClaim
}

const (
	// mostDrafts bounds a run's outputs that wait for an absent coordinator. Nobody
	// has judged them, so several are kept in case the latest are half written.
	mostDrafts = 6
	// draftPatience paces a solver's checkpoints to the speed of the judge.
	draftPatience = 2 * time.Second
	// verdictPatience is how long a slot waits to hear that its answers are judged.
	verdictPatience = time.Minute
)

func (c *courier) carry(ctx context.Context, output solver.Output) {
	draft := &wire.Draft{Job: c.job.ID, Final: output.Final, Submission: c.submission}
	held, err := c.Outbox.retainDraft(wire.Claim{Problem: c.job.Problem, Answer: output.Data, Origin: c.job.Origin, Draft: draft})
	if err != nil {
		c.Log.Warn("a solver's answer is held in memory only", "problem", c.job.Problem.String(), "error", err)
	}
	c.sent = slices.DeleteFunc(c.sent, func(sent *heldClaim) bool { return sent == held || c.Outbox.isGone(sent) })
	if c.sent = append(c.sent, held); len(c.sent) > mostDrafts {
		c.Outbox.forget(c.sent[0])
	}
	if output.Running {
		held.awaitReceipt(ctx, draftPatience)
	}
}

// awaitAll reports whether the coordinator has judged all that was sent.
func (c *courier) awaitAll(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, verdictPatience)
	defer cancel()
	for _, held := range c.sent {
		if held.awaitReceipt(ctx, verdictPatience); !c.Outbox.isGone(held) {
			return false
		}
	}
	return true
}
