package cli

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"slices"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/bench"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/gamekit/arguments"
	"github.com/evofarm/evofarm/internal/text/plural"
	"github.com/spf13/cobra"
)

const (
	defaultRuns    = 6
	mostRuns       = 10_000
	defaultRunTime = 2 * time.Second
	// defaultsPreset stands in for EVOFARM_CONFIG, which has no say in a comparison.
	defaultsPreset = "default"
)

var sideLetters = [2]string{"A", "B"}

func (a *app) compareCommand() *cobra.Command {
	runs := defaultRuns
	command := &cobra.Command{
		Use:   "compare A B PATH...",
		Short: "Tell whether one config searches better than another",
		Long: `Compare solves each problem several times with each of two configs, from
scratch on temporary farms, with equal CPU time and paired seeds. It prints A's
mean lead over B with a 95% confidence interval, and a verdict.

A and B are config files, presets such as default and evobot, or the name of a
strategy, which means the defaults with that strategy. The budget, threads and
seed are this command's, whatever they say. --set applies to both.

Ctrl-C prints the result of the pairs so far.`,
		Example: `  evofarm compare default apart examples/lifter
  evofarm compare mine.yaml beam maps --time 5s --runs 10 --json`,
		Args: needs(3, math.MaxInt, "two configs, and then problem files or folders"),
		RunE: func(command *cobra.Command, args []string) error {
			return a.compare(command.Context(), [2]string(args[:2]), args[2:], runs)
		},
	}
	flags := command.Flags()
	flags.Var(settingFlag{"time", &a.settings}, "time", "CPU time of each run, over all its threads, as a `DURATION` (default "+defaultRunTime.String()+")")
	flags.Var(arguments.Whole(&runs, 1, mostRuns), "runs", "solve each problem `N` times with each config")
	flags.Var(settingFlag{"threads", &a.settings}, "threads", keyFlagHelp["threads"])
	flags.Var(settingFlag{"seed", &a.settings}, "seed", "random seed `N`, from which those of the runs follow (default: a fresh one)")
	flags.Var(settingFlag{"set", &a.settings}, "set", "override a config key on both sides, as `KEY=VALUE`; may be repeated")
	a.gameFlag(command)
	a.jsonFlag(command)
	return command
}

func (a *app) compare(ctx context.Context, names [2]string, paths []string, runs int) error {
	c, err := a.loadComparison(names)
	if err != nil {
		return err
	}
	files, err := a.gatherProblems(ctx, c.Sides[0].Config, paths)
	if err != nil {
		return err
	}
	inNaturalOrder(files)
	for _, file := range files {
		c.Problems = append(c.Problems, file.Upload)
	}
	c.Runs, c.Paired = runs, a.showPairs(files, runs)

	a.finishing.Store(true)
	a.console.printf("comparing %s (A) with %s (B): %s of %s of CPU on each of %s, %s in all; %s, seed %d",
		names[0], names[1], plural.Of(runs, "run"), c.Budget.CPU, plural.Of(len(files), "problem"),
		c.Budget.CPU*time.Duration(2*runs*len(files)), plural.Of(c.Budget.Threads, "thread"), c.Budget.Seed)
	all, err := c.Run(ctx)
	result := newComparisonReport(names, c, all)
	if result.Lead.Pairs() == 0 {
		return err
	}
	result.Interrupted = interrupted(ctx, err)
	if result.unequalCPU() {
		a.log.Warn("the sides did not use equal CPU time; one rested early, or overran a short --time")
	}
	return errors.Join(report(a, result, result.lines()), err)
}

func (a *app) loadComparison(names [2]string) (c bench.Comparison, err error) {
	a.configFile = defaultsPreset
	shared, err := a.loadOptions()
	if err != nil {
		return c, err
	}
	config := shared.Config
	if a.hasFlag("steps") {
		return c, usagef("steps cost each strategy a different time, so they compare nothing; give --time")
	}
	c.Budget = farm.Budget{CPU: defaultRunTime, Threads: threadsOrCores(config.Threads), Seed: cmp.Or(config.Seed, freshSeed())}
	if config.IsGiven("time") {
		c.Budget.CPU = config.Time
	}
	for side, name := range names {
		c.Sides[side] = shared
		if c.Sides[side].Config, err = a.loadSide(name); err != nil {
			return c, usagef("side %s: %w", sideLetters[side], err)
		}
	}
	if one, other := c.Sides[0].Config, c.Sides[1].Config; one.Revision() == other.Revision() && one.Known == other.Known && one.KnownColumn == other.KnownColumn {
		a.log.Warn("A and B search with the same settings, so any difference is luck")
	}
	return c, nil
}

func (a *app) loadSide(name string) (*configs.Config, error) {
	if name == "" {
		return nil, errors.New("is empty; give a config file, a preset or a strategy")
	}
	sources := configs.Sources{File: name, Environment: a.Environment, Flags: a.settings}
	if info, err := os.Stat(name); (err != nil || info.IsDir()) && slices.Contains(a.strategies(), name) {
		sources.File = ""
		sources.Flags = append(slices.Clone(a.settings), configs.Setting{Key: "strategy", Value: name})
	}
	return configs.Load(configs.Schema{Games: a.games.Infos(), Strategies: a.strategies()}, sources)
}

// showPairs returns what reports each pair on standard error.
func (a *app) showPairs(files []problemFile, runs int) func(int, bench.Pair) {
	done := 0
	return func(problem int, pair bench.Pair) {
		done++
		if done <= len(files) {
			a.warnOf(files[problem].input, pair.Sides[0].Warnings)
		}
		var scores [2]string
		for side, result := range pair.Sides {
			scores[side] = scoreText(result.Score)
			if result.Resting && result.Rest != api.OnTarget {
				scores[side] += " (" + string(result.Rest) + ")"
			}
		}
		a.console.printf("%d/%d  %s: A %s, B %s", done, runs*len(files), pair.Sides[0].Name, scores[0], scores[1])
	}
}
