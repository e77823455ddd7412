package dispatch

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"time"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/process/cputime"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/wire"
)

var errUnknownJob = errors.New("the job is not known yet; the worker's next heartbeat will report it")

// report takes the report of any job, and says what the job is to do next.
func (d *Dispatcher) report(sender string, report wire.Report) (reply wire.ReportReply, err error) {
	var accepted *acceptedReport
	d.with(func(s *state) { accepted, err = s.accept(sender, report, time.Now()) })
	if accepted == nil {
		return wire.ReportReply{Order: wire.Stop}, err
	}
	// The members go in before the slot is free, so that its next job can build on them.
	var ratings map[string]float64
	cost := cputime.Of(func() {
		d.merge(accepted, report)
		ratings = accepted.view.problem.search.ratings(accepted.view, accepted.inSteps)
	})
	var next *outgoing
	d.with(func(s *state) {
		s.load.NoteReport(cost)
		accepted.view.problem.stats.SetRatings(ratings)
		reply.Failure, next = s.closeRound(accepted.running, report, time.Now())
	})
	if next == nil {
		return reply, nil
	}

	earlier := next.job.Parents
	next.draw(rand.New(rand.NewPCG(next.job.Origin.Seed, 0)))
	d.with(func(s *state) { s.confirm(next) })
	reply = wire.ReportReply{Order: wire.GoOn, Seed: next.job.Origin.Seed, Time: next.job.Time, Best: next.job.Best, Plan: next.job.Plan, VerdictTime: next.job.VerdictTime}
	if !reflect.DeepEqual(next.job.Parents, earlier) {
		reply.Order = wire.TakeMembers
		reply.Parents = next.job.Parents
	}
	return reply, nil
}

// An acceptedReport is all that merge needs to know of a report's job.
type acceptedReport struct {
	running          *runningJob
	view             view
	worker, strategy string
	// late means that the job was for an earlier revision.
	late bool
	// kind is nil unless the job is a strategy's, and its results are to be learnt.
	kind   *search.Strategy
	island int
	// before is the problem's best score at the round's start.
	before  *int64
	inSteps bool
	// failedBefore means that the strategy's latest job on the problem failed.
	failedBefore bool
	// mayBeRevoked members may descend from a revoked answer.
	mayBeRevoked bool
	// distrusted workers have lately sent an invalid answer, so their scores count only once they are judged.
	distrusted bool
}

// accept returns nil for a report that is doubled, or whose job has ended.
func (s *state) accept(sender string, report wire.Report, now time.Time) (*acceptedReport, error) {
	w := s.senders[sender]
	if w == nil {
		return nil, errUnknownJob
	}
	j := w.jobs[report.Job.ID]
	switch {
	case j == nil && w.ended.has(report.Job.ID):
		return nil, nil
	case j == nil:
		return nil, errUnknownJob
	case report.Job.Round == j.reported-1:
		// The worker has missed the reply, and will now stop.
		s.end(j)
		return nil, nil
	case report.Job.Round < j.reported:
		return nil, nil
	}
	j.reported = report.Job.Round + 1
	j.heard = now
	p := j.problem
	accepted := &acceptedReport{
		running: j, view: p.view(), worker: w.id, strategy: j.job.Origin.Strategy,
		island: j.island, before: j.job.Best, inSteps: j.job.Steps > 0,
		failedBefore: len(p.failures[j.job.Origin.Strategy]) > 0,
		late:         j.job.Problem != p.ref,
		mayBeRevoked: j.began.Before(p.file.revoked) || j.takenOver && s.inForce.Records[p.ref.Game].HasRevocations(),
		distrusted:   w.invalid.isRecent(now),
	}
	if strategy := p.stats.Strategy(accepted.strategy); strategy != nil && w.sidelined == "" {
		accepted.kind = new(strategy.Kind)
		setUp := time.Duration(min(max(report.SetUp, 0)*float64(j.length), float64(time.Hour)))
		strategy.NoteSetUp(setUp)
		if overrun := setUp - j.length; overrun > 0 {
			s.problemQueue.Correct(&p.stats, strategy, overrun)
		}
	}
	return accepted, nil
}

// merge adds what a round found to its problem's searchState.
func (d *Dispatcher) merge(a *acceptedReport, report wire.Report) {
	if report.Failure != "" && a.failedBefore && a.kind != nil && !a.kind.IsTuner() {
		a.view.problem.search.forgetPlan(a.island, a.strategy)
	}
	if a.late || report.Failure != "" {
		return
	}
	v := a.view
	learnt := v.problem.search
	learnt.addWork(a.strategy, api.Work{Steps: report.Steps, CPUSeconds: report.CPU.Seconds()})
	learnt.addCopies(v, report.Copies)
	if a.kind != nil && (a.kind.IsTuner() || !a.mayBeRevoked) {
		if err := learnt.learn(v, a.island, *a.kind, report.Results); err != nil {
			d.log.Warn("a round's results are lost", "problem", v.part.Ref.String(), "error", err)
		}
	}
	if a.mayBeRevoked {
		return
	}
	if a.distrusted {
		report.Members = slices.DeleteFunc(report.Members, v.unconfirmed)
	}
	for i := range report.Members {
		report.Members[i].Origin.Worker = a.worker
	}
	if a.kind != nil {
		learnt.addToCurve(v, *a.kind, report, a.before)
	}
	learnt.mergeInto(v, a.island, report.Members)
}

// closeRound counts a round as done or failed. It then gives the job another round, or ends it and returns nil.
func (s *state) closeRound(j *runningJob, report wire.Report, now time.Time) (failure string, next *outgoing) {
	p := j.problem
	w := j.worker
	if report.Failure == "" && j.job.Problem == p.ref {
		p.worked = true
		p.stats.Steps += report.Steps
		s.unsaved[p] = true
		if s.tuned[p] {
			s.toEvaluate[p] = true
		}
	}
	switch {
	case j.job.ForSolver():
		failure = s.closeSolverRun(j, report, now)
	case report.Failure != "":
		failure = report.Failure
		s.fail(j, api.Failure{Error: failure})
		s.blameForFailure(j, now)
	default:
		s.succeed(j)
		s.stepsDone += report.Steps
		w.counts.Jobs++
		w.counts.Steps += report.Steps
		w.counts.CPUSeconds += report.CPU.Seconds()
		w.failed = nil
	}
	s.review(p)
	s.wake()
	if !report.Last && failure == "" && s.jobs[j.job.ID] == j {
		next = s.nextRound(j, now)
	}
	if next == nil {
		s.end(j)
	}
	return failure, next
}
