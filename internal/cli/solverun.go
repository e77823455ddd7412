package cli

import (
	"context"
	"slices"
	"time"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
)

// A solveRun is one search on some of a farm's problems.
type solveRun struct {
	farm   *farm.Farm
	budget farm.Budget
	began  time.Time
	// before has the problems as they were at the start; named has their full names.
	before standings
	named  map[string]bool
}

func newSolveRun(f *farm.Farm, added []api.Added, budget farm.Budget) *solveRun {
	budget.Threads = threadsOrCores(budget.Threads)
	r := &solveRun{farm: f, budget: budget, named: map[string]bool{}}
	for _, file := range added {
		r.before = append(r.before, file.Problem)
		r.named[file.Problem.FullName()] = true
	}
	return r
}

// takesFiles reports whether the farm is given the better files of --out. A run in
// steps must be repeatable, whatever lies there.
func (r *solveRun) takesFiles() bool { return r.budget.Steps == 0 }

// progress is a run at one moment.
type progress struct {
	problems standings
	elapsed  time.Duration
	// steps are those of this run alone.
	steps int64
	// spent is the share of the budget, from 0 to 1.
	spent float64
}

func (r *solveRun) progress(ctx context.Context) (progress, error) {
	status, err := r.farm.Status(ctx)
	now := progress{elapsed: time.Since(r.began), steps: r.farm.StepsDone()}
	now.problems = slices.DeleteFunc(status.Problems, func(problem api.ProblemStatus) bool { return !r.named[problem.FullName()] })
	if r.budget.Steps > 0 {
		now.spent = min(1, float64(now.steps)/float64(r.budget.Steps))
	} else {
		now.spent = min(1, now.elapsed.Seconds()/r.budget.Time.Seconds())
	}
	return now, err
}
