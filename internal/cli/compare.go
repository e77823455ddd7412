package cli

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/bench"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/gamekit/arguments"
	"github.com/evofarm/evofarm/internal/input"
	"github.com/evofarm/evofarm/internal/text/plural"
	"github.com/spf13/cobra"
)

const (
	defaultRuns    = 6
	maxRuns        = 10_000
	defaultRunTime = 2 * time.Second
	// defaultsPreset replaces EVOFARM_CONFIG, which must not affect a comparison.
	defaultsPreset = "default"
)

var sideLetters = [2]string{"A", "B"}

type compareCommand struct {
	process    Process
	out        *output
	games      *knownGames
	settings   *settings
	files      *fileReader
	mustFinish *atomic.Bool
}

func newCompareCommand(p parts) *cobra.Command {
	c := &compareCommand{process: p.process, out: p.out, games: p.games, settings: p.settings, files: p.files, mustFinish: p.mustFinish}
	runs := defaultRuns
	command := &cobra.Command{
		Use:   "compare A B PATH...",
		Short: "Test whether one config finds better answers than another",
		Long: `Compare solves each problem several times with config A and with config B. The
runs come in pairs, with the same seed and the same CPU time for A and B. Each
run starts with no answers, on a temporary farm.

It prints A's lead: how much better A scored than B, in percent. A negative lead
means that B scored better. The 95% interval is the range in which the true lead
very probably lies. The last line says whether one config is clearly better.

A and B can each be:
  - a config file
  - a preset, which is a built-in config such as default or evobot
  - the name of a strategy, which means the default config with that strategy

The time, threads and seed come from this command, not from A or B. --set
applies to both. Ctrl-C prints the result of the pairs so far.`,
		Example: `  evofarm compare default farm.yaml examples/lifter/quarry.map
  evofarm compare default beam examples/lifter --time 5s --runs 10 --json`,
		Args: needs(3, math.MaxInt, "two configs, and then problem files or folders"),
		RunE: func(command *cobra.Command, args []string) error {
			return c.compare(command.Context(), [2]string(args[:2]), args[2:], runs)
		},
	}
	flags := command.Flags()
	flags.Var(c.settings.flag("time"), "time", "give each run this `DURATION` of CPU time, counting all its threads (default "+defaultRunTime.String()+")")
	flags.Var(arguments.Whole(&runs, 1, maxRuns), "runs", "solve each problem `N` times with each config")
	flags.Var(c.settings.flag("threads"), "threads", keyFlagHelp["threads"])
	flags.Var(c.settings.flag("seed"), "seed", "make the seeds of all runs from the random seed `N` (default: a new one each time)")
	flags.Var(c.settings.flag("set"), "set", "set a config key for both A and B, as `KEY=VALUE`; may be repeated")
	c.games.addFlag(command)
	c.out.jsonFlag(command)
	return command
}

func (c *compareCommand) compare(ctx context.Context, names [2]string, paths []string, runs int) error {
	comparison, err := c.loadComparison(names)
	if err != nil {
		return err
	}
	files, err := c.files.gatherProblems(ctx, comparison.Sides[0].Config, paths)
	if err != nil {
		return err
	}
	sortByName(files)
	for _, file := range files {
		comparison.Problems = append(comparison.Problems, file.Upload)
	}
	comparison.Runs = runs
	comparison.Paired = c.showPairs(files, runs)

	c.mustFinish.Store(true)
	c.out.console.printf("comparing %s (A) with %s (B): %s of %s of CPU on each of %s, %s in all; %s, seed %d",
		names[0], names[1], plural.Of(runs, "run"), comparison.Budget.CPU, plural.Of(len(files), "problem"),
		comparison.Budget.CPU*time.Duration(2*runs*len(files)), plural.Of(comparison.Budget.Threads, "thread"), comparison.Budget.Seed)
	all, err := comparison.Run(ctx)
	result := newComparisonReport(names, comparison, all)
	if result.Lead.Pairs() == 0 {
		return err
	}
	result.Interrupted = interrupted(ctx, err)
	if result.unequalCPU() {
		c.out.log.Warn("A and B did not use equal CPU time; one stopped early, ran past a short --time, or has a solver that stops by its own clock")
	}
	return errors.Join(report(c.out, result, result.lines()), err)
}

func (c *compareCommand) loadComparison(names [2]string) (comparison bench.Comparison, err error) {
	c.settings.configFile = defaultsPreset
	shared, err := c.settings.loadOptions()
	if err != nil {
		return comparison, err
	}
	config := shared.Config
	if c.settings.hasFlag("steps") {
		return comparison, usagef("--steps is not a fair limit, as a step takes a different time in each strategy; give --time")
	}
	comparison.Budget = farm.Budget{CPU: defaultRunTime, Threads: threadsOrCores(config.Threads), Seed: cmp.Or(config.Seed, freshSeed())}
	if config.IsGiven("time") {
		comparison.Budget.CPU = config.Time
	}
	for side, name := range names {
		comparison.Sides[side] = shared
		if comparison.Sides[side].Config, err = c.loadSide(name); err != nil {
			return comparison, usagef("side %s: %w", sideLetters[side], err)
		}
	}
	if one, other := comparison.Sides[0].Config, comparison.Sides[1].Config; one.Revision() == other.Revision() && one.Known == other.Known && one.KnownColumn == other.KnownColumn {
		c.out.log.Warn("A and B search with the same settings, so any difference is luck")
	}
	return comparison, nil
}

func (c *compareCommand) loadSide(name string) (*configs.Config, error) {
	if name == "" {
		return nil, errors.New("is empty; give a config file, a preset or a strategy")
	}
	sources := configs.Sources{File: name, Environment: c.process.Environment, Flags: c.settings.flags}
	if info, err := os.Stat(name); (err != nil || info.IsDir()) && slices.Contains(c.games.strategies(), name) {
		sources.File = ""
		sources.Flags = append(slices.Clone(c.settings.flags), configs.Setting{Key: "strategy", Value: name})
	}
	return configs.Load(c.games.schema(), sources)
}

// showPairs returns a function that reports each pair on standard error.
func (c *compareCommand) showPairs(files []input.Problem, runs int) func(int, bench.Pair) {
	done := 0
	return func(problem int, pair bench.Pair) {
		done++
		if done <= len(files) {
			c.out.warnOf(files[problem].Source, pair.Sides[0].Warnings)
		}
		var scores [2]string
		for side, result := range pair.Sides {
			scores[side] = scoreText(result.Score)
			if result.Resting && result.Rest != api.OnTarget {
				scores[side] += " (" + result.Rest.Text() + ")"
			}
		}
		c.out.console.printf("%d/%d  %s: A %s, B %s", done, runs*len(files), pair.Sides[0].Name, scores[0], scores[1])
	}
}
