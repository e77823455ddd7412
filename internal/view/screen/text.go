package screen

import (
	"slices"
	"strings"
	"unicode"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// Text keeps to the terminal's own palette, so it suits any theme.
var (
	strong = lipgloss.NewStyle().Bold(true)
	faint  = lipgloss.NewStyle().Faint(true)
	accent = lipgloss.NewStyle().Foreground(lipgloss.Green)
	alarm  = lipgloss.NewStyle().Foreground(lipgloss.Red).Bold(true)
	banner = lipgloss.NewStyle().Reverse(true).Bold(true)
)

const gap = "  "

// A hint is some keys and what they do.
type hint struct{ keys, does string }

func (h hint) String() string {
	return strong.Render(printable(h.keys)) + " " + faint.Render(printable(h.does))
}

func labelled(label, value string) string {
	return faint.Render(printable(label)) + " " + printable(value)
}

func render(hints []hint) (items []string) {
	for _, h := range hints {
		items = append(items, h.String())
	}
	return items
}

// flow fills lines with items, and breaks none of them.
func flow(items []string, width int) (lines []string) {
	for _, item := range items {
		if last := len(lines) - 1; last >= 0 && ansi.StringWidth(lines[last]+gap+item) <= width {
			lines[last] += gap + item
		} else {
			lines = append(lines, item)
		}
	}
	return lines
}

// oneLine has as many of the first items as leave room for the last ones.
func oneLine(items, last []string, width int) string {
	for ; ; items = items[:len(items)-1] {
		if line := strings.Join(slices.Concat(items, last), gap); len(items) == 0 || ansi.StringWidth(line) <= width {
			return line
		}
	}
}

// justify puts two texts at the ends of a line. The left text is cut if both do not fit.
func justify(left, right string, width int) string {
	room := width - ansi.StringWidth(right)
	left = ansi.Truncate(left, max(0, room-len(gap)), "…")
	return left + strings.Repeat(" ", max(0, room-ansi.StringWidth(left))) + right
}

func centred(line string, width int) string {
	return strings.Repeat(" ", max(0, width-ansi.StringWidth(line))/2) + line
}

func wrapped(text string, width int) []string {
	return strings.Split(ansi.Wrap(printable(text), max(1, width), ""), "\n")
}

// exactly pads or cuts lines to a count.
func exactly(lines []string, count int) []string {
	return append(lines, make([]string, count)...)[:count]
}

// printable replaces control characters, which a terminal would act on.
func printable(text string) string {
	return strings.Map(func(char rune) rune {
		switch {
		case unicode.IsSpace(char):
			return ' '
		case unicode.In(char, unicode.Cc, unicode.Bidi_Control):
			return unicode.ReplacementChar
		}
		return char
	}, text)
}
