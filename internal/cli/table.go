package cli

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/evofarm/evofarm/internal/text/printable"
)

type column struct {
	title     string
	alignment alignment
}

type alignment int

const (
	left alignment = iota
	right
)

// tabulate lays out a header and rows. It leaves out a column with nothing in
// it, and gives no lines at all for no rows.
func tabulate(columns []column, rows [][]string) []string {
	if len(rows) == 0 {
		return nil
	}
	lines := make([]string, 1+len(rows))
	for i, column := range columns {
		cells := []string{column.title}
		width := 0
		for _, row := range rows {
			cell := printable.Text(row[i])
			cells = append(cells, cell)
			width = max(width, lipgloss.Width(cell))
		}
		if width == 0 {
			continue
		}
		width = max(width, len(column.title))
		for line, cell := range cells {
			padding := strings.Repeat(" ", width-lipgloss.Width(cell))
			if column.alignment == right {
				lines[line] += padding + cell + "  "
			} else {
				lines[line] += cell + padding + "  "
			}
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return lines
}

// paragraphs puts an empty line between those blocks that have any lines.
func paragraphs(blocks ...[]string) (lines []string) {
	for _, block := range blocks {
		if len(lines) > 0 && len(block) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, block...)
	}
	return lines
}
