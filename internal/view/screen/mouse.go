package screen

import (
	"fmt"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// A bar shows where the timeline is. It remembers where it was drawn, for the mouse.
type bar struct{ row, left, length int }

func (b *bar) draw(state string, t *timeline, width int) string {
	if state != "" {
		state += " "
	}
	total := strconv.Itoa(len(t.inputs))
	count := fmt.Sprintf(" %*d/%s", len(total), t.at, total)
	b.left = ansi.StringWidth(state)
	b.length = max(1, width-b.left-len(count))
	handle := t.at * (b.length - 1) / max(1, len(t.inputs))
	return state + accent.Render(strings.Repeat("━", handle)+"●") + faint.Render(strings.Repeat("─", b.length-1-handle)) + count
}

// A mouse is what the held button is doing.
type mouse struct {
	scrubbing, panning bool
	x, y               int
}

func (v *viewport) handleMouse(message tea.MouseMsg) {
	if v.showingHelp {
		return
	}
	now := message.Mouse()
	switch message.(type) {
	case tea.MouseWheelMsg:
		v.handleWheel(now)
	case tea.MouseReleaseMsg:
		v.mouse = mouse{}
	case tea.MouseClickMsg:
		if now.Button == tea.MouseLeft {
			onBar := v.bar.length > 0 && now.Y == v.bar.row
			v.mouse = mouse{scrubbing: onBar && now.X >= v.bar.left, panning: !onBar, x: now.X, y: now.Y}
			v.notice = notice{}
			v.nameCell(now.X, now.Y)
		}
	case tea.MouseMotionMsg:
		if v.mouse.panning {
			v.camera.scroll(v.mouse.x-now.X, v.mouse.y-now.Y)
			v.mouse.x = now.X
			v.mouse.y = now.Y
			v.notice = notice{}
		}
	}
	if v.mouse.scrubbing {
		// Rounded up, so that the handle comes to rest under the pointer.
		last := max(1, v.bar.length-1)
		v.seek(((now.X-v.bar.left)*len(v.timeline.inputs) + last - 1) / last)
	}
}

func (v *viewport) handleWheel(wheel tea.Mouse) {
	const notch = 3
	step := 1
	if wheel.Button == tea.MouseWheelUp || wheel.Button == tea.MouseWheelLeft {
		step = -1
	}
	switch {
	case wheel.Mod.Contains(tea.ModCtrl):
		v.camera.zoomBy(zoom(-step))
	case wheel.Mod.Contains(tea.ModShift) || wheel.Button == tea.MouseWheelLeft || wheel.Button == tea.MouseWheelRight:
		v.camera.scroll(2*notch*step, 0)
	default:
		v.camera.scroll(0, notch*step)
	}
}

func (v *viewport) nameCell(windowX, windowY int) {
	c := &v.camera
	column, row := c.left+windowX, c.top+windowY-boardTop
	if x, y, ok := c.board.cellAt(c.zoom, column, row); ok && c.hasCells && c.at(column, row) != nil {
		l := c.board.lookAt(&v.frame, x, y)
		v.say("%c  %s", l.Glyph, l.Name)
	}
}
