package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/spf13/cobra"
)

func newBuildsCommand(p parts) *cobra.Command {
	command := &cobra.Command{
		Use:   "builds",
		Short: "Show which version of your solvers scores best",
		Long: `A solver is your own program that finds answers. A build is one version of a
solver. This command prints the best score of each build on each problem. A *
marks the best of all builds. A second table has one row for each build:

  RELATIVE  its mean score as a share of the best build's, where it has run
  WINS      the number of problems on which no build is better
  UNIQUE    the number of problems on which all other builds are worse

Some builds may have had more time, or better answers to start from. For a fair
test, use "evofarm builds compare".`,
		Example: `  evofarm builds
  evofarm builds compare annealer 3f9a2c`,
		Args: needs(0, 0, "no arguments, or the subcommand compare"),
		RunE: p.farms.withFarm(func(ctx context.Context, f reachedFarm, _ []string) error {
			tables, err := f.Builds(ctx)
			if err != nil {
				return err
			}
			if len(tables) == 0 {
				p.out.console.print("no solver has run yet")
			}
			var blocks [][]string
			for _, table := range tables {
				blocks = append(blocks, buildScoreTable(table), buildStandingTable(table))
			}
			return report(p.out, buildsReport{f.ID(), tables}, paragraphs(blocks...))
		}),
	}
	p.farms.addFlags(command, allowCommands)
	command.AddCommand(newBuildsCompareCommand(p))
	return command
}

type buildsReport struct {
	Farm  string           `json:"farm"`
	Games []api.BuildTable `json:"games"`
}

// buildScoreTable has the latest few builds, so that it fits a terminal.
func buildScoreTable(table api.BuildTable) []string {
	const maxBuilds = 6
	builds := table.Builds[:min(len(table.Builds), maxBuilds)]
	columns := []column{{"PROBLEM", left}}
	for _, b := range builds {
		columns = append(columns, column{fmt.Sprintf("%s %.6s", b.Solver, b.Build), right})
	}
	var rows [][]string
	for _, problem := range table.Problems {
		row := []string{strings.TrimSpace(problem.Name + " " + problem.Part)}
		for _, score := range problem.Scores[:len(builds)] {
			switch {
			case score == nil:
				row = append(row, "")
			case score.Wins:
				row = append(row, "*"+scoreText(score.Score))
			default:
				row = append(row, scoreText(score.Score))
			}
		}
		rows = append(rows, row)
	}
	return tabulate(columns, rows)
}

var standingColumns = []column{{"SOLVER", left}, {"BUILD", left}, {"RUNS", right}, {"PROBLEMS", right}, {"RELATIVE", right}, {"WINS", right}, {"UNIQUE", right}, {"NOTE", left}}

func buildStandingTable(table api.BuildTable) []string {
	var rows [][]string
	for _, b := range table.Builds {
		var notes []string
		if b.Current {
			notes = append(notes, "current")
		}
		if b.Inherits {
			notes = append(notes, "started from others' answers")
		}
		rows = append(rows, []string{b.Solver, b.Build, fmt.Sprint(b.Runs), fmt.Sprint(b.Problems), fmt.Sprintf("%.3f%%", 100*b.Relative),
			fmt.Sprint(b.Wins), fmt.Sprint(b.Unique), strings.Join(notes, "; ")})
	}
	return tabulate(standingColumns, rows)
}
