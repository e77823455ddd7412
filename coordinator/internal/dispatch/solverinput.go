package dispatch

import (
	"context"
	"errors"
	"maps"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/plugin/solver"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/wire"
)

// inputNames is a run's input with no contents.
func (j *runningJob) inputNames() solver.Input {
	loaded := j.problem.file.snapshot.Loaded
	return solver.Input{Problem: games.File{Name: loaded.File.Name}, Part: j.job.Problem.Part, AnswerEnding: loaded.Info.AnswerEnding}
}

// commandLine reproduces a solver's run in a shell. It is empty for any other job, or if its arguments are not known.
func (j *runningJob) commandLine() string {
	if j.run == nil || j.run.build == nil || j.takenOver && (j.run.build.traits.Parent || len(j.run.build.solver.Parameters) > 0) {
		return ""
	}
	task := solver.Task{Solver: j.run.build.solver, Input: j.inputNames(), Arguments: j.job.Arguments, Seed: j.job.Origin.Seed}
	task.Solver.Time = j.job.Time
	task.Solver.Threads = j.job.Threads
	return task.Line()
}

var errWithdrawn = errors.New("the job is cancelled")

// An inputPlan is what solverInput needs of a run, outside the state.
type inputPlan struct {
	snapshot            *bests.File
	parts               []string
	start, parent, mate search.SolverParent
}

func (j *runningJob) inputPlan() inputPlan {
	r := j.run
	plan := inputPlan{snapshot: j.problem.file.snapshot, parent: r.plan.Parent, mate: r.plan.Mate}
	for _, p := range r.parts {
		plan.parts = append(plan.parts, p.ref.Part)
	}
	// A run that a user has asked for gets only the answer that the user has given.
	if plan.start.OnBest = r.build.starts; r.request != nil {
		plan.start = r.plan.Parent
	}
	return plan
}

// solverInput gives a solver's job its problem and the answers that it starts from.
func (d *Dispatcher) solverInput(ctx context.Context, sender string, request wire.SolverInputRequest) (input wire.SolverInput, err error) {
	var j *runningJob
	var plan inputPlan
	d.with(func(s *state) {
		if w := s.senders[sender]; w != nil {
			j = w.jobs[request.Job]
		}
		switch {
		case j == nil:
		case j.run == nil || j.run.build == nil || s.outdated(j):
			s.end(j)
		case j.takenOver && (j.run.build.traits.Parent || j.solver == nil):
			s.end(j) // Its parents are not known.
		default:
			plan = j.inputPlan()
			input = wire.SolverInput{Input: j.inputNames(), Submission: j.run.build.wholeFile}
		}
	})
	if plan.snapshot == nil {
		return input, errWithdrawn
	}
	loaded := plan.snapshot.Loaded
	source := games.Source{File: loaded.File, Part: input.Input.Part, Options: loaded.Options}
	if input.Input.Problem, err = plugin.ProblemFile(plan.snapshot.Game, source); err != nil {
		return input, err
	}
	var answers map[string][]byte
	if plan.start.OnBest || plan.parent.OnBest {
		var start uint64
		if answers, start, err = d.readStart(ctx, plan.snapshot, plan.parts); err != nil {
			return input, err
		}
		d.with(func(*state) { j.outputs.start = start })
	}
	content := func(of search.SolverParent) (data []byte) {
		if !of.OnBest || err != nil {
			return of.Answer
		}
		own := maps.Clone(answers)
		maps.Copy(own, of.Parts)
		if data = own[source.Part]; input.Submission && len(own) > 0 {
			data, err = loaded.Join(own)
		}
		return data
	}
	input.Input.Start, input.Input.Parent, input.Input.Mate = content(plan.start), content(plan.parent), content(plan.mate)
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
