package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"charm.land/lipgloss/v2"
)

// report prints a command's result: as JSON if that was asked for, else as lines.
func report[Result any](a *app, result Result, lines []string) error {
	if a.asJSON {
		encoder := json.NewEncoder(a.Stdout)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(result)
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(printable(line) + "\n")
	}
	_, err := io.WriteString(a.Stdout, text.String())
	return err
}

type column struct {
	title string
	// numeric columns are aligned on the right.
	numeric bool
}

// tabulate lays out a header and rows. It leaves out a column with nothing in
// it, and gives no lines at all for no rows.
func tabulate(columns []column, rows [][]string) []string {
	if len(rows) == 0 {
		return nil
	}
	lines := make([]string, 1+len(rows))
	for i, column := range columns {
		cells, width := []string{column.title}, 0
		for _, row := range rows {
			cell := printable(row[i])
			cells, width = append(cells, cell), max(width, lipgloss.Width(cell))
		}
		if width == 0 {
			continue
		}
		width = max(width, len(column.title))
		for line, cell := range cells {
			padding := strings.Repeat(" ", width-lipgloss.Width(cell))
			if column.numeric {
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

func scoreText(score *json.Number) string {
	if score == nil {
		return "-"
	}
	return score.String()
}

// counted writes "1 file" or "2 files".
func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}

// rounded writes a large count briefly, as in 12.3M.
func rounded(count int64) string {
	value, unit := float64(count), ""
	for _, next := range []string{"k", "M", "G", "T", "P", "E"} {
		if value < 999.95 {
			break
		}
		value, unit = value/1000, next
	}
	if unit == "" {
		return fmt.Sprint(count)
	}
	return fmt.Sprintf("%.1f%s", value, unit)
}
