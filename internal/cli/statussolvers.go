package cli

import (
	"fmt"
	"strings"

	"github.com/evofarm/evofarm/internal/api"
)

var solverColumns = []column{{"SOLVER", left}, {"GAME", left}, {"BUILD", left}, {"RUNNING", right}, {"DONE", right},
	{"CRASHED", right}, {"TIMED OUT", right}, {"INVALID", right}, {"JUDGE FAILED", right}, {"LOST", right}, {"NOTE", left}}

func solverTable(solvers []api.SolverStatus) []string {
	var rows [][]string
	for _, s := range solvers {
		rows = append(rows, []string{s.Name, s.Game, s.Build, fmt.Sprint(s.Running), rounded(s.Done),
			unlessZero(s.Crashed), unlessZero(s.TimedOut), unlessZero(s.Invalid), unlessZero(s.JudgeFailed), unlessZero(s.Lost), s.Note})
	}
	return tabulate(solverColumns, rows)
}

// stderrLines is how much of a solver's standard error is shown; --json has more.
const stderrLines = 10

// solverFailureLines give the details of one failure for each solver and kind, since a
// broken solver fails in the same way on every problem.
func (s standings) solverFailureLines() []string {
	var lines []string
	told := map[[3]string]bool{}
	for _, problem := range s {
		for _, failure := range problem.Failures {
			key := [3]string{problem.Game, failure.Origin.Strategy, string(failure.Kind)}
			if failure.Kind == "" || told[key] {
				continue
			}
			told[key] = true
			lines = append(lines, fmt.Sprintf("%s on %s: %s", failure.Origin.Strategy, strings.TrimSpace(problem.Name+" "+failure.Part), failureLine(failure)))
			lines = append(lines, quotedStderr(failure.Stderr, stderrLines)...)
			if failure.Reproduce != "" {
				lines = append(lines, "  to run it again on "+failure.Origin.Worker+":", "  "+failure.Reproduce)
			}
		}
	}
	return lines
}

// quotedStderr has the last few lines of a solver's standard error.
func quotedStderr(stderr string, count int) (lines []string) {
	for line := range strings.Lines(strings.ReplaceAll(stderr, "\t", "    ")) {
		lines = append(lines, "  | "+strings.TrimSuffix(line, "\n"))
	}
	return lines[max(0, len(lines)-count):]
}

// failureLine puts a failure into one line.
func failureLine(failure api.Failure) string {
	firstLine, _, _ := strings.Cut(failure.Error, "\n")
	if failure.Kind == "" || strings.HasPrefix(firstLine, string(failure.Kind)) {
		return firstLine
	}
	return string(failure.Kind) + ": " + firstLine
}
