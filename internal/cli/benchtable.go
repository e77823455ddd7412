package cli

import (
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/evofarm/evofarm/internal/catalogue"
	"github.com/evofarm/evofarm/internal/known"
	"github.com/evofarm/evofarm/internal/trial"
)

// A benchTable fixes its widths beforehand, since its rows are printed as they come.
type benchTable struct {
	nameWidth, scoreWidth int
	hasKnown              bool
}

func newBenchTable(files []problemFile, records known.Scores) benchTable {
	t := benchTable{nameWidth: len("PROBLEM"), scoreWidth: 8}
	for _, file := range files {
		record, listed := records.Of(file.Game, file.File.Name)
		t.nameWidth = max(t.nameWidth, lipgloss.Width(printable(catalogue.ProblemName(file.File.Name))))
		t.scoreWidth, t.hasKnown = max(t.scoreWidth, len(record)+1), t.hasKnown || listed
	}
	return t
}

func (t benchTable) header() string {
	return t.line("PROBLEM", "SCORE", "OUTCOME", "KNOWN", "RATIO", "STEPS/CPU-S", "BEST AT", "FOUND BY")
}

func (t benchTable) row(p benchedProblem) string {
	ratio, bestAt, remarks := "-", "-", p.Strategy
	if p.Ratio != nil {
		ratio = ratioText(*p.Ratio, p.Matched)
	}
	if p.SecondsToBest != nil {
		bestAt = fmt.Sprintf("%.1fs", *p.SecondsToBest)
	}
	if p.Ancestor != "" {
		remarks += ", from " + p.Ancestor
	}
	switch {
	case p.Interrupted:
		remarks += " (interrupted)"
	case p.Rest != "":
		remarks += " (" + string(p.Rest) + ")"
	}
	return t.line(printable(p.Name), scoreText(p.Score), p.Outcome, scoreText(p.Known), ratio, rounded(p.StepsPerCPUSecond), bestAt, strings.TrimSpace(remarks))
}

// ratioText never rounds a near miss up to a match.
func ratioText(ratio float64, matched bool) string {
	if !matched {
		ratio = min(ratio, 0.999)
	}
	return fmt.Sprintf("%.3f", ratio)
}

func (t benchTable) line(name, score, outcome, record, ratio, speed, bestAt, remarks string) string {
	line := fmt.Sprintf("%s%*s  %*s  %-8s", name, t.nameWidth-lipgloss.Width(name), "", t.scoreWidth, score, outcome)
	if t.hasKnown {
		line += fmt.Sprintf("  %*s  %5s", t.scoreWidth, record, ratio)
	}
	return strings.TrimRight(line+fmt.Sprintf("  %11s  %7s  %s", speed, bestAt, remarks), " ")
}

func summaryLine(s trial.Summary) string {
	line := fmt.Sprintf("%d of %s solved", s.Solved, counted(s.Problems, "problem"))
	if s.MeanRatio != nil {
		line += fmt.Sprintf("; %d of %s matched or beaten; mean ratio %.4f", s.Matched, counted(s.Known, "record"), *s.MeanRatio)
	}
	return line
}
