package screen

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// A dressing is what a view adds to the stage.
type dressing struct {
	// status goes beside the score.
	status string
	// state goes before the bar.
	state string
	// keys has one or two lines of hints, and brief one for a low window. Each is
	// cut to fit, so the most useful come first.
	keys  [][]hint
	brief []hint
	// modal means that not even the ways out work as usual.
	modal bool
	help  []hint
	// notice stands in if the stage has none.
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

func (s *stage) view(dress func() dressing) tea.View {
	s.tape.scene.Draw(&s.frame)
	// One row is kept for messages. A longer one covers the foot of the board.
	s.camera.aim(s.width-s.panelRoom(), max(1, s.height-boardTop-1-len(s.footer(dress()))), &s.frame)
	d := dress() // Which keys are of use depends on what the camera sees.
	view := tea.View{AltScreen: true, MouseMode: tea.MouseModeCellMotion}
	var lines []string
	if s.helping {
		lines = s.helpPage(d.help)
	} else {
		lines, view.Cursor = s.page(d)
	}
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, s.width, "…")
	}
	view.Content = strings.Join(lines[:min(len(lines), s.height)], "\n")
	return view
}

func (s *stage) page(d dressing) (lines []string, cursor *tea.Cursor) {
	c := &s.camera
	c.board.paint(&c.canvas, &s.frame, c.zoom)
	message := s.message(d.notice)
	message = message[:min(len(message), c.height+1)]
	shown := c.height + 1 - len(message)

	column, row := c.board.locate(c.zoom, s.frame.Focus)
	if c.hasCells && c.at(column, row) != nil && row-c.top < shown {
		cursor = &tea.Cursor{Position: tea.Position{X: column - c.left, Y: boardTop + row - c.top}}
	}
	return slices.Concat([]string{s.heading(d)}, s.beside(c.lines()[:shown]), message, s.footer(d)), cursor
}

func (s *stage) heading(d dressing) string {
	var right string
	if !s.Unscored {
		right = faint.Render("score ") + strong.Render(s.score())
	}
	if d.status != "" {
		right += gap + d.status
	}
	if s.height < barHeight && d.state != "" {
		right = d.state + gap + right
	}
	if arrows := s.camera.beyond(); arrows != "" {
		right = faint.Render(arrows) + gap + right
	}
	return apart(strong.Render(harmless(s.Title)), right, s.width)
}

// message is the notice or else the banner, in at least one line.
func (s *stage) message(fallback notice) []string {
	n := s.notice
	if n.text == "" {
		n = fallback
	}
	if n.text == "" && s.frame.Banner != "" {
		return []string{centred(banner.Render(" "+harmless(s.frame.Banner)+" "), s.width)}
	}
	style := lipgloss.NewStyle()
	if n.grave {
		style = alarm
	}
	lines := wrapped(n.text, s.width)
	for i, line := range lines {
		lines[i] = style.Render(line)
	}
	return lines
}

var waysOut = []hint{{"?", "keys"}, {"q", "quit"}}

func (s *stage) footer(d dressing) (lines []string) {
	if s.height >= factsHeight {
		var facts []string
		for _, fact := range s.frame.Facts {
			facts = append(facts, labelled(fact.Label, fact.Value))
		}
		lines = flow(facts, s.width)
		s.factRows = min(s.height/4, max(s.factRows, len(lines)))
		lines = exactly(lines, s.factRows)
	}
	s.bar = bar{}
	if s.height >= barHeight {
		lines = append(lines, s.bar.draw(d.state, s.tape, s.width))
	}
	if s.height < roomyHeight {
		d.keys = [][]hint{d.brief}
	}
	s.bar.row = s.height - len(d.keys) - 1
	for i, hints := range d.keys {
		var last []hint
		if i == len(d.keys)-1 && !d.modal {
			last = waysOut
		}
		lines = append(lines, oneLine(render(hints), render(last), s.width))
	}
	return lines
}
