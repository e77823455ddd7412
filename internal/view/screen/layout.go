package screen

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// An overlay is what replay or play draws around the board.
type overlay struct {
	// status goes beside the score.
	status string
	// state goes before the bar.
	state string
	// keys has one or two lines of hints, and brief one for a low window. Each is
	// cut to fit, so the most useful come first.
	keys  [][]hint
	brief []hint
	// modal hides the hints for ? and q, which then do something else.
	modal bool
	help  []hint
	// notice is shown if the viewport has no notice.
	notice notice
}

// Below these heights, a window does without the second line of keys, the bar, and the facts.
const (
	roomyHeight = 20
	barHeight   = 14
	factsHeight = 8
)

// boardTop is the row of the window below the heading.
const boardTop = 1

func (v *viewport) view(makeOverlay func() overlay) tea.View {
	v.timeline.scene.Draw(&v.frame)
	// One row is kept for messages. A longer one covers the foot of the board.
	v.camera.aim(v.width-v.panelRoom(), max(1, v.height-boardTop-1-len(v.footer(makeOverlay()))), &v.frame)
	o := makeOverlay() // Which keys are of use depends on what the camera sees.
	view := tea.View{AltScreen: true, MouseMode: tea.MouseModeCellMotion}
	var lines []string
	if v.showingHelp {
		lines = v.helpPage(o.help)
	} else {
		lines, view.Cursor = v.page(o)
	}
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, v.width, "…")
	}
	view.Content = strings.Join(lines[:min(len(lines), v.height)], "\n")
	return view
}

func (v *viewport) page(o overlay) (lines []string, cursor *tea.Cursor) {
	c := &v.camera
	c.board.paint(&c.canvas, &v.frame, c.zoom)
	message := v.message(o.notice)
	message = message[:min(len(message), c.height+1)]
	shown := c.height + 1 - len(message)

	column, row := c.board.locate(c.zoom, v.frame.Focus)
	if c.hasCells && c.at(column, row) != nil && row-c.top < shown {
		cursor = &tea.Cursor{Position: tea.Position{X: column - c.left, Y: boardTop + row - c.top}}
	}
	return slices.Concat([]string{v.heading(o)}, v.beside(c.lines()[:shown]), message, v.footer(o)), cursor
}

func (v *viewport) heading(o overlay) string {
	var right string
	if !v.Unscored {
		right = faint.Render("score ") + strong.Render(v.score())
	}
	if o.status != "" {
		right += gap + o.status
	}
	if v.height < barHeight && o.state != "" {
		right = o.state + gap + right
	}
	if arrows := v.camera.beyond(); arrows != "" {
		right = faint.Render(arrows) + gap + right
	}
	return justify(strong.Render(printable(v.Title)), right, v.width)
}

// message is the notice or else the banner, in at least one line.
func (v *viewport) message(fallback notice) []string {
	n := v.notice
	if n.text == "" {
		n = fallback
	}
	if n.text == "" && v.frame.Banner != "" {
		return []string{centred(banner.Render(" "+printable(v.frame.Banner)+" "), v.width)}
	}
	style := lipgloss.NewStyle()
	if n.isWarning {
		style = alarm
	}
	lines := wrapped(n.text, v.width)
	for i, line := range lines {
		lines[i] = style.Render(line)
	}
	return lines
}

var helpAndQuit = []hint{{"?", "keys"}, {"q", "quit"}}

func (v *viewport) footer(o overlay) (lines []string) {
	if v.height >= factsHeight {
		var facts []string
		for _, fact := range v.frame.Facts {
			facts = append(facts, labelled(fact.Label, fact.Value))
		}
		lines = flow(facts, v.width)
		v.factRows = min(v.height/4, max(v.factRows, len(lines)))
		lines = exactly(lines, v.factRows)
	}
	v.bar = bar{}
	if v.height >= barHeight {
		lines = append(lines, v.bar.draw(o.state, v.timeline, v.width))
	}
	if v.height < roomyHeight {
		o.keys = [][]hint{o.brief}
	}
	v.bar.row = v.height - len(o.keys) - 1
	for i, hints := range o.keys {
		var last []hint
		if i == len(o.keys)-1 && !o.modal {
			last = helpAndQuit
		}
		lines = append(lines, oneLine(render(hints), render(last), v.width))
	}
	return lines
}
