package cli

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"sync/atomic"
	"time"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/export"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/text/plural"
	"github.com/spf13/cobra"
)

type solveCommand struct {
	process    Process
	out        *output
	games      *knownGames
	settings   *settings
	files      *fileReader
	mustFinish *atomic.Bool
}

func newSolveCommand(p parts) *cobra.Command {
	c := &solveCommand{process: p.process, out: p.out, games: p.games, settings: p.settings, files: p.files, mustFinish: p.mustFinish}
	command := &cobra.Command{
		Use:   "solve PATH...",
		Short: "Search for answers on this machine, and write them to a folder",
		Long: `Solve searches for the best answers to the problems in the given files and
folders. It writes the answers to --out, and prints their scores.

--time is for all problems together. Ctrl-C stops early, and still writes the
answers.

The search is saved in --data, so a second run goes on from the first. It also
goes on from better answers in --out, unless you give --steps. Solve never
replaces a file with a worse answer, unless the problem or its rules have
changed, or the answer was revoked.

--game DIR uses your own rules and solvers from that folder, and runs their
commands. If the rules have changed, the judge scores the kept answers again.`,
		Example: `  evofarm solve examples/lifter
  evofarm solve examples/lifter/quarry.map --time 5m --out routes
  evofarm solve examples/lifter --steps 1000000 --threads 1 --data trial --json
  evofarm solve problems --game .`,
		Args: needs(1, math.MaxInt, "problem files or folders"),
		RunE: func(command *cobra.Command, paths []string) error { return c.solve(command.Context(), paths) },
	}
	c.settings.addFlags(command, "time", "steps", "threads", "seed", "strategy", "known", "data", "out", "listen", "token-file", allowCommands)
	command.Flags().StringVar(&c.games.Chosen, "game", "", gameOrFolderHelp)
	c.out.jsonFlag(command)
	return command
}

type solveReport struct {
	Farm     string                  `json:"farm"`
	Problems []solvedProblem         `json:"problems"`
	Totals   map[string]*json.Number `json:"totals"`
	Steps    int64                   `json:"steps"`
	RunSteps int64                   `json:"run_steps"`
	Seconds  float64                 `json:"seconds"`
	Workers  int                     `json:"workers"`
	Threads  int                     `json:"threads"`
}

type solvedProblem struct {
	api.ProblemStatus
	File   string        `json:"file,omitempty"`
	Action export.Action `json:"action"`
}

func (c *solveCommand) solve(ctx context.Context, paths []string) error {
	prepared, err := c.prepareSolve(ctx)
	defer c.out.closing(prepared.Close)
	if err != nil {
		return err
	}
	config := prepared.options.Config
	files, err := c.files.gatherProblems(ctx, config, paths)
	if err != nil {
		return err
	}
	folder, err := export.Open(config.Out, c.games.All, "--out")
	if err != nil {
		return err
	}
	f, err := c.openWithOwnPackage(ctx, prepared)
	if err != nil {
		return err
	}
	added, err := addProblems(ctx, c.out, f, files)
	if err != nil || len(added) == 0 {
		return err
	}

	r := newSolveRun(f, added, farm.BudgetOf(config))
	if api.NoneKnown(r.before) {
		warnOfUnmatchedKnown(c.out, config.Known)
	}
	if r.takesFiles() {
		if err := folder.Offer(ctx, f, r.before, c.out.log); err != nil {
			return err
		}
	}

	c.mustFinish.Store(true)
	r.began = time.Now()
	c.out.console.printf("farm %s, in %s: solving %s for %s on %s",
		f.ID(), config.Data, plural.Of(len(added), "problem"), budgetText(r.budget), plural.Of(r.budget.Threads, "thread"))
	stopShowing := c.showProgress(r)
	searchErr := f.Solve(ctx, r.before, r.budget)
	stopShowing()
	if interrupted(ctx, searchErr) {
		searchErr = nil
	}

	// The answers must also be written after an interrupt.
	ctx = context.WithoutCancel(ctx)
	end, err := r.progress(ctx)
	if err == nil && errors.Is(searchErr, farm.ErrNotStored) {
		return errors.Join(searchErr, c.saveUnstored(ctx, r, end, folder, config.Out))
	}
	if err != nil || searchErr != nil && end.steps == 0 {
		return errors.Join(searchErr, err)
	}
	return errors.Join(searchErr, c.saveAndReport(ctx, r, end, folder, config.Out))
}

// saveAndReport writes the answers of a run that has ended, and prints its result.
func (c *solveCommand) saveAndReport(ctx context.Context, r *solveRun, end progress, folder *export.Folder, out string) error {
	someRefused := c.out.exitCode != 0
	write := folder.Save
	if r.takesFiles() {
		write = folder.Pull
	}
	results, pullErr := write(ctx, r.farm, end.problems, c.out.log)
	warnOfGaps(c.out, results)
	result := solveReport{
		Farm:     r.farm.ID(),
		Problems: []solvedProblem{},
		Totals:   end.problems.totals(),
		Steps:    end.problems.steps(),
		RunSteps: end.steps,
		Seconds:  end.elapsed.Round(time.Millisecond).Seconds(),
		// The farm counts no workers by now: its one worker left when the run ended.
		Workers: 1,
		Threads: r.budget.Threads,
	}
	answers := 0
	for _, pulled := range results {
		if pulled.Err != nil {
			c.out.fail(pulled.Err)
		}
		if pulled.Path != "" {
			answers++
		}
		result.Problems = append(result.Problems, solvedProblem{pulled.Problem, pulled.Path, pulled.Action})
	}
	reportErr := report(c.out, result, end.problems.table())
	c.out.console.printf("%s steps in %.1fs; %s in %s", rounded(end.steps), end.elapsed.Seconds(), plural.Of(answers, "answer"), out)
	if parameters, _ := r.farm.Parameters(ctx); len(parameters) > 0 { // It never fails.
		c.out.console.print(parameterLines(parameters)...)
	}
	if why := end.problems.whyAllRest(); why != "" {
		c.out.console.printf("the search has ended, because no work is left: %s", why)
	}
	if someRefused {
		c.out.console.print("some files could not be used; see the errors above")
	}
	return errors.Join(pullErr, reportErr, end.problems.failure())
}
