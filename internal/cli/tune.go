package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/evofarm/evofarm/internal/bench"
	"github.com/evofarm/evofarm/internal/gamekit/arguments"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/search/tuner"
	"github.com/spf13/cobra"
)

const (
	defaultTuneTime = 2 * time.Minute
	// verdictShare of the time goes to the comparison.
	verdictShare = 0.25
	// wantedTrials is about how many trials a dozen weights need.
	wantedTrials = 4000
	minTrialTime = 5 * time.Millisecond
	maxTrialTime = 2 * time.Second
)

type tuneFlags struct {
	out       string
	replace   bool
	trialTime time.Duration
	trials    int
}

type tuneCommand struct {
	out        *output
	games      *knownGames
	settings   *settings
	files      *fileReader
	mustFinish *atomic.Bool
}

func newTuneCommand(p parts) *cobra.Command {
	c := &tuneCommand{out: p.out, games: p.games, settings: p.settings, files: p.files, mustFinish: p.mustFinish}
	var given tuneFlags
	command := &cobra.Command{
		Use:   "tune PATH...",
		Short: "Find good weights or solver parameters, and write a config",
		Long: `Tune looks for better settings by making many short searches, called trials. It
starts from --config, and writes the result as a config file.

Normally it tunes the weights that guide the chosen strategy: those under
replicate, moves and guide in the config. In the last quarter of the time, it
compares the result with the start, as "evofarm compare" does. Ctrl-C stops
early, and still writes the best weights so far.

If --game has a solver with parameters, tune sets those instead. It looks for
the values that work best on all the problems together. It makes 200 trials,
unless you give --trials or --time. A trial has the solver's own time, unless
you give --trial-time.

To tune the parameters of a bot, give its problem file to "evofarm solve".`,
		Example: `  evofarm tune examples/lifter --config evobot --time 1m
  evofarm tune examples/lifter --strategy beam --trial-time 200ms --out beam.yaml
  evofarm tune problems --game . --trials 400 --trial-time 2s`,
		Args: needs(1, math.MaxInt, "problem files or folders"),
		RunE: func(command *cobra.Command, paths []string) error { return c.tune(command.Context(), paths, given) },
	}
	flags := command.Flags()
	flags.Var(c.settings.flag("time"), "time", "tune for this `DURATION` in total, including the final comparison (default 2m)")
	flags.Var(arguments.Duration(&given.trialTime), "trial-time", "give each trial this `DURATION` of CPU time (default: short enough for about 4000 trials)")
	flags.Var(arguments.Whole(&given.trials, tuner.BatchSize, math.MaxInt32), "trials", "for a solver, make at most `N` trials before the comparison (default 200)")
	flags.StringVar(&given.out, "out", "tuned.yaml", "write the config to this `FILE`")
	flags.BoolVar(&given.replace, "replace", false, "replace the file in --out if it exists")
	c.settings.addFlags(command, "threads", "seed", "strategy")
	c.games.addFlag(command)
	c.out.jsonFlag(command)
	return command
}

func (f tuneFlags) check() error {
	switch info, err := os.Stat(f.out); {
	case err == nil && info.IsDir():
		return usagef("--out: %s is a folder; name the config file to write", f.out)
	case !slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(f.out))):
		return usagef("--out: %q is written as YAML, so end its name with .yaml", f.out)
	case err == nil && !f.replace:
		return usagef("--out: %s exists; give another name, or --replace", f.out)
	}
	if info, err := os.Stat(filepath.Dir(f.out)); err != nil || !info.IsDir() {
		return usagef("--out: there is no folder %s", filepath.Dir(f.out))
	}
	return nil
}

func (c *tuneCommand) tune(ctx context.Context, paths []string, given tuneFlags) error {
	if err := given.check(); err != nil {
		return err
	}
	options, err := c.settings.loadOptions()
	if err != nil {
		return err
	}
	config := options.Config
	if c.settings.hasFlag("steps") {
		return usagef("--steps is not a fair limit, as the weights change how long a step takes; give --time")
	}
	switch solver, err := c.solverToTune(config); {
	case err != nil:
		return err
	case solver != nil:
		return c.tuneSolver(ctx, options, *solver, paths, given)
	case given.trials > 0:
		return usagef("--trials is for a solver with parameters; for weights, give --time")
	}
	r := &tuneRun{
		out: c.out, options: options, length: defaultTuneTime,
		start:   cmp.Or(c.settings.configName(), defaultsPreset),
		threads: threadsOrCores(config.Threads),
		result:  tuneReport{File: given.out, Seed: cmp.Or(config.Seed, freshSeed())},
	}
	// The key time in a config file is a search's budget, so only the flag counts.
	if c.settings.hasFlag("time") {
		r.length = config.Time
	}
	fitted := time.Duration((1 - verdictShare) * float64(r.length) / wantedTrials * float64(r.threads))
	r.trialTime = cmp.Or(given.trialTime, min(max(fitted, minTrialTime), maxTrialTime).Round(time.Millisecond))
	err = c.loadProblems(ctx, r, paths)
	if errors.Is(err, bench.ErrNoWeights) {
		return usagef("%w with the strategy %s; to tune a bot's parameters, give its problem to solve", err, config.Tuning("", "").Strategy)
	}
	if err != nil {
		return err
	}
	c.mustFinish.Store(true)
	return r.run(ctx)
}

func (c *tuneCommand) loadProblems(ctx context.Context, r *tuneRun, paths []string) error {
	files, err := c.files.gatherProblems(ctx, r.options.Config, paths)
	if err != nil {
		return err
	}
	sortByName(files)
	loaded := make([]*problemfile.Loaded, len(files))
	for i, file := range files {
		if loaded[i], err = c.games.Load(ctx, r.options.Config, file.File, file.Game); err != nil {
			return err
		}
		c.out.warnOf(file.Source, loaded[i].Warnings)
		r.problems = append(r.problems, file.Upload)
	}
	if r.options.Known, err = r.options.ReadKnown(); err != nil {
		return fmt.Errorf("for the comparison: %w", err)
	}
	r.tuning, err = bench.NewTuning(r.options.Config, loaded)
	return err
}
