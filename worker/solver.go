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

// A solverRunner runs an outside solver, in one round. It needs no copy of the game.
type solverRunner struct {
	worker     *worker
	task       solver.Task
	submission bool
}

func (w *worker) newSolverRunner(ctx context.Context, job wire.Job) (runner, error) {
	if !w.capabilities.Commands {
		return nil, plugin.ErrCommandsRefused
	}
	installed, err := w.packages.install(ctx, job.Package)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(installed.Manifest.Solvers, func(s plugin.Solver) bool { return s.Name == job.Origin.Strategy })
	if at < 0 {
		return nil, fmt.Errorf("its package has no solver %q", job.Origin.Strategy)
	}
	input, err := queue.SolverInputs.Call(ctx, w.Conn, wire.SolverInputRequest{Job: job.ID})
	if err != nil {
		return nil, unfetched("the problem", err)
	}
	task := solver.Task{Installed: installed, Solver: installed.Manifest.Solvers[at], Input: input.Input, Arguments: job.Arguments, Seed: job.Origin.Seed}
	task.Solver.Time = job.Time
	task.TimeIsCPU = job.TimeIsCPU
	task.Solver.Threads = job.Threads
	task.Folder, err = w.runs.enter(task.Solver.Name)
	return &solverRunner{worker: w, task: task, submission: input.Submission}, err
}

func (r *solverRunner) run(ctx, wanted context.Context, job wire.Job) wire.Report {
	outputs := &outputSender{worker: r.worker, job: job.JobHeader, submission: r.submission}
	r.task.Recall = wanted.Done()
	r.task.Wrote = outputs.send
	r.task.Started = func(stderr func() string) { r.worker.followStderr(job.ID, stderr) }
	r.task.Ready = func() bool { return outputs.ready(time.Now()) }
	ended := solver.Run(ctx, r.task)
	return wire.Report{Last: true, CPU: ended.CPU, Solver: &ended, Unjudged: !outputs.awaitVerdicts(ctx)}
}

// close keeps the folder of a run that failed.
func (r *solverRunner) close(last wire.Report, reply wire.ReportReply, delivered bool) {
	if reply.Failure != "" {
		r.worker.Log.Info("a solver failed", "solver", r.task.Solver.Name, "problem", last.Job.Problem.String(), "error", reply.Failure, "reproduce", last.Solver.Reproduce)
	}
	r.worker.runs.leave(r.task.Folder, reply.Failure != "" || !delivered && last.Solver.End == solver.Crashed)
}

// An outputSender takes one run's outputs to the outbox.
type outputSender struct {
	worker     *worker
	job        wire.JobHeader
	submission bool
	sent       []*heldClaim
}

const (
	// backlogSlowing spaces a run's outputs while its backlog is full: the pause is
	// this fraction of the backlog's age. A day then adds about 30 outputs.
	backlogSlowing = 4
	// checkpointTimeout paces a solver's checkpoints to the speed of the judge.
	checkpointTimeout = 2 * time.Second
	// verdictTimeout is how long a slot waits to hear that its answers are judged.
	verdictTimeout = time.Minute
)

func (s *outputSender) send(ctx context.Context, output solver.Output) {
	outbox := s.worker.Outbox
	claim := wire.Claim{
		Farm: s.job.Farm, Problem: s.job.Problem, Answer: output.Data, Origin: s.job.Origin,
		Output: &wire.SolverOutput{Job: s.job.ID, Final: output.Final, Submission: s.submission},
	}
	held, err := outbox.retain(claim, games.Maximise, nil)
	s.worker.noteWrite(err)
	s.sent = slices.DeleteFunc(s.sent, func(sent *heldClaim) bool { return sent == held || outbox.isSettled(sent) })
	s.sent = append(s.sent, held)
	if output.Running {
		held.awaitReceipt(ctx, checkpointTimeout)
	}
}

// ready reports whether to read the solver's files. Any output may be the best, so
// none is dropped before it is judged. Instead fewer are read while many wait.
func (s *outputSender) ready(now time.Time) bool {
	if len(s.sent) == 0 || !s.worker.Outbox.backlogIsFull(backlogKey{s.job.Farm, s.job.Problem}) {
		return true
	}
	return now.Sub(s.sent[len(s.sent)-1].Found) >= now.Sub(s.sent[0].Found)/backlogSlowing
}

// awaitVerdicts reports whether the coordinator has judged all that was sent.
func (s *outputSender) awaitVerdicts(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, verdictTimeout)
	defer cancel()
	for _, held := range s.sent {
		held.awaitReceipt(ctx, verdictTimeout)
		if !s.worker.Outbox.isSettled(held) {
			return false
		}
	}
	return true
}
