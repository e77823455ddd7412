package cli

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"sync/atomic"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/bench"
	"github.com/evofarm/evofarm/internal/export"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/gamekit/arguments"
	"github.com/evofarm/evofarm/internal/text/plural"
	"github.com/spf13/cobra"
)

type benchCommand struct {
	out        *output
	games      *knownGames
	settings   *settings
	files      *fileReader
	mustFinish *atomic.Bool
	// cpu is the value of --cpu, or zero.
	cpu time.Duration
}

func newBenchCommand(p parts) *cobra.Command {
	c := &benchCommand{out: p.out, games: p.games, settings: p.settings, files: p.files, mustFinish: p.mustFinish}
	command := &cobra.Command{
		Use:   "bench PATH...",
		Short: "Measure the search's score and speed on each problem",
		Long: `Bench solves one problem file at a time. Each starts with no answers, on a
temporary farm, so your own farm does not change. The table has these columns:

  SCORE        the best score that the search found
  KNOWN        the best known score, from the file in --known
  RATIO        the score relative to the known one; above 1 is better
  STEPS/CPU-S  steps in one second of CPU time; a step is one move or one change
  BEST AT      how long it took to find the best answer
  FOUND BY     the strategy that found it, and the one that it started from

The known scores do not change the search, unless the config has
"target: known". Then a problem stops at its known score. Ctrl-C prints the
results so far.`,
		Example: `  evofarm bench examples/lifter --time 2s
  evofarm bench examples/lifter --cpu 2s
  evofarm bench maps --known best-known.tsv --threads 2 --out routes --json`,
		Args: needs(1, math.MaxInt, "problem files or folders"),
		RunE: func(command *cobra.Command, paths []string) error { return c.bench(command.Context(), paths) },
	}
	c.settings.addFlags(command, "known", "time", "steps", "threads", "seed", "strategy", "out")
	command.Flag("time").Usage = "search for this `DURATION` on each problem file (default 10s)"
	command.Flag("steps").Usage = "search for `N` steps on each problem file; with one thread, the result is the same each time"
	command.Flag("out").Usage = "write the answers to this `DIR` (default: they are not kept)"
	command.Flags().Var(arguments.Duration(&c.cpu), "cpu", "use this `DURATION` of CPU time on each problem file, counting all threads and child processes")
	c.games.addFlag(command)
	c.out.jsonFlag(command)
	return command
}

type benchReport struct {
	Problems    []benchedProblem `json:"problems"`
	Summary     bench.Summary    `json:"summary"`
	Threads     int              `json:"threads"`
	Interrupted bool             `json:"interrupted"`
}

type benchedProblem struct {
	Name              string       `json:"name"`
	Game              string       `json:"game"`
	Score             *json.Number `json:"score"`
	Outcome           string       `json:"outcome,omitempty"`
	Known             *json.Number `json:"known"`
	Ratio             *float64     `json:"ratio"`
	Matched           bool         `json:"matched"`
	Steps             int64        `json:"steps"`
	CPUSeconds        float64      `json:"cpu_seconds"`
	StepsPerCPUSecond int64        `json:"steps_per_cpu_second"`
	Strategy          string       `json:"strategy,omitempty"`
	Ancestor          string       `json:"ancestor,omitempty"`
	SecondsToBest     *float64     `json:"seconds_to_best"`
	Rest              api.Rest     `json:"rest,omitempty"`
	Interrupted       bool         `json:"interrupted,omitempty"`
}

func benchedProblemOf(mark bench.Mark) benchedProblem {
	problem := benchedProblem{
		Name: mark.Name, Game: mark.Game, Score: mark.Score, Outcome: mark.Outcome,
		Known: mark.Record, Ratio: mark.Ratio, Matched: mark.Matched,
		Steps: mark.Steps, CPUSeconds: seconds(mark.CPU), StepsPerCPUSecond: mark.StepsPerCPUSecond(),
		Strategy: mark.Origin.Strategy, Ancestor: mark.Origin.Ancestor, Rest: mark.Rest, Interrupted: mark.Interrupted,
	}
	if mark.Score != nil {
		problem.SecondsToBest = new(seconds(mark.UntilBest))
	}
	return problem
}

func (c *benchCommand) bench(ctx context.Context, paths []string) error {
	options, err := c.settings.loadOptions()
	if err != nil {
		return err
	}
	budget, err := c.budget(options.Config)
	if err != nil {
		return err
	}
	records, err := options.ReadKnown()
	if err != nil {
		return err
	}
	files, err := c.files.gatherProblems(ctx, options.Config, paths)
	if err != nil {
		return err
	}
	sortByName(files)
	t := bench.Trial{Options: options, Budget: budget}
	// Only the flag counts: the key out in a config file names the folder of the user's real farm.
	if c.settings.hasFlag("out") {
		if t.Keep, err = c.keepIn(options.Config.Out); err != nil {
			return err
		}
	}

	c.mustFinish.Store(true)
	c.out.console.printf("benchmarking %s, each for %s on %s",
		plural.Of(len(files), "problem"), budgetText(t.Budget), plural.Of(t.Budget.Threads, "thread"))
	table := newBenchTable(c.games.All, files, records, c.games.strategies())
	result := benchReport{Problems: []benchedProblem{}, Threads: t.Budget.Threads}
	var marks []bench.Mark
	c.out.printNow(table.header())
	for _, file := range files {
		t.Problem = file.Upload
		mark, err := t.Bench(ctx, records)
		if err != nil && !interrupted(ctx, err) {
			c.out.fail(file.Wrap(err))
		}
		if err == nil {
			c.out.warnOf(file.Source, mark.Warnings)
			marks = append(marks, mark)
			result.Problems = append(result.Problems, benchedProblemOf(mark))
			c.out.printNow(table.row(benchedProblemOf(mark)))
		}
		result.Interrupted = ctx.Err() != nil
		if result.Interrupted {
			break
		}
	}
	result.Summary = bench.Summarise(marks)
	if !table.hasKnown {
		warnOfUnmatchedKnown(c.out, options.Config.Known)
	}
	return errors.Join(report(c.out, result, []string{summaryLine(result.Summary)}), ctx.Err())
}

// budget lets --cpu replace the time and steps of a config. A --time beside it is a second limit.
func (c *benchCommand) budget(config *configs.Config) (farm.Budget, error) {
	budget := farm.BudgetOf(config)
	budget.Threads = threadsOrCores(budget.Threads)
	if c.cpu == 0 {
		return budget, nil
	}
	if c.settings.hasFlag("steps") && config.Steps > 0 {
		return budget, usagef("give either --cpu or --steps, not both")
	}
	budget.CPU = c.cpu
	budget.Steps = 0
	if !c.settings.hasFlag("time") {
		budget.Time = 0
	}
	return budget, nil
}

// warnOfUnmatchedKnown is for a command none of whose problems has a known score.
func warnOfUnmatchedKnown(out *output, path string) {
	if path != "" {
		out.log.Warn(path + " has no score for any of these problems; check the names in it")
	}
}

// keepIn returns a function that saves a trial's answer, unless the folder has a better one.
func (c *benchCommand) keepIn(out string) (func(context.Context, *farm.Farm, api.ProblemStatus) error, error) {
	folder, err := export.Open(out, c.games.All, "--out")
	return func(ctx context.Context, f *farm.Farm, problem api.ProblemStatus) error {
		results, err := folder.Save(ctx, f, []api.ProblemStatus{problem}, c.out.log)
		for _, pulled := range results {
			err = errors.Join(err, pulled.Err)
		}
		if err != nil {
			c.out.fail(err) // The measurement is still valid.
		}
		return nil
	}, err
}
