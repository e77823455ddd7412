package screen

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// A panel lays out games.Frame.Panel. Its columns only grow, so that the board
// beside it does not jump as the figures change.
type panel struct{ widths []int }

// maxCellWidth keeps one long cell from crowding out the other columns.
const maxCellWidth = 40

func (p *panel) measure(rows [][]string) {
	for _, row := range rows {
		for column, cell := range row {
			if column == len(p.widths) {
				p.widths = append(p.widths, 0)
			}
			p.widths[column] = max(p.widths[column], min(maxCellWidth, ansi.StringWidth(printable(cell))))
		}
	}
}

func (p *panel) width() (width int) {
	for _, column := range p.widths {
		width += len(gap) + column
	}
	return width
}

// lines start with a gap. They are as wide as the latest call of measure made them.
func (p *panel) lines(rows [][]string) []string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		var line strings.Builder
		for column, cell := range row {
			cell = ansi.Truncate(printable(cell), maxCellWidth, "…")
			line.WriteString(gap + cell + strings.Repeat(" ", p.widths[column]-ansi.StringWidth(cell)))
		}
		lines[i] = strings.TrimRight(line.String(), " ")
	}
	return lines
}

// panelRoom is how much of the window's width the panel takes. It leaves the board
// a square, which is twice as many columns as rows, or at least half.
func (v *viewport) panelRoom() int {
	v.panel.measure(v.frame.Panel)
	if v.panelHidden {
		return 0
	}
	return min(v.panel.width(), max(v.width/2, v.width-2*v.height))
}

// beside puts the panel to the right of the board's lines, scrolled down by panelTop rows.
func (v *viewport) beside(board []string) []string {
	if len(v.frame.Panel) == 0 || v.panelHidden || len(board) == 0 {
		return board
	}
	lines := v.panel.lines(v.frame.Panel)
	heading := lines[0]
	rows := lines[1:]
	room := len(board) - 1
	v.panelTop = max(0, min(v.panelTop, len(rows)-room))
	rows = rows[v.panelTop:]
	if len(rows) > room && room > 0 {
		rows = append(rows[:room-1], gap+faint.Render("… [ ] more"))
	}
	board[0] += faint.Render(heading)
	for i, row := range rows[:min(room, len(rows))] {
		board[1+i] += row
	}
	return board
}

// scrollPanel moves by some pages, and reports whether there is a panel.
func (v *viewport) scrollPanel(pages int) bool {
	v.panelTop += pages * max(1, v.camera.height-2)
	return len(v.frame.Panel) > 0
}
