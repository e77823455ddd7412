package cli

import (
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/evofarm/evofarm/internal/bench"
	"github.com/evofarm/evofarm/internal/input"
	"github.com/evofarm/evofarm/internal/known"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/text/plural"
	"github.com/evofarm/evofarm/internal/text/printable"
)

const ancestorMark = ", from "

// A benchTable fixes its widths beforehand, since its rows are printed as they come.
// The outcome, whose length only the game knows, is last.
type benchTable struct {
	nameWidth, scoreWidth, finderWidth int
	hasKnown                           bool
}

func newBenchTable(all problemfile.Catalogue, files []input.Problem, records known.Scores, strategies []string) benchTable {
	t := benchTable{nameWidth: len("PROBLEM"), scoreWidth: 10}
	for _, name := range strategies {
		t.finderWidth = max(t.finderWidth, len(name+ancestorMark+name))
	}
	for _, file := range files {
		record, listed := records.Of(all, file.Game, file.File.Name)
		t.nameWidth = max(t.nameWidth, lipgloss.Width(printable.Text(problemfile.ProblemName(file.File.Name))))
		t.scoreWidth = max(t.scoreWidth, len(record)+1)
		t.hasKnown = t.hasKnown || listed
	}
	return t
}

func (t benchTable) header() string {
	return t.line("PROBLEM", "SCORE", "KNOWN", "RATIO", "STEPS/CPU-S", "BEST AT", "FOUND BY", "OUTCOME")
}

func (t benchTable) row(p benchedProblem) string {
	ratio := "-"
	bestAt := "-"
	finder := p.Strategy
	outcome := p.Outcome
	if p.Ratio != nil {
		ratio = ratioText(*p.Ratio, p.Matched)
	}
	if p.SecondsToBest != nil {
		bestAt = fmt.Sprintf("%.1fs", *p.SecondsToBest)
	}
	if p.Ancestor != "" {
		finder += ancestorMark + p.Ancestor
	}
	switch {
	case p.Interrupted:
		outcome += " (interrupted)"
	case p.Rest != "":
		outcome += " (" + p.Rest.Text() + ")"
	}
	return t.line(printable.Text(p.Name), scoreText(p.Score), scoreText(p.Known), ratio, rounded(p.StepsPerCPUSecond), bestAt, finder, strings.TrimSpace(outcome))
}

// ratioText never rounds a near miss up to a match.
func ratioText(ratio float64, matched bool) string {
	if !matched {
		ratio = min(ratio, 0.999)
	}
	return fmt.Sprintf("%.3f", ratio)
}

func (t benchTable) line(name, score, record, ratio, speed, bestAt, finder, outcome string) string {
	line := fmt.Sprintf("%s%*s  %*s", name, t.nameWidth-lipgloss.Width(name), "", t.scoreWidth, score)
	if t.hasKnown {
		line += fmt.Sprintf("  %*s  %5s", t.scoreWidth, record, ratio)
	}
	return strings.TrimRight(line+fmt.Sprintf("  %11s  %7s  %-*s  %s", speed, bestAt, t.finderWidth, finder, outcome), " ")
}

func summaryLine(s bench.Summary) string {
	line := fmt.Sprintf("%d of %s solved", s.Solved, plural.Of(s.Problems, "problem"))
	if s.MeanRatio != nil {
		line += fmt.Sprintf("; %d of %s matched or beaten; mean ratio %.4f", s.Matched, plural.Of(s.Known, "known score"), *s.MeanRatio)
	}
	return line
}
