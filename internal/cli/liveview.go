package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/text/printable"
)

// A liveView draws a run's table and progress bar to fit a window.
type liveView struct {
	width, height int
	styled        bool
}

// line is the progress in words.
func (p progress) line() string {
	return fmt.Sprintf("%3.0f%%  %s  %s, %s steps", 100*p.spent, p.elapsed.Round(time.Second), p.problems.summary(), rounded(p.steps))
}

// frame leaves the window's last row to the cursor and its last column empty,
// since a line that scrolls away or wraps could not be erased again.
func (v liveView) frame(now progress) []string {
	lines := v.table(now.problems, v.height-2)
	lines = append(lines, v.bar(now))
	for i, line := range lines {
		lines[i] = clip(line, v.width-1)
	}
	return lines
}

func (v liveView) table(problems standings, height int) []string {
	shown := problems
	if 1+len(problems) > height {
		if height < 3 {
			return nil
		}
		shown = latestImproved(problems, height-2)
	}
	var rows [][]string
	for _, problem := range shown {
		// A long name must not push the score out of the window.
		problem.Name = clip(printable.Text(problem.Name), v.width/3)
		rows = append(rows, standingsRow(problem))
	}
	lines := tabulate(standingsColumns, rows)
	// A number that is cut short would mislead, so whole columns are dropped.
	for count := len(standingsColumns) - 1; count > 1 && lipgloss.Width(strings.Join(lines, "\n")) >= v.width; count-- {
		lines = tabulate(standingsColumns[:count], rows)
	}
	if len(lines) > 0 {
		lines[0] = v.render(lipgloss.NewStyle().Bold(true), lines[0])
	}
	if hidden := len(problems) - len(shown); hidden > 0 {
		lines = append(lines, v.render(lipgloss.NewStyle().Faint(true), fmt.Sprintf("and %d more", hidden)))
	}
	return lines
}

// latestImproved picks the problems that improved last, and keeps their order.
func latestImproved(problems standings, count int) standings {
	byRecency := slices.Clone(problems)
	slices.SortStableFunc(byRecency, func(a, b api.ProblemStatus) int { return b.Improved.Compare(a.Improved) })
	picked := map[string]bool{}
	for _, problem := range byRecency[:count] {
		picked[problem.FullName()] = true
	}
	return slices.DeleteFunc(slices.Clone(problems), func(problem api.ProblemStatus) bool { return !picked[problem.FullName()] })
}

func (v liveView) bar(now progress) string {
	const maxBarLength = 30
	length := min(maxBarLength, v.width/4)
	filled := int(now.spent * float64(length))
	words := now.line()
	for length+1+len(words) >= v.width && strings.Contains(words, ", ") {
		words = words[:strings.LastIndex(words, ", ")]
	}
	return v.render(lipgloss.NewStyle().Foreground(lipgloss.Green), strings.Repeat("█", filled)) +
		strings.Repeat("░", length-filled) + " " + words
}

func (v liveView) render(style lipgloss.Style, text string) string {
	if !v.styled {
		return text
	}
	return style.Render(text)
}

func clip(text string, width int) string {
	return lipgloss.NewStyle().MaxWidth(max(1, width)).Render(text)
}
