package screen

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// A panel lays out games.Frame.Panel. Its columns only grow, so that the board
// beside it does not jump as the figures change.
type panel struct{ widths []int }

// widestCell keeps one long entry from crowding out the other columns.
const widestCell = 40

func (p *panel) measure(rows [][]string) {
	for _, row := range rows {
		for column, cell := range row {
			if column == len(p.widths) {
				p.widths = append(p.widths, 0)
			}
			p.widths[column] = max(p.widths[column], min(widestCell, ansi.StringWidth(harmless(cell))))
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
			cell = ansi.Truncate(harmless(cell), widestCell, "…")
			line.WriteString(gap + cell + strings.Repeat(" ", p.widths[column]-ansi.StringWidth(cell)))
		}
		lines[i] = strings.TrimRight(line.String(), " ")
	}
	return lines
}

// panelRoom is how much of the window's width the panel takes. It leaves the board
// a square, which is twice as many columns as rows, or at least half.
func (s *stage) panelRoom() int {
	s.panel.measure(s.frame.Panel)
	if s.panelHidden {
		return 0
	}
	return min(s.panel.width(), max(s.width/2, s.width-2*s.height))
}

// beside puts the panel to the right of the board's lines, scrolled down by panelTop rows.
func (s *stage) beside(board []string) []string {
	if len(s.frame.Panel) == 0 || s.panelHidden || len(board) == 0 {
		return board
	}
	lines := s.panel.lines(s.frame.Panel)
	heading := lines[0]
	rows := lines[1:]
	room := len(board) - 1
	s.panelTop = max(0, min(s.panelTop, len(rows)-room))
	rows = rows[s.panelTop:]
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
func (s *stage) scrollPanel(pages int) bool {
	s.panelTop += pages * max(1, s.camera.height-2)
	return len(s.frame.Panel) > 0
}
