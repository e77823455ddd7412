package worker

import (
	"context"
	"errors"

	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/wire"
)

// A runner does the rounds of one job. It is set up once, and puts the answers that it finds in the outbox.
type runner interface {
	// run does one round. jobCtx ends early if the coordinator stops the job, and ctx only if the worker stops.
	run(ctx, jobCtx context.Context, job wire.Job) wire.Report
	// close follows the last report. The reply is zero if none came.
	close(last wire.Report, reply wire.ReportReply, delivered bool)
}

// fillSlot runs one job after another. Messages go on with sendCtx, which ends a little after ctx.
func (w *worker) fillSlot(ctx, sendCtx context.Context) {
	for ctx.Err() == nil {
		if w.sidelined.Load() {
			pause(ctx, retryPause)
			continue
		}
		select {
		case delivery := <-w.Conn.Deliveries():
			w.runJob(ctx, sendCtx, delivery)
		case <-ctx.Done():
		}
	}
}

// runJob is the one way in which a job runs: round by round, with a report after each.
func (w *worker) runJob(ctx, sendCtx context.Context, delivery queue.Delivery) {
	jobCtx, stop := context.WithCancel(ctx)
	defer stop()
	// On a slow link, the coordinator would give a large job up before it is fetched.
	w.hold(wire.JobHeader{ID: delivery.ID}, stop)
	defer w.release(delivery.ID)
	job, err := delivery.Job(ctx)
	if err != nil {
		if ctx.Err() == nil && !queue.LinkIsDown(err) { // sendHeartbeats logs a link that is down.
			w.Log.Warn("cannot take a job", "error", err)
		}
		return
	}
	job.Origin.Worker = w.id
	w.hold(job.JobHeader, stop)
	w.awaitOutbox(jobCtx, job)
	r, err := w.newRunner(ctx, job)
	if err != nil {
		w.giveUp(ctx, job, err)
		return
	}
	for {
		report := r.run(ctx, jobCtx, job)
		report.Job = job.JobHeader
		report.Last = report.Last || report.Failure != "" || jobCtx.Err() != nil
		if job.Steps > 0 {
			// Results in steps are reproducible only if every claim is settled before the next job is made.
			w.deliverAll(ctx, sendCtx)
		}
		reply, err := w.report(ctx, sendCtx, report)
		if report.Last || reply.Order == wire.Stop {
			r.close(report, reply, err == nil)
			return
		}
		job = job.Next(reply)
		w.hold(job.JobHeader, stop)
		w.awaitOutbox(jobCtx, job)
	}
}

func (w *worker) newRunner(ctx context.Context, job wire.Job) (runner, error) {
	if job.ForSolver() {
		return w.newSolverRunner(ctx, job)
	}
	return w.newStrategyRunner(ctx, job)
}

// report tries until a coordinator replies, or the worker stops. A new coordinator takes the job over.
func (w *worker) report(ctx, sendCtx context.Context, report wire.Report) (wire.ReportReply, error) {
	for tries := 1; ; tries++ {
		reply, err := queue.Reports.Call(sendCtx, w.Conn, report)
		if err == nil || ctx.Err() != nil {
			return reply, err
		}
		if tries == 1 {
			w.Log.Debug("a job's report will be sent again", "problem", report.Job.Problem.String(), "error", err)
		}
		pause(ctx, retryPause)
	}
}

// giveUp ends a job that cannot begin.
func (w *worker) giveUp(ctx context.Context, job wire.Job, cause error) {
	if ctx.Err() != nil {
		return
	}
	w.Log.Warn("cannot begin a job", "problem", job.Problem.String(), "error", cause)
	// A fault of the link is no failure of the job, which the coordinator will find lost.
	if !errors.Is(cause, errUnfetched) {
		_, _ = w.report(ctx, ctx, wire.Report{Job: job.JobHeader, Last: true, Failure: cause.Error()}) // It fails only if the worker stops.
	}
}
