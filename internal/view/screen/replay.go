package screen

import (
	"context"
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/evofarm/evofarm/games"
)

// A Playback is what a replay shows. It need not come from an answer: any inputs that the
// subject's scenes take will do.
type Playback struct {
	Subject
	Inputs []games.Input
	// Verdict is shown at the end, unless there is a Fault.
	Verdict string
	Fault   error
}

// Replay shows a playback until the user quits or ctx ends. It stops before an input that the
// game refuses.
func Replay(ctx context.Context, terminal Terminal, playback Playback) error {
	return terminal.run(ctx, newReplay(playback))
}

type replay struct {
	viewport
	ending  notice
	playing bool
	// speed is a place in speeds.
	speed int
	// tick numbers the current timer. Messages from earlier timers are ignored.
	tick tick
}

type tick int

// speeds are in inputs a second. Beyond ticksPerSecond, each tick plays several inputs.
var speeds = []int{1, 2, 5, 10, 20, 40, 100, 200, 400, 1000, 2000, 4000, 10_000, 20_000}

const ticksPerSecond = 20

func newReplay(playback Playback) *replay {
	r := &replay{viewport: newViewport(playback.Subject), ending: notice{text: playback.Verdict}, speed: slices.Index(speeds, 10)}
	if refusal := r.timeline.load(playback.Inputs); refusal != nil {
		r.ending = notice{fmt.Sprintf("Move %d is refused: %v", r.timeline.at+1, refusal), true}
	} else if playback.Fault != nil {
		r.ending = notice{playback.Fault.Error(), true}
	} else {
		r.timeline.scene.Draw(&r.frame)
		if r.frame.Banner != "" {
			r.ending = notice{}
		}
	}
	r.timeline.seek(0)
	const maxSeconds = 90 // seconds
	for r.speed < len(speeds)-1 && len(r.timeline.inputs) > maxSeconds*speeds[r.speed] {
		r.speed++
	}
	return r
}

func (r *replay) Init() tea.Cmd { return r.setPlaying(true) }

func (r *replay) setPlaying(playing bool) tea.Cmd {
	r.tick++
	r.playing = playing && !r.timeline.atEnd()
	if !r.playing {
		return nil
	}
	next := r.tick
	return tea.Tick(time.Second/time.Duration(min(speeds[r.speed], ticksPerSecond)), func(time.Time) tea.Msg { return next })
}

func (r *replay) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	switch message := message.(type) {
	case tick:
		if message == r.tick {
			r.seek(r.timeline.at + max(1, speeds[r.speed]/ticksPerSecond))
			return r, r.setPlaying(true)
		}
	case tea.KeyPressMsg:
		return r, r.press(message.String())
	default:
		r.update(message)
		if r.mouse.scrubbing {
			return r, r.setPlaying(false)
		}
	}
	return r, nil
}

func (r *replay) press(key string) tea.Cmd {
	r.notice = notice{}
	if key == "ctrl+c" {
		return tea.Quit
	}
	if r.showingHelp {
		r.turnHelpPage(key, replayHelp)
		return nil
	}
	if to, ok := r.jumpTarget(key); ok {
		return r.stepTo(to)
	}
	switch key {
	case "space":
		if r.timeline.atEnd() {
			r.seek(0)
		}
		return r.setPlaying(!r.playing)
	case "left", "h":
		return r.stepTo(r.timeline.at - 1)
	case "right", "l":
		return r.stepTo(r.timeline.at + 1)
	case "up", "k":
		return r.changeSpeed(1)
	case "down", "j":
		return r.changeSpeed(-1)
	case "+", "=":
		return bellUnless(r.camera.zoomBy(1))
	case "-":
		return bellUnless(r.camera.zoomBy(-1))
	case "0":
		return r.viewport.press("w")
	case "[":
		return bellUnless(r.scrollPanel(-1))
	case "]":
		return bellUnless(r.scrollPanel(1))
	case "t":
		r.panelHidden = !r.panelHidden
		return bellUnless(len(r.frame.Panel) > 0)
	case "f":
		r.camera.scrolledAway = false
		return nil
	case "?":
		r.setPlaying(false)
	}
	return r.viewport.press(key)
}

func (r *replay) stepTo(to int) tea.Cmd {
	r.seek(to)
	return r.setPlaying(false)
}

func (r *replay) changeSpeed(step int) tea.Cmd {
	if r.speed+step < 0 || r.speed+step >= len(speeds) {
		return bell
	}
	r.speed += step
	return r.setPlaying(r.playing)
}

var replayHelp = slices.Concat(
	[]hint{{"space", "play or pause"}, {"← →", "one move back or forward"}, {"↑ ↓", "faster, slower"}, {"+ -", "zoom in, out"}},
	commonHelp,
	[]hint{{"f", "follow after scrolling"}, {"t [ ]", "hide or scroll a match's table"}, {"q", "quit"}},
)

func (r *replay) overlay() overlay {
	o := overlay{state: "▶", help: replayHelp, brief: []hint{{"space", "pause"}, {"←→", "step"}, {"↑↓", "speed"}, {"+-", "zoom"}}}
	if !r.playing {
		o.state = "‖"
		o.brief[0].does = "play "
	}
	o.state += fmt.Sprintf(" %d/s", speeds[r.speed])
	if r.camera.scrolledAway {
		o.brief = slices.Insert(o.brief, 1, hint{"f", "follow"})
	}
	if !r.camera.fits(r.camera.zoom) {
		o.brief = append(o.brief, hint{"w", "whole"}, hint{"HJKL", "scroll"})
	}
	o.keys = [][]hint{o.brief}
	if r.timeline.atEnd() {
		o.notice = r.ending
	}
	return o
}

func (r *replay) View() tea.View {
	view := r.view(r.overlay)
	// Only in an overview is the focus hard to find without the cursor.
	if r.camera.zoom >= zoomNarrow {
		view.Cursor = nil
	}
	return view
}
