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
	"time"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/bench"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/gamekit/arguments"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/text/plural"
	"github.com/spf13/cobra"
)

type buildsCompareCommand struct {
	parts
	// names are A and B as the user gave them.
	names  [2]string
	solver string
	runs   int
	time   time.Duration
}

func newBuildsCompareCommand(p parts) *cobra.Command {
	c := &buildsCompareCommand{parts: p, runs: defaultRuns}
	command := &cobra.Command{
		Use:   "compare A B [PROBLEM...]",
		Short: "Test whether one version of a solver is better than another",
		Long: `Compare runs two builds (versions of a solver) on the same problems, with the
same seeds. It prints the same report as "evofarm compare". Each run gets an
empty {start} and {parent}. Parameters have their defaults, unless the config
sets them.

With a farm, A and B are names of solvers, or builds from the last 4 pushes.
PROBLEM is the name of a problem. If you name none, all are used. The runs use
all workers, before the farm's other jobs. If the farm is stopped, they run in
this process.

Without a farm, A and B are two folders that each have a game.yaml. They can
also be two solvers of --game. PROBLEM is then a file or a folder, and nothing
is kept.`,
		Example: `  evofarm builds compare annealer 3f9a2c --time 2s
  evofarm builds compare ./new ./old problems --runs 20`,
		Args: needs(2, math.MaxInt, "two builds, solvers or folders, and then the problems, if any"),
		RunE: func(command *cobra.Command, args []string) error {
			c.names = [2]string(args)
			if c.games.Chosen != "" || isPackageFolder(c.names[0]) && isPackageFolder(c.names[1]) {
				return c.compareHere(command.Context(), args[2:])
			}
			return c.farms.withFarm(c.compareOnFarm)(command, args[2:])
		},
	}
	flags := command.Flags()
	flags.Var(arguments.Duration(&c.time), "time", "give each run this `DURATION` of CPU time (default: each solver's own time)")
	flags.Var(arguments.Whole(&c.runs, 1, maxRuns), "runs", "run each build `N` times on each problem")
	flags.StringVar(&c.games.Chosen, "game", "", "the `GAME`'s folder, whose game.yaml has the solvers A and B")
	flags.StringVar(&c.solver, "solver", "", "`NAME` of the solver, if the folders A and B have several")
	c.farms.addFlags(command, "threads", "seed", allowCommands)
	return command
}

func isPackageFolder(name string) bool {
	_, err := os.Stat(filepath.Join(name, plugin.ManifestName))
	return err == nil
}

func (c *buildsCompareCommand) compareOnFarm(ctx context.Context, f reachedFarm, names []string) error {
	all, err := f.Games(ctx)
	if err != nil {
		return err
	}
	status, err := f.Status(ctx)
	if err != nil {
		return err
	}
	problems := slices.DeleteFunc(standings(status.Problems), func(p api.ProblemStatus) bool { return p.Rest == api.Removed })
	if len(names) > 0 {
		problems = problems.pick(c.out, names)
	}
	all = slices.DeleteFunc(all, func(game api.GameStatus) bool {
		isA := func(b api.BuildStatus) bool { return b.Solver == c.names[0] || strings.HasPrefix(b.Build, c.names[0]) }
		return !slices.ContainsFunc(game.Builds, isA) || !slices.ContainsFunc(problems, func(p api.ProblemStatus) bool { return p.Game == game.Name })
	})
	switch {
	case len(all) == 0:
		return usagef("%q is not a solver or build for these problems, and not a folder with a game.yaml; game list shows the builds", c.names[0])
	case len(all) > 1:
		return usagef("%s and %s both have %s; name the problems of one game", all[0].Name, all[1].Name, c.names[0])
	}
	problems = slices.DeleteFunc(problems, func(p api.ProblemStatus) bool { return p.Game != all[0].Name })
	return f.WithWorkers(ctx, f.config.Threads, func(ctx context.Context, threads int) error {
		on := bench.SolverFarm{SolverService: f, Problems: problems, Direction: all[0].Outline().Info().Direction, Threads: threads}
		return c.compare(ctx, on, c.names, f.config.Seed)
	})
}

