package cli

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/gamekit/arguments"
	"github.com/spf13/cobra"
)

const defaultRunsShown = 20

func newRunsCommand(p parts) *cobra.Command {
	var query api.RunQuery
	command := &cobra.Command{
		Use:   "runs [NAME]",
		Short: "List the latest runs of your solvers",
		Long: `A run is one start of one of your solvers. This command lists the runs that are
active now, and those that ended last. If you name a problem, it lists only the
runs on that problem. The farm keeps about 2,000 runs.

With --id, it shows all details of one run, and the end of its standard error.`,
		Example: `  evofarm runs
  evofarm runs contest1 --solver annealer --json
  evofarm runs --id 42`,
		Args: needs(0, 1, "at most one problem's name"),
	}
	command.RunE = p.farms.withFarm(func(ctx context.Context, f reachedFarm, args []string) error {
		query.Name = strings.Join(args, "")
		if !command.Flags().Changed("limit") && !p.out.asJSON {
			query.Limit = defaultRunsShown
		}
		return listRuns(ctx, p.out, f, query)
	})
	flags := command.Flags()
	flags.StringVar(&query.Solver, "solver", "", "list only the runs of the solver or build with this `NAME`")
	flags.Var(arguments.Whole(&query.ID, 1, math.MaxInt64), "id", "show the run with the number `N`")
	flags.Var(arguments.Whole(&query.Limit, 0, math.MaxInt32), "limit", "list the last `N` runs that have ended; 0 means all (default 20, or all with --json)")
	p.farms.addFlags(command, allowCommands)
	return command
}

type runsReport struct {
	Farm string    `json:"farm"`
	Runs []api.Run `json:"runs"`
}

func listRuns(ctx context.Context, out *output, f reachedFarm, query api.RunQuery) error {
	runs, err := f.Runs(ctx, query)
	if err != nil {
		return err
	}
	lines := runTable(runs)
	switch {
	case query.ID > 0 && len(runs) == 0:
		return fmt.Errorf("the log has no run %d; leave out --id to list the runs that it has", query.ID)
	case query.ID > 0:
		lines = runLines(runs[0])
	case len(runs) == 0:
		out.console.print("the log has no such run")
	}
	return report(out, runsReport{f.ID(), runs}, lines)
}

var runColumns = []column{{"RUN", right}, {"PROBLEM", left}, {"SOLVER", left}, {"BUILD", left}, {"PURPOSE", left}, {"STAGE", left},
	{"PARENT", left}, {"SEED", right}, {"TIME", right}, {"SCORE", right}, {"OUTCOME", left}, {"PARAMETERS", left}}

func runTable(runs []api.Run) []string {
	var rows [][]string
	for _, run := range runs {
		rows = append(rows, []string{fmt.Sprint(run.ID), problemOf(run), run.Solver, run.Build, run.Purpose, stageText(run.Stage),
			shortHash(run.Parent), fmt.Sprint(run.Seed), fmt.Sprintf("%.2fs", run.Seconds), scoreText(run.Score), string(run.Outcome), settingText(run.Parameters)})
	}
	return tabulate(runColumns, rows)
}

// runLines has all that is known of a run.
func runLines(run api.Run) (lines []string) {
	for _, field := range [][2]string{
		{"run", fmt.Sprint(run.ID)}, {"problem", problemOf(run)}, {"solver", run.Solver + ", build " + run.Build}, {"purpose", run.Purpose},
		{"parameters", settingText(run.Parameters)}, {"seed", fmt.Sprint(run.Seed)}, {"parent", shortHash(run.Parent)}, {"mate", shortHash(run.Mate)},
		{"stage", stageText(run.Stage)}, {"worker", run.Worker}, {"began", localTime(run.Began)},
		{"time", fmt.Sprintf("%.2fs of %.2fs; %.2fs of CPU", run.Seconds, run.AllowedSeconds, run.CPUSeconds)},
		{"score", scoreText(run.Score)}, {"answer", shortHash(run.Answer)}, {"outcome", string(run.Outcome)}, {"error", run.Error},
	} {
		if field[1] != "" {
			lines = append(lines, fmt.Sprintf("%-11s %s", field[0], field[1]))
		}
	}
	if run.Stderr != "" {
		lines = append(lines, "its standard error ends:")
	}
	return append(lines, quotedStderr(run.Stderr, math.MaxInt)...)
}

func problemOf(run api.Run) string { return strings.TrimSpace(run.Problem + " " + run.Part) }

func stageText(stage *api.Stage) string {
	if stage == nil {
		return ""
	}
	return fmt.Sprintf("%.2f-%.2f", stage.From, stage.To)
}

func settingText(setting map[string]string) string {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(setting)) {
		words = append(words, name+"="+setting[name])
	}
	return strings.Join(words, " ")
}
