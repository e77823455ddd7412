package dispatch

import (
	"maps"
	"math"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/plugin/solver"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/wire"
)

// A solverRun is the part of a runningJob that only an outside solver has. It lasts until the run's outcome is known.
type solverRun struct {
	// build may no longer be in force. It is nil for a run that was taken over, of a build that is not in force.
	build *solverBuild
	// parts are those that it answers.
	parts []*problem
	plan  search.SolverRun
	// planner is nil unless that has made the plan, and request unless a user has.
	planner *search.SolverPlanner
	request *runRequest
	// version is solverState.version as of its start.
	version string
	// inherits means that it starts from an answer that its build did not find.
	inherits bool
	// recalled means that a user wants it ended.
	recalled bool
	// shown is its entry in the log.
	shown api.Run
}

func (r *solverRun) isOver() bool { return r.shown.Outcome != api.Running }

// takeOutput takes the judge's word on a solver's output. j is nil if its job is no longer known.
func (s *state) takeOutput(j *runningJob, claim wire.Claim, result bests.Result) {
	if result.Settled && !result.Late {
		// Without the job, any parent may be another build's.
		inherits := claim.Origin.Ancestor != "" || claim.Origin.Parent != 0
		if j != nil {
			inherits = j.run.inherits
		}
		s.creditBuild(claim, result.Verdicts, inherits)
		if j == nil || j.run.isOver() {
			s.logLateOutput(claim, result)
		}
	}
	if j != nil {
		s.noteOutput(j, claim, result)
	}
}

// noteOutput takes the result of an output that was pending.
func (s *state) noteOutput(j *runningJob, claim wire.Claim, result bests.Result) {
	j.outputs.pending--
	if result.Settled {
		j.outputs.note(result, claim.Output.Final)
	}
	if result.Settled && !result.Late {
		j.outputs.keep(claim, result, len(j.run.parts), j.problem.part.Info.Direction)
	}
	if j.outputs.pending > 0 || s.awaitingVerdicts[j.job.ID] != j {
		return
	}
	delete(s.awaitingVerdicts, j.job.ID)
	if j.solver != nil {
		j.solver.running--
	}
	s.countSolverRun(j, *j.outputs.last)
	s.review(j.problem)
	s.wake()
}

// closeSolverRun takes the report of a solver's job, and returns what went wrong if that is known yet.
func (s *state) closeSolverRun(j *runningJob, report wire.Report, now time.Time) (failure string) {
	j.worker.counts.Jobs++
	j.worker.counts.SolverCPUSeconds += report.CPU.Seconds()
	j.run.shown.CPUSeconds = report.CPU.Seconds()
	j.run.shown.Seconds = now.Sub(j.began).Seconds()
	if j.solver != nil {
		j.solver.stats.End(now.Sub(j.began) * time.Duration(j.job.Threads))
	}
	if j.outputs.pending == 0 {
		return s.countSolverRun(j, report)
	}
	// The slots come free now, but the solver counts as running until the judge has spoken.
	j.outputs.last = &report
	if j.solver != nil {
		j.solver.running++
	}
	s.awaitingVerdicts[j.job.ID] = j
	return ""
}

func (s *state) countSolverRun(j *runningJob, report wire.Report) (failure string) {
	ended := solver.Report{End: solver.Crashed, Cause: report.Failure} // The run could not begin.
	if report.Solver != nil {
		ended = *report.Solver
	}
	j.run.shown.Stderr = ended.Stderr
	// A run that was taken over may have sent valid answers before that.
	kind, cause := j.outputs.failure(ended, report.Unjudged || j.takenOver)
	invalid := kind == api.Invalid || kind == api.JudgeFailed && j.outputs.finalFault.crashesJudge
	if invalid && j.outputs.state.final && j.run.planner != nil && j.run.plan.To < 1 {
		kind = "" // A cooling may pass through invalid states.
	}
	v := j.solver
	// Otherwise a user asked for it, or its build or its revision is no longer in force.
	scheduled := v != nil && j.problem.solver(j.job.Origin) == v && j.job.Problem == j.problem.ref
	if scheduled && kind == api.TimedOut && j.job.Time < v.time() {
		s.log.Warn("a solver was stopped early, because the search ended", "problem", j.problem.ref.String(), "solver", v.build.solver.Name,
			"had", j.job.Time, "wants", v.time())
		v.build.needsItsTime = v.build.needsItsTime || !j.outputs.answered
		s.finishRun(j, api.Stopped, cause)
		kind = ""
	}
	switch {
	case kind != "":
		s.finishRun(j, api.RunOutcome(kind), cause)
	case ended.End == solver.Stopped:
		s.finishRun(j, api.Stopped, "")
	default:
		s.finishRun(j, api.Done, "")
	}
	switch {
	case !scheduled:
		s.done++
		return ""
	case kind != "":
		s.fail(j, api.Failure{Kind: kind, Error: cause, Stderr: ended.Stderr, Reproduce: ended.Reproduce})
		return cause
	}
	s.succeed(j)
	if ended.End != solver.Stopped {
		v.succeedOn(j.worker.id)
		s.rememberRun(j, ended)
	}
	return ""
}

// finishRun gives a run's outcome to the log, the table of builds, and whoever planned the run. Only its first call for a run counts.
func (s *state) finishRun(j *runningJob, outcome api.RunOutcome, cause string) {
	r := j.run
	if r == nil || r.isOver() {
		return
	}
	r.shown = j.shownRun(time.Now())
	r.shown.Outcome, r.shown.Error = outcome, cause
	s.runLog.add(r.shown)
	lost := outcome == api.Stopped || outcome == api.RunOutcome(api.Lost)
	if !lost || j.outputs.answered {
		s.countForBuild(j)
	}
	if r.request != nil {
		r.request.finish(j)
	}
	if r.planner == nil {
		return
	}
	direction := j.problem.part.Info.Direction
	result := search.SolverResult{
		Lost: lost, Failed: outcome != api.Done, Origin: j.job.Origin, Judging: j.outputs.judging,
		Merit: meritOf(j.outputs.state.score, direction), Peak: meritOf(j.outputs.peak.score, direction),
		CPU: time.Duration(r.shown.CPUSeconds*float64(time.Second)) / time.Duration(j.job.Threads),
	}
	if j.began.Before(j.problem.file.revoked) {
		result.Lost, result.Failed, result.Merit = false, true, math.Inf(-1)
	} else if !result.Failed || j.outputs.state.score != nil {
		result.State = j.outputs.state.data
	}
	r.planner.Learn(r.plan, result, r.build.traits)
	s.unsaved[j.problem] = true
	if r.plan.Purpose == search.Trial {
		s.unsavedStudies[r.build.studyKey()] = true
	}
}

// meritOf is higher for a better score, and minus infinity for none.
func meritOf(score *int64, direction games.Direction) float64 {
	switch {
	case score == nil:
		return math.Inf(-1)
	case direction == games.Minimise:
		return -float64(*score)
	}
	return float64(*score)
}

// rememberRun keeps a solver that takes no seed from doing the same again, also after a restart.
func (s *state) rememberRun(j *runningJob, ended solver.Report) {
	v := j.solver
	if j.run.version == "" {
		return
	}
	past := records.PastRun{Version: j.run.version, Start: j.outputs.start}
	if v.build.timed || ended.End != solver.Finished {
		past.Time = j.job.Time
	}
	p := v.home()
	p.bySolvers.Runs = maps.Collect(maps.All(p.bySolvers.Runs))
	p.bySolvers.Runs[v.build.solver.Name] = past
	s.unsaved[p] = true
}
