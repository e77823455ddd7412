package screen

import (
	"fmt"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// A bar shows where the tape is. It remembers where it was drawn, for the mouse.
type bar struct{ row, left, length int }

func (b *bar) draw(state string, t *tape, width int) string {
	if state != "" {
		state += " "
	}
	total := strconv.Itoa(len(t.inputs))
	count := fmt.Sprintf(" %*d/%s", len(total), t.at, total)
	b.left = ansi.StringWidth(state)
	b.length = max(1, width-b.left-len(count))
	knob := t.at * (b.length - 1) / max(1, len(t.inputs))
	return state + accent.Render(strings.Repeat("━", knob)+"●") + faint.Render(strings.Repeat("─", b.length-1-knob)) + count
}

// A mouse is what the held button is doing.
type mouse struct {
	scrubbing, panning bool
	x, y               int
}

func (s *stage) point(message tea.MouseMsg) {
	if s.helping {
		return
	}
	now := message.Mouse()
	switch message.(type) {
	case tea.MouseWheelMsg:
		s.roll(now)
	case tea.MouseReleaseMsg:
		s.mouse = mouse{}
	case tea.MouseClickMsg:
		if now.Button == tea.MouseLeft {
			onBar := s.bar.length > 0 && now.Y == s.bar.row
			s.mouse = mouse{scrubbing: onBar && now.X >= s.bar.left, panning: !onBar, x: now.X, y: now.Y}
			s.notice = notice{}
			s.nameCell(now.X, now.Y)
		}
	case tea.MouseMotionMsg:
		if s.mouse.panning {
			s.camera.scroll(s.mouse.x-now.X, s.mouse.y-now.Y)
			s.mouse.x = now.X
			s.mouse.y = now.Y
			s.notice = notice{}
		}
	}
	if s.mouse.scrubbing {
		// Rounded up, so that the knob comes to rest under the pointer.
		last := max(1, s.bar.length-1)
		s.seek(((now.X-s.bar.left)*len(s.tape.inputs) + last - 1) / last)
	}
}

func (s *stage) roll(wheel tea.Mouse) {
	const notch = 3
	step := 1
	if wheel.Button == tea.MouseWheelUp || wheel.Button == tea.MouseWheelLeft {
		step = -1
	}
	switch {
	case wheel.Mod.Contains(tea.ModCtrl):
		s.camera.zoomBy(zoom(-step))
	case wheel.Mod.Contains(tea.ModShift) || wheel.Button == tea.MouseWheelLeft || wheel.Button == tea.MouseWheelRight:
		s.camera.scroll(2*notch*step, 0)
	default:
		s.camera.scroll(0, notch*step)
	}
}

func (s *stage) nameCell(windowX, windowY int) {
	c := &s.camera
	column, row := c.left+windowX, c.top+windowY-boardTop
	if x, y, ok := c.board.cellAt(c.zoom, column, row); ok && c.hasCells && c.at(column, row) != nil {
		l := c.board.lookAt(&s.frame, x, y)
		s.say("%c  %s", l.Glyph, l.Name)
	}
}
