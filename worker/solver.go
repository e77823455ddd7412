package worker

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/evofarm/evofarm/games"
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
	w.awaitOutbox(wanted, job)
	task, submission, err := w.prepare(ctx, job)
	if err != nil {
		w.giveUp(ctx, job, err)
		return
	}
	courier := &courier{worker: w, job: job, submission: submission}
	task.Recall = wanted.Done()
	task.Wrote = courier.carry
	task.Ready = func() bool { return courier.ready(time.Now()) }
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
	task.Solver.Time = job.Time
	task.Solver.Threads = job.Threads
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
	// backlogSlowing spaces a run's outputs while its backlog is full: the pause is
	// this fraction of the backlog's age. A day then adds about 30 outputs.
	backlogSlowing = 4
	// draftPatience paces a solver's checkpoints to the speed of the judge.
	draftPatience = 2 * time.Second
	// verdictPatience is how long a slot waits to hear that its answers are judged.
	verdictPatience = time.Minute
)

func (c *courier) carry(ctx context.Context, output solver.Output) {
	draft := &wire.Draft{Job: c.job.ID, Final: output.Final, Submission: c.submission}
	claim := wire.Claim{Farm: c.job.Farm, Problem: c.job.Problem, Answer: output.Data, Origin: c.job.Origin, Draft: draft}
	held, err := c.Outbox.retain(claim, games.Maximise, nil)
	c.noteWrite(err)
	c.sent = slices.DeleteFunc(c.sent, func(sent *heldClaim) bool { return sent == held || c.Outbox.isSettled(sent) })
	c.sent = append(c.sent, held)
	if output.Running {
		held.awaitReceipt(ctx, draftPatience)
	}
}

// ready reports whether to read the solver's files. Any output may be the best, so
// none is dropped before it is judged. Instead fewer are read while many wait.
func (c *courier) ready(now time.Time) bool {
	if len(c.sent) == 0 || !c.Outbox.backlogIsFull(contest{c.job.Farm, c.job.Problem}) {
		return true
	}
	return now.Sub(c.sent[len(c.sent)-1].Found) >= now.Sub(c.sent[0].Found)/backlogSlowing
}

// awaitAll reports whether the coordinator has judged all that was sent.
func (c *courier) awaitAll(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, verdictPatience)
	defer cancel()
	for _, held := range c.sent {
		held.awaitReceipt(ctx, verdictPatience)
		if !c.Outbox.isSettled(held) {
			return false
		}
	}
	return true
}
