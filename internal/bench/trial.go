// Package bench measures the search. It runs one problem file at a time, each
// on a farm of its own, and sums up the scores. It prints nothing.
//
//	trial.go, continuation.go     one search: from scratch, or from a position
//	bench.go                      a trial beside the known score
//	compare.go, estimate.go       paired trials of two configs, and their statistics
//	tune.go, tunedweight.go       evolving weights
//	solverfarm.go                 runs of an outside solver, on any farm
//	solvercompare.go, solvertune.go  paired runs of two builds, and tuning parameters
//	localsearch.go                the searches of tune, which are too short for a farm
//	scores.go                     exact ratios and leads
package bench

import (
	"context"
	"errors"
	"runtime"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/process/cputime"
)

// A Trial is one search from scratch on one problem file.
type Trial struct {
	// The config's data folder and addresses are not used.
	Options farm.Options
	Problem api.Upload
	Budget  farm.Budget
	// Keep, unless it is nil, is the last chance to read the farm's answer. It
	// is called after an interrupt too, with a context that goes on.
	Keep func(context.Context, *farm.Farm, api.ProblemStatus) error
}

// A Result is how a trial ended.
type Result struct {
	api.ProblemStatus
	Direction games.Direction
	Warnings  []string
	// CPU is that of the whole process and its children, so it includes judging, coordination, modules and solvers.
	CPU time.Duration
	// UntilBest is the time from the start of the search until the best was judged.
	UntilBest time.Duration
	// Interrupted means that the context ended before the budget did.
	Interrupted bool
}

// Run searches on a temporary farm, and removes it. Trials measure the whole
// process, so only one should run at a time.
func (t Trial) Run(ctx context.Context) (result Result, err error) {
	// Read the known scores once, so that an edit of their file cannot change the trial.
	if t.Options.Known, err = t.Options.ReadKnown(); err != nil {
		return result, err
	}
	options, remove, err := t.Options.Temporary("trial")
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, remove()) }()
	f, err := farm.Open(ctx, options)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	return t.search(ctx, f)
}

func (t Trial) search(ctx context.Context, f *farm.Farm) (Result, error) {
	if own := t.Options.Own; own != nil {
		if _, err := f.Push(ctx, own.Push); err != nil {
			return Result{}, err
		}
	}
	added, err := f.Add(ctx, t.Problem)
	if err != nil {
		return Result{}, err
	}
	game, err := t.Options.AllGames().Game(added.Problem.Game)
	if err != nil {
		return Result{}, err
	}

	runtime.GC() // Collect the last trial's garbage before the clock starts.
	began := time.Now()
	cpuBefore := cputime.Process()
	if err := f.Solve(ctx, []api.ProblemStatus{added.Problem}, t.Budget); err != nil {
		return Result{}, err
	}
	result := Result{Direction: game.Info().Direction, Warnings: added.Warnings, CPU: cputime.Process() - cpuBefore, Interrupted: ctx.Err() != nil}

	ctx = context.WithoutCancel(ctx)
	status, err := f.Status(ctx)
	if err != nil {
		return Result{}, err
	}
	result.ProblemStatus = status.Problems[0]
	if !result.Improved.IsZero() {
		result.UntilBest = result.Improved.Sub(began)
	}
	if t.Keep != nil {
		err = t.Keep(ctx, f, result.ProblemStatus)
	}
	return result, err
}
