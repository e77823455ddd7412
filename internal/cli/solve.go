package cli

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/export"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/text/plural"
	"github.com/spf13/cobra"
)

func (a *app) solveCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "solve PATH...",
		Short: "Solve problems with a whole farm in this process",
		Long: `Solve searches for the best answers to the problems in the given files and
folders, writes them to --out, and prints their scores.

The budget is for the whole run. The search resumes from --data, so a second
run builds on the first. Ctrl-C stops early and still writes the answers.

The search also builds on the better files in --out, unless the budget is in
--steps. No run lowers a file's score under the same revision.

With --game DIR the rules and solvers are those of your own package, whose
commands may run. If the rules have changed, the kept answers are judged again.`,
		Example: `  evofarm solve examples/lifter
  evofarm solve problems --game .
  evofarm solve maps/big.map --time 5m --out routes
  evofarm solve maps --steps 1000000 --threads 1 --seed 7 --data fresh --json`,
		Args: needs(1, math.MaxInt, "problem files or folders"),
		RunE: func(command *cobra.Command, paths []string) error { return a.solve(command.Context(), paths) },
	}
	a.settingFlags(command, "time", "steps", "threads", "seed", "strategy", "known", "data", "out", "listen", "token-file", allowCommands)
	command.Flags().StringVar(&a.gameName, "game", "", gameOrFolderHelp)
	a.jsonFlag(command)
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

func (a *app) solve(ctx context.Context, paths []string) error {
	prepared, err := a.prepareSolve(ctx)
	defer a.closing(prepared.Close)
	if err != nil {
		return err
	}
	config := prepared.options.Config
	files, err := a.gatherProblems(ctx, config, paths)
	if err != nil {
		return err
	}
	folder, err := export.Open(config.Out, a.games, "--out")
	if err != nil {
		return err
	}
	f, err := a.ready(ctx, prepared)
	if err != nil {
		return err
	}
	added, err := a.addProblems(ctx, f, files)
	if err != nil || len(added) == 0 {
		return err
	}

	r := newRun(f, added, farm.BudgetOf(config))
	if !slices.ContainsFunc(r.before, func(problem api.ProblemStatus) bool { return problem.Known != nil }) {
		a.warnOfUnmatchedKnown(config)
	}
	if r.takesFiles() {
		if err := folder.Offer(ctx, f, r.before, a.log); err != nil {
			return err
		}
	}

	a.finishing.Store(true)
	r.began = time.Now()
	a.console.printf("farm %s, in %s: solving %s for %s on %s",
		f.ID(), config.Data, plural.Of(len(added), "problem"), budgetText(r.budget), plural.Of(r.budget.Threads, "thread"))
	stopShowing := a.showProgress(r)
	searchErr := f.Solve(ctx, r.before, r.budget)
	stopShowing()
	if interrupted(ctx, searchErr) {
		searchErr = nil
	}

	// The answers are written even, and above all, after an interrupt.
	ctx = context.WithoutCancel(ctx)
	end, err := r.progress(ctx)
	if err == nil && errors.Is(searchErr, farm.ErrNotStored) {
		return errors.Join(searchErr, a.handOverUnstored(ctx, r, end, folder, config.Out))
	}
	if err != nil || searchErr != nil && end.steps == 0 {
		return errors.Join(searchErr, err)
	}
	return errors.Join(searchErr, a.handOver(ctx, r, end, folder, config.Out))
}

// handOver writes the answers of a run that has ended, and prints its result.
func (a *app) handOver(ctx context.Context, r *run, end progress, folder *export.Folder, out string) error {
	someRefused := a.exitCode != 0
	write := folder.Save
	if r.takesFiles() {
		write = folder.Pull
	}
	results, pullErr := write(ctx, r.farm, end.problems, a.log)
	a.warnOfGaps(results)
	result := solveReport{
		Farm:     r.farm.ID(),
		Problems: []solvedProblem{},
		Totals:   end.problems.totals(),
		Steps:    end.problems.steps(),
		RunSteps: end.steps,
		Seconds:  end.elapsed.Round(time.Millisecond).Seconds(),
		// The farm counts none by now: its one worker left when the run ended.
		Workers: 1,
		Threads: r.budget.Threads,
	}
	answers := 0
	for _, pulled := range results {
		if pulled.Err != nil {
			a.fail(pulled.Err)
		}
		if pulled.Path != "" {
			answers++
		}
		result.Problems = append(result.Problems, solvedProblem{pulled.Problem, pulled.Path, pulled.Action})
	}
	reportErr := report(a, result, end.problems.table())
	a.console.printf("%s steps in %.1fs; %s in %s", rounded(end.steps), end.elapsed.Seconds(), plural.Of(answers, "answer"), out)
	if why := end.problems.whyAllRest(); why != "" {
		a.console.printf("the search is over, as every problem rests (%s)", why)
	}
	if someRefused {
		a.console.print("some files could not be used; see the errors above")
	}
	return errors.Join(pullErr, reportErr, end.problems.failure())
}
