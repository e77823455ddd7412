package cli

import (
	"fmt"
	"maps"
	"slices"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/search/tuner"
	"github.com/evofarm/evofarm/internal/text/natural"
	"github.com/evofarm/evofarm/internal/text/plural"
)

var parameterColumns = []column{{"PARAMETER", left}, {"DEFAULT", right}, {"BEST", right}, {"LIKELY RANGE", left}, {"IMPORTANCE", right}}

func findingTable(findings []tuner.Finding) []string {
	var rows [][]string
	for _, f := range findings {
		row := []string{f.Name, f.Default, f.Best, f.Likely, fmt.Sprintf("%.0f%%", 100*f.Importance)}
		if f.Pinned {
			row[3], row[4] = "(pinned)", "-"
		}
		rows = append(rows, row)
	}
	return tabulate(parameterColumns, rows)
}

// parameterLines has a table for each solver, and the first few problems that have values of their own.
func parameterLines(all []api.SolverParameters) []string {
	const maxProblems = 10
	var blocks [][]string
	for _, solver := range all {
		heading := fmt.Sprintf("The parameters of %s, after %s:", solver.Solver, plural.Of(solver.Trials, "trial"))
		if solver.Trials == 0 && slices.ContainsFunc(solver.Parameters, func(f tuner.Finding) bool { return !f.Pinned }) {
			heading += " nothing is measured yet, so BEST is only where the tuning starts."
		}
		lines := append([]string{heading}, findingTable(solver.Parameters)...)
		names := slices.SortedFunc(maps.Keys(solver.Problems), natural.Compare)
		for _, name := range names[:min(len(names), maxProblems)] {
			lines = append(lines, "on "+name+": "+settingText(solver.Problems[name]))
		}
		if len(names) > maxProblems {
			lines = append(lines, fmt.Sprintf("%d more problems have values of their own; status --json lists them", len(names)-maxProblems))
		}
		blocks = append(blocks, lines)
	}
	return paragraphs(blocks...)
}
