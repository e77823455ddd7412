package dispatch

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/plugin/solver"
	"github.com/evofarm/evofarm/internal/wire"
)

// outputs is what is known of the answers that a solver's run was given, and wrote.
type outputs struct {
	// start identifies the stored answer that it was given, and is 0 for none.
	start uint64
	// answered is set once it has given a valid answer, and sound once a final output had no fault.
	answered, sound bool
	// excused is set once an output was only its start, which has since been revoked.
	excused bool
	// fault is the latest that was found in an output, and finalFault in a final one.
	fault, finalFault outputFault
	// pending counts those that wait for the judge.
	pending int
	// last is the run's report, while that waits for them.
	last *wire.Report
}

// An outputFault is zero if an output has none.
type outputFault struct {
	kind  api.FailureKind
	cause string
}

// note takes the verdicts on one output. Of several answers to a part, the rules count only the last.
func (o *outputs) note(result bests.Result, final bool) {
	var fault outputFault
	if len(result.Verdicts) == 0 && result.Refusal != nil {
		fault = outputFault{api.Invalid, result.Refusal.Error()}
	}
	for i, verdict := range result.Verdicts {
		o.answered = o.answered || verdict.Valid()
		o.excused = o.excused || verdict.Revoked()
		superseded := i+1 < len(result.Verdicts) && result.Verdicts[i+1].Part == verdict.Part
		switch {
		case superseded || verdict.Valid() || verdict.Revoked():
		case verdict.JudgeFailed() && verdict.MayBeBest():
			fault = cmp.Or(fault, outputFault{api.JudgeFailed, verdict.Fault + "; the answer is kept, and will be judged again"})
		default:
			fault = cmp.Or(fault, outputFault{api.Invalid, verdict.Fault})
		}
	}
	o.fault = cmp.Or(fault, o.fault)
	if final {
		o.sound = o.sound || fault == outputFault{}
		o.finalFault = fault
	}
}

// failure tells from a run's end and its outputs what went wrong, if anything did.
// incomplete means that the run may have written a valid answer that o does not know of.
func (o *outputs) failure(ended solver.Report, incomplete bool) (api.FailureKind, string) {
	switch {
	case ended.End == solver.Crashed:
		return api.Crashed, ended.Cause
	case ended.End == solver.Killed:
		return api.TimedOut, ended.Cause
	case ended.End == solver.Silent:
		return api.Invalid, ended.Cause
	case ended.End == solver.Stopped:
	case o.finalFault.kind != "" && !o.sound:
		return o.finalFault.kind, o.finalFault.cause
	case ended.End != solver.Interrupted || o.answered:
	case o.fault.kind == api.JudgeFailed:
		return o.fault.kind, o.fault.cause
	case o.fault.kind != "":
		return api.TimedOut, ended.Cause + "; of what it wrote: " + o.fault.cause
	case !incomplete && !o.excused:
		return api.TimedOut, ended.Cause
	}
	return "", ""
}

// closeSolverRun takes the report of a solver's job, and returns what went wrong if that is known yet.
func (s *state) closeSolverRun(j *runningJob, report wire.Report, now time.Time) (failure string) {
	j.worker.counts.Jobs++
	j.worker.counts.SolverCPUSeconds += report.CPU.Seconds()
	if j.solver == nil || j.problem.solver(j.job.Origin) != j.solver || j.job.Problem != j.problem.ref {
		s.done++ // Its build or its revision is no longer in force.
		return ""
	}
	j.solver.stats.End(now.Sub(j.began) * time.Duration(j.job.Threads))
	if j.outputs.pending == 0 {
		return s.countSolverRun(j, report)
	}
	// The slots come free now, but the solver counts as running until the judge has spoken.
	j.outputs.last = &report
	j.solver.running++
	s.awaitingVerdicts[j.job.ID] = j
	return ""
}

// noteOutput takes the result of an output that was pending.
func (s *state) noteOutput(j *runningJob, result bests.Result, final bool) {
	j.outputs.pending--
	if result.Settled {
		j.outputs.note(result, final)
	}
	if j.outputs.pending > 0 || s.awaitingVerdicts[j.job.ID] != j {
		return
	}
	delete(s.awaitingVerdicts, j.job.ID)
	j.solver.running--
	s.countSolverRun(j, *j.outputs.last)
	s.review(j.problem)
	s.wake()
}

