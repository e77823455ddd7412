package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/bench"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/files/atomicfile"
	"github.com/evofarm/evofarm/internal/parameter"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/search/tuner"
	"github.com/evofarm/evofarm/internal/text/plural"
)

const defaultSolverTrials = 200

// solverToTune returns the solver of --game whose parameters are meant, or nil if the weights are.
func (c *tuneCommand) solverToTune(config *configs.Config) (*plugin.Solver, error) {
	if c.games.own == nil {
		return nil, nil
	}
	strategy := config.Tuning("", "").Strategy
	solvers := slices.DeleteFunc(slices.Clone(c.games.own.Push.Package.Manifest.Solvers), func(s plugin.Solver) bool {
		return s.Name != strategy && (strategy != search.Auto || len(s.Parameters) == 0)
	})
	switch {
	case len(solvers) == 0:
		return nil, nil
	case len(solvers) > 1:
		return nil, usagef("%d solvers have parameters; choose one with --strategy, such as %s", len(solvers), solvers[0].Name)
	case len(solvers[0].Parameters) == 0:
		return nil, usagef("the solver %s has no parameters; declare them in game.yaml", strategy)
	}
	return &solvers[0], nil
}

// A solverTuneRun is one run of the tune command, for a solver.
type solverTuneRun struct {
	out    *output
	config *configs.Config
	keys   configs.Solver
	tuning bench.SolverTuning
	// length is 0 if only the count of trials limits the run.
	length time.Duration
	result solverTuneReport
}

type solverTuneReport struct {
	File       string            `json:"file"`
	Solver     string            `json:"solver"`
	Best       map[string]string `json:"best"`
	Parameters []tuner.Finding   `json:"parameters"`
	Trials     int               `json:"trials"`
	Seed       uint64            `json:"seed,string"`
	// Comparison has the best setting as A, and the defaults as B. It is nil if no pair was run.
	Comparison  *comparisonReport `json:"comparison"`
	Interrupted bool              `json:"interrupted"`
}

func (c *tuneCommand) tuneSolver(ctx context.Context, options farm.Options, solver plugin.Solver, paths []string, given tuneFlags) error {
	config, own := options.Config, c.games.own.Push
	game := own.Package.Manifest.Name
	r := &solverTuneRun{
		out: c.out, config: config, keys: configs.Solver{Game: game, Name: solver.Name},
		result: solverTuneReport{File: given.out, Solver: solver.Name, Seed: cmp.Or(config.Seed, freshSeed())},
	}
	r.tuning = bench.SolverTuning{
		Request: api.RunRequest{Solver: solver.Name, Time: given.trialTime, Untuned: true},
		Study:   tuner.NewStudy(own.Package.Build(solver), solver.Parameters, nil),
		Pinned:  parameter.Parse(solver.Parameters, config.GeneralSolver(game, solver.Name).Pinned),
		Trials:  cmp.Or(given.trials, defaultSolverTrials), Seed: r.result.Seed,
	}
	if !r.tuning.Study.CanTune(r.tuning.Pinned) {
		return usagef("the config sets every parameter of %s, so there is nothing to tune", solver.Name)
	}
	budget := "up to " + plural.Of(r.tuning.Trials, "trial")
	if c.settings.hasFlag("time") {
		r.length, r.tuning.Trials, budget = config.Time, cmp.Or(given.trials, math.MaxInt), config.Time.String()
	}
	problems, err := c.files.gatherUploads(ctx, config, paths)
	if err != nil {
		return err
	}
	// Write the file now, so that a bad path fails before the tuning.
	if err := r.save(); err != nil {
		return usageError{err}
	}
	threads := threadsOrCores(config.Threads)
	c.mustFinish.Store(true)
	c.out.console.printf("tuning %s on %s, for %s: trials of %s of CPU, %s, seed %d", solver.Name, plural.Of(len(problems), "problem"), budget,
		cmp.Or(given.trialTime, config.GeneralSolver(game, solver.Name).Time, solver.Time), plural.Of(threads, "thread"), r.result.Seed)
	return bench.OnTemporaryFarm(ctx, options, []api.Push{own}, problems, threads, r.run)
}

