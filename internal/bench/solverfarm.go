package bench

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/web"
)

// A SolverFarm makes solvers' runs on some problems of one game, so many at once.
type SolverFarm struct {
	web.SolverService
	Problems  []api.ProblemStatus
	Direction games.Direction
	Threads   int
}

// OnTemporaryFarm calls use with a farm in this process that has some problems, and the solvers of some
// packages of their game. The last package's rules count. The options' host must allow commands.
func OnTemporaryFarm(ctx context.Context, options farm.Options, pushes []api.Push, problems []api.Upload, threads int, use func(context.Context, SolverFarm) error) (err error) {
	options.Own = nil // The commands of all the packages may run.
	options, remove, err := options.Temporary("solvers")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, remove()) }()
	f, err := farm.Open(ctx, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	on := SolverFarm{SolverService: f, Threads: threads}
	for _, push := range pushes {
		pushed, err := f.Push(ctx, push)
		if err != nil {
			return err
		}
		on.Direction = pushed.Game.Outline().Info().Direction
	}
	for _, problem := range problems {
		added, err := f.Add(ctx, problem)
		if err != nil {
			return err
		}
		on.Problems = append(on.Problems, added.Problem)
	}
	return f.WithWorker(ctx, threads, func(ctx context.Context) error { return use(ctx, on) })
}

// run makes a request for one problem, again if its worker is lost. A failure of the solver is a warning.
func (f SolverFarm) run(ctx context.Context, request api.RunRequest, problem int) (Result, error) {
	const tries = 3
	request.Name = f.Problems[problem].FullName()
	request.TimeIsCPU = true
	for try := 1; ; try++ {
		ran, err := f.RunSolver(ctx, request)
		if err = errors.Join(err, ctx.Err()); err != nil {
			return Result{}, err
		}
		result := Result{Direction: f.Direction}
		result.Name, result.Game, result.Score = f.Problems[problem].Name, f.Problems[problem].Game, ran.Score
		for _, run := range ran.Runs {
			result.CPU += time.Duration(run.CPUSeconds * float64(time.Second))
			switch run.Outcome {
			case api.Done:
			case api.Stopped, api.RunOutcome(api.Lost):
				err = fmt.Errorf("%s's run on %s was %s, %d times", run.Solver, run.Problem, run.Outcome, try)
			default:
				result.Warnings = append(result.Warnings, failureText(run))
			}
		}
		if err == nil || try == tries {
			return result, err
		}
	}
}

func failureText(run api.Run) string {
	text := fmt.Sprintf("%s %s on %s, with the seed %d: %s: %s", run.Solver, run.Build, run.Problem, run.Seed, run.Outcome, run.Error)
	if run.Stderr != "" {
		text += "; its standard error ends: " + run.Stderr[strings.LastIndexByte(run.Stderr, '\n')+1:]
	}
	return text
}

// solverSeed is within the range that solvers are promised.
func solverSeed(random *rand.Rand) uint64 { return 1 + random.Uint64N(math.MaxInt32) }
