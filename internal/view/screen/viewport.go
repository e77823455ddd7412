package screen

import (
	"fmt"

	tea "charm.land/bubbletea/v2"
	"github.com/evofarm/evofarm/games"
)

// A viewport is what replay and play share: a timeline, and the window that shows it.
type viewport struct {
	Subject
	timeline *timeline
	camera   camera
	frame    games.Frame

	width, height int
	// factRows only grows, so that the board does not jump as the facts change.
	factRows int
	notice   notice
	// helping is set while the keys are shown, from the line helpTop on.
	showingHelp bool
	helpTop     int
	bar         bar
	mouse       mouse

	panel       panel
	panelTop    int
	panelHidden bool
}

// A notice is a message that stays until the next key.
type notice struct {
	text      string
	isWarning bool
}

func newViewport(subject Subject) viewport {
	legend := subject.Problem.Legend()
	return viewport{Subject: subject, timeline: newTimeline(subject.Problem.NewScene(), legend), camera: camera{board: newBoard(legend)}, width: 80, height: 24}
}

func (v *viewport) say(format string, args ...any) {
	v.notice = notice{text: fmt.Sprintf(format, args...)}
}

func (v *viewport) warn(format string, args ...any) {
	v.notice = notice{text: fmt.Sprintf(format, args...), isWarning: true}
}

// update takes the messages that are not keys.
func (v *viewport) update(message tea.Msg) {
	switch message := message.(type) {
	case tea.WindowSizeMsg:
		v.width = max(1, message.Width)
		v.height = max(1, message.Height)
		v.factRows = 0
	case tea.ColorProfileMsg:
		v.camera.board.adapt(message.Profile)
	case tea.MouseMsg:
		v.handleMouse(message)
	}
}

// press takes the keys that mean the same in both views, and rings for any other.
func (v *viewport) press(key string) tea.Cmd {
	across := max(1, v.camera.width/4)
	down := max(1, v.camera.height/4)
	switch key {
	case "H":
		return bellUnless(v.camera.scroll(-across, 0))
	case "J":
		return bellUnless(v.camera.scroll(0, down))
	case "K":
		return bellUnless(v.camera.scroll(0, -down))
	case "L":
		return bellUnless(v.camera.scroll(across, 0))
	case "w":
		return bellUnless(v.camera.toggleWhole())
	case "?":
		v.showingHelp = true
		v.helpTop = 0
	case "ctrl+l":
		return tea.ClearScreen
	case "ctrl+z":
		return tea.Suspend
	case "q":
		return tea.Quit
	case "esc":
	default:
		return bell
	}
	return nil
}

// jumpTarget returns where a key that jumps along the timeline leads.
func (v *viewport) jumpTarget(key string) (to int, ok bool) {
	const leap = 10
	at := v.timeline.at
	length := len(v.timeline.inputs)
	to, ok = map[string]int{
		"shift+left": at - leap, "shift+right": at + leap,
		"pgup": at - max(leap, length/10), "pgdown": at + max(leap, length/10),
		"home": 0, "end": length,
	}[key]
	return to, ok
}

// seek reports whether the timeline moved.
func (v *viewport) seek(to int) bool {
	from := v.timeline.at
	v.timeline.seek(to)
	return v.timeline.at != from
}

func (v *viewport) score() string {
	if score, ok := v.timeline.scene.Score(); ok {
		return v.Info.FormatScore(score)
	}
	return "-"
}