func (s *state) countSolverRun(j *runningJob, report wire.Report) (failure string) {
	v := j.solver
	ended := solver.Report{End: solver.Crashed, Cause: report.Failure} // The run could not begin.
	if report.Solver != nil {
		ended = *report.Solver
	}
	// A run that was taken over may have sent valid answers before that.
	kind, cause := j.outputs.failure(ended, report.Unjudged || j.takenOver)
	if kind == api.TimedOut && j.job.Time < v.build.solver.Time {
		s.log.Warn("a solver was cut short by the end of the run", "problem", j.problem.ref.String(), "solver", v.build.solver.Name,
			"had", j.job.Time, "wants", v.build.solver.Time)
		v.build.needsItsTime = v.build.needsItsTime || !j.outputs.answered
		kind = ""
	}
	if kind != "" {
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

// rememberRun keeps a solver that takes no seed from doing the same again, also after a restart.
func (s *state) rememberRun(j *runningJob, ended solver.Report) {
	b := j.solver.build
	if b.seeded {
		return
	}
	past := records.PastRun{Version: b.version, Start: j.outputs.start}
	if b.timed || ended.End != solver.Finished {
		past.Time = j.job.Time
	}
	p := j.solver.home()
	p.pastRuns = maps.Collect(maps.All(p.pastRuns))
	p.pastRuns[b.solver.Name] = past
	s.unsaved[p] = true
}

// inputNames is a run's input with no contents.
func (j *runningJob) inputNames() solver.Input {
	loaded := j.problem.file.snapshot.Loaded
	return solver.Input{Problem: games.File{Name: loaded.File.Name}, Part: j.job.Problem.Part, AnswerEnding: loaded.Info.AnswerEnding}
}

// commandLine reproduces a solver's run in a shell. It is empty for any other job.
func (j *runningJob) commandLine() string {
	if j.solver == nil {
		return ""
	}
	task := solver.Task{Solver: j.solver.build.solver, Input: j.inputNames(), Seed: j.job.Origin.Seed}
	task.Solver.Time = j.job.Time
	task.Solver.Threads = j.job.Threads
	return task.Line()
}

var errWithdrawn = errors.New("the job is withdrawn")

// solverInput gives a solver's job its problem and its stored answer.
func (d *Dispatcher) solverInput(ctx context.Context, sender string, request wire.SolverInputRequest) (input wire.SolverInput, err error) {
	var j *runningJob
	var snapshot *bests.File
	var startParts []string
	d.with(func(s *state) {
		if w := s.senders[sender]; w != nil {
			j = w.jobs[request.Job]
		}
		if j == nil {
			return
		}
		if j.solver == nil || s.outdated(j) {
			s.end(j)
			return
		}
		snapshot = j.problem.file.snapshot
		input = wire.SolverInput{Input: j.inputNames(), Submission: j.solver.build.wholeFile}
		if j.solver.build.starts {
			for _, p := range j.solver.parts {
				startParts = append(startParts, p.ref.Part)
			}
		}
	})
	if snapshot == nil {
		return input, errWithdrawn
	}
	source := games.Source{File: snapshot.Loaded.File, Part: input.Input.Part, Options: snapshot.Loaded.Options}
	if input.Input.Problem, err = plugin.ProblemFile(snapshot.Game, source); err != nil || len(startParts) == 0 {
		return input, err
	}
	answers, start, err := d.readStart(ctx, snapshot, startParts)
	d.with(func(*state) { j.outputs.start = start })
	input.Input.Start = answers[source.Part]
	if err == nil && input.Submission && len(answers) > 0 {
		input.Input.Start, err = snapshot.Loaded.Join(answers)
	}
	return input, err
}

// readStart reads the latest bests of some parts of a revision.
func (d *Dispatcher) readStart(ctx context.Context, revision *bests.File, names []string) (answers map[string][]byte, start uint64, err error) {
	err = d.bests.Read(revision.Key, func(latest *bests.File) (err error) {
		if latest.Revision() != revision.Revision() {
			return errWithdrawn
		}
		answers = map[string][]byte{}
		var solved []*bests.Part
		for _, name := range names {
			part := latest.Part(name)
			if part.Best() == nil {
				continue
			}
			solved = append(solved, part)
			if answers[name], err = d.store.Answer(ctx, part.Ref, part.Best().Hash); err != nil {
				return err
			}
		}
		start = startOf(solved)
		return nil
	})
	return answers, start, err
}