func (r *solverTuneRun) run(ctx context.Context, on bench.SolverFarm) error {
	r.tuning.Farm = on
	warn := failureWarner(r.out)
	saved := time.Now()
	answered := false
	r.tuning.Told = func(results []bench.Result) {
		warn(results)
		answered = answered || slices.ContainsFunc(results, func(result bench.Result) bool { return result.Score != nil })
		if time.Since(saved) < saveInterval {
			return
		}
		if saved = time.Now(); r.save() == nil { // The last save reports any error.
			r.out.console.printf("%s: %s", plural.Of(r.result.Trials, "trial"), settingText(r.result.Best))
		}
	}
	err := errors.Join(r.within(ctx, 1-verdictShare, r.tuning.Run), r.save())
	switch {
	case err != nil && !interrupted(ctx, err):
		return err
	case r.result.Trials > 0 && !answered:
		return fmt.Errorf("no trial of %s gave a valid answer; run game check to see why", r.result.Solver)
	case r.result.Trials > 0 && err == nil:
		err = r.within(ctx, verdictShare, r.compareWithDefaults)
	}
	r.result.Interrupted = ctx.Err() != nil
	return errors.Join(report(r.out, r.result, r.lines()), err)
}

// within gives some work its share of the time, if that is limited.
func (r *solverTuneRun) within(ctx context.Context, share float64, work func(context.Context) error) error {
	if r.length == 0 {
		return work(ctx)
	}
	timed, cancel := context.WithTimeout(ctx, time.Duration(share*float64(r.length)))
	defer cancel()
	if err := work(timed); ctx.Err() != nil || timed.Err() == nil {
		return err
	}
	return nil
}

func (r *solverTuneRun) compareWithDefaults(ctx context.Context) error {
	const leastPairs = 2 * bench.MinWins
	pairs := max(leastPairs, int(float64(r.result.Trials)*verdictShare/(1-verdictShare)/2))
	// The comparison must not reuse the seeds of the trials.
	c := bench.SolverComparison{Farm: r.tuning.Farm, Sides: [2]api.RunRequest{r.tuning.Request, r.tuning.Request}, Pairs: pairs, Seed: r.result.Seed + 1}
	c.Sides[0].Parameters = maps.Clone(r.result.Best)
	r.out.console.printf("comparing the best setting with the defaults, in up to %s", plural.Of(pairs, "pair"))
	all, err := c.Run(ctx)
	if result := solverComparisonReport([2]string{r.result.File, "the default setting"}, c, all); result.Lead.Pairs() > 0 {
		r.result.Comparison = &result
	}
	return err
}

// save writes a config that pins the best setting so far.
func (r *solverTuneRun) save() error {
	study := r.tuning.Study
	r.result.Best = study.Best("").With(r.tuning.Pinned).Texts(study.Parameters)
	r.result.Parameters, r.result.Trials = study.Findings(r.tuning.Pinned), study.Trials()
	var pins []configs.Setting
	for name, value := range r.result.Best {
		pins = append(pins, configs.Setting{Key: r.keys.Key(name), Value: value})
	}
	tuned, err := r.config.WithValues(pins)
	if err != nil {
		return err
	}
	heading := fmt.Sprintf("The parameters of %s, tuned in %s.", r.result.Solver, plural.Of(r.result.Trials, "trial"))
	return atomicfile.Write(r.result.File, tuned.SearchFile(heading), 0o644)
}

func (r *solverTuneRun) lines() []string {
	result := r.result
	if result.Trials == 0 {
		return []string{fmt.Sprintf("No batch of %d trials has ended, so %s has the defaults; try a longer --time or a shorter --trial-time.", tuner.BatchSize, result.File)}
	}
	wrote := []string{fmt.Sprintf("Wrote %s after %s: %s", result.File, plural.Of(result.Trials, "trial"), settingText(result.Best))}
	verdict := []string{"There was no time to compare the result with the defaults."}
	if result.Comparison != nil {
		verdict = result.Comparison.lines()
		verdict[len(verdict)-1] = result.Comparison.verdictLine() // The advice of compare is about its own flags.
	}
	return paragraphs(findingTable(result.Parameters), wrote, verdict)
}