func (c *buildsCompareCommand) compareHere(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return usagef("name the problem files or folders after A and B")
	}
	builds := c.names
	var pushes []api.Push
	if c.games.Chosen == "" {
		c.games.Chosen = c.names[0] + string(filepath.Separator)
		for _, side := range []int{1, 0} {
			push, err := readPush(ctx, c.out, c.names[side])
			if err != nil {
				return err
			}
			if builds[side], err = c.buildIn(c.names[side], push.Package); err != nil {
				return err
			}
			pushes = append(pushes, push)
		}
		if a, b := pushes[1].Package.Manifest.Name, pushes[0].Package.Manifest.Name; a != b {
			return usagef("A is for the game %s, and B for %s; give two folders of one game", a, b)
		}
	}
	c.games.complete = true
	if err := c.games.openOwn(ctx, ""); err != nil {
		return err
	}
	if c.games.own == nil {
		return usagef("--game: %q is not a folder with a game.yaml", c.games.Chosen)
	}
	options, err := c.settings.loadOptions()
	if err != nil {
		return err
	}
	problems, err := c.files.gatherUploads(ctx, options.Config, paths)
	if err != nil {
		return err
	}
	config := options.Config
	return bench.OnTemporaryFarm(ctx, options, append(pushes, c.games.own.Push), problems, threadsOrCores(config.Threads), func(ctx context.Context, on bench.SolverFarm) error {
		return c.compare(ctx, on, builds, config.Seed)
	})
}

func (c *buildsCompareCommand) buildIn(folder string, p *plugin.Package) (string, error) {
	solvers := slices.DeleteFunc(slices.Clone(p.Manifest.Solvers), func(s plugin.Solver) bool { return c.solver != "" && s.Name != c.solver })
	switch {
	case len(solvers) == 0:
		return "", usagef("%s has no solver %s", folder, c.solver)
	case len(solvers) > 1:
		return "", usagef("%s has %d solvers; choose one with --solver, such as %s", folder, len(solvers), solvers[0].Name)
	}
	return p.Build(solvers[0]), nil
}

func (c *buildsCompareCommand) compare(ctx context.Context, on bench.SolverFarm, builds [2]string, seed uint64) error {
	if builds[0] == builds[1] {
		c.out.log.Warn("A and B are the same build, so any difference is luck")
	}
	comparison := bench.SolverComparison{Farm: on, Pairs: c.runs * len(on.Problems), Seed: cmp.Or(seed, freshSeed())}
	for side, build := range builds {
		comparison.Sides[side] = api.RunRequest{Solver: build, Time: c.time, Untuned: true}
	}
	done := 0
	warner := failureWarner(c.out)
	comparison.Paired = func(pair bench.Pair) {
		done++
		warner(pair.Sides[:])
		c.out.console.printf("%d/%d  %s: A %s, B %s", done, comparison.Pairs, pair.Sides[0].Name, scoreText(pair.Sides[0].Score), scoreText(pair.Sides[1].Score))
	}
	c.mustFinish.Store(true)
	c.out.console.printf("comparing %s (A) with %s (B): %s on each of %s; %s, seed %d",
		c.names[0], c.names[1], plural.Of(c.runs, "run"), plural.Of(len(on.Problems), "problem"), plural.Of(on.Threads, "thread"), comparison.Seed)
	all, err := comparison.Run(ctx)
	result := solverComparisonReport(c.names, comparison, all)
	if result.Lead.Pairs() == 0 {
		return err
	}
	result.Interrupted = interrupted(ctx, err)
	if result.unequalCPU() {
		c.out.log.Warn(fmt.Sprintf("A and B did not use equal CPU time: A had %.3fs, and B %.3fs; one ends early, or is slower to start", result.A.CPUSeconds, result.B.CPUSeconds))
	}
	return errors.Join(report(c.out, result, result.lines()), err)
}

func solverComparisonReport(names [2]string, c bench.SolverComparison, all []bench.Series) comparisonReport {
	runs := (c.Pairs + len(all) - 1) / len(all)
	return reportOfPairs([2]comparedSide{{Config: names[0]}, {Config: names[1]}}, runs, farm.Budget{CPU: c.Sides[0].Time, Threads: c.Farm.Threads, Seed: c.Seed}, all)
}

// failureWarner warns of the first few failed runs. A broken solver fails in the same way each time.
func failureWarner(out *output) func([]bench.Result) {
	left := 3
	return func(results []bench.Result) {
		for _, result := range results {
			if left > 0 && len(result.Warnings) > 0 {
				left--
				out.log.Warn(result.Warnings[0])
			}
		}
	}
}
