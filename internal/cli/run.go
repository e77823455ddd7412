package cli

import (
	"context"
	"errors"
	"math"
	"os"
	"strings"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/gamekit/arguments"
	"github.com/evofarm/evofarm/internal/input"
	"github.com/spf13/cobra"
)

type runCommand struct {
	out   *output
	files *fileReader

	request    api.RunRequest
	from       string
	parameters []string
}

func newRunCommand(p parts) *cobra.Command {
	c := &runCommand{out: p.out, files: p.files}
	var stage float64
	command := &cobra.Command{
		Use:   "run SOLVER NAME",
		Short: "Run one of your solvers now, on one problem",
		Long: `Run starts a solver once on the named problem, before the farm's other jobs. It
waits, and prints the result. The farm judges and keeps the answer as usual.

With --from, the solver starts from an answer, which it gets as {parent} and
{start}. Give a file, the word best, or the start of a kept answer's hash.

If the farm is stopped, the solver runs in this process. That needs
--allow-commands. Ctrl-C ends the run.`,
		Example: `  evofarm run annealer contest1 --from edited.route
  evofarm run annealer contest1 --from best --time 5m --parameter heat=0.2`,
		Args: needs(2, 2, "a solver's name or build, and a problem's name"),
	}
	command.RunE = p.farms.withFarm(func(ctx context.Context, f reachedFarm, args []string) error {
		c.request.Solver, c.request.Name = args[0], args[1]
		if command.Flags().Changed("stage") {
			c.request.From = &stage
		}
		return c.run(ctx, f)
	})
	flags := command.Flags()
	flags.StringVar(&c.from, "from", "", "the answer to start from: a `FILE`, best, or a hash (default: none)")
	flags.StringVar(&c.request.Part, "part", "", "`NAME` of the part, in a file that has several")
	flags.Var(arguments.Duration(&c.request.Time), "time", "let the solver run for this `DURATION` (default: the solver's own time)")
	flags.Var(arguments.Whole(&c.request.Seed, 1, math.MaxInt32), "seed", "the solver's seed `N` (default: a new one each time)")
	flags.Float64Var(&stage, "stage", 0, "the `NUMBER` for {from}, from 0 to below 1 (default 0.5 with --from, else 0)")
	flags.StringArrayVar(&c.parameters, "parameter", nil, "set a parameter, as `NAME=VALUE`; may be repeated (default: the best so far)")
	p.farms.addFlags(command, allowCommands)
	return command
}

type ranReport struct {
	Farm string `json:"farm"`
	api.Ran
}

func (c *runCommand) run(ctx context.Context, f reachedFarm) error {
	c.request.Parameters = map[string]string{}
	for _, given := range c.parameters {
		name, value, found := strings.Cut(given, "=")
		if !found {
			return usagef("--parameter: write %q as NAME=VALUE", given)
		}
		c.request.Parameters[name] = value
	}
	if err := c.readStart(ctx); err != nil {
		return err
	}
	var ran api.Ran
	if err := f.WithWorkers(ctx, f.config.Threads, func(ctx context.Context, _ int) (err error) {
		ran, err = f.RunSolver(ctx, c.request)
		return err
	}); err != nil {
		return err
	}
	var blocks [][]string
	var failure error
	for _, run := range ran.Runs {
		blocks = append(blocks, runLines(run))
		if run.Outcome != api.Done {
			failure = errors.New("the run did not succeed: " + string(run.Outcome))
		}
	}
	if ran.Better {
		blocks = append(blocks, []string{"This is a new best."})
	}
	return errors.Join(report(c.out, ranReport{f.ID(), ran}, paragraphs(blocks...)), failure)
}

// readStart takes --from for a hash only if no file has that name.
func (c *runCommand) readStart(ctx context.Context) error {
	_, err := os.Stat(c.from)
	if c.from == "" || err != nil && (c.from == api.BestHash || strings.Trim(c.from, "0123456789abcdef") == "") {
		c.request.Hash = c.from
		return nil
	}
	source := input.Source{Path: c.from}
	file, err := c.files.read(ctx, source)
	if err == nil && len(file.Data) == 0 {
		return usagef("--from: %s is empty; to start with no answer, leave out --from", source.Label())
	}
	c.request.Answer = file.Data
	if err != nil {
		return source.Wrap(err)
	}
	return nil
}
