package screen

import (
	"context"
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/evofarm/evofarm/games"
)

// A Film is what a replay shows. It need not come from an answer: any inputs
// that the subject's scenes take will do.
type Film struct {
	Subject
	Inputs []games.Input
	// Verdict is shown at the end, unless there is a Fault.
	Verdict string
	Fault   error
}

// Replay shows a film until the user quits or ctx ends. It stops before an input
// that the game refuses.
func Replay(ctx context.Context, terminal Terminal, film Film) error {
	return terminal.run(ctx, newReplay(film))
}

type replay struct {
	stage
	ending  notice
	playing bool
	// speed is a place in speeds.
	speed int
	// beat numbers the timer that is in force; those before it are ignored.
	beat beat
}

type beat int

// speeds are in inputs a second. Beyond beatsPerSecond, each beat plays several.
var speeds = []int{1, 2, 5, 10, 20, 40, 100, 200, 400, 1000, 2000, 4000, 10_000, 20_000}

const beatsPerSecond = 20

func newReplay(film Film) *replay {
	r := &replay{stage: newStage(film.Subject), ending: notice{text: film.Verdict}, speed: slices.Index(speeds, 10)}
	if refusal := r.tape.load(film.Inputs); refusal != nil {
		r.ending = notice{fmt.Sprintf("Move %d is refused: %v", r.tape.at+1, refusal), true}
	} else if film.Fault != nil {
		r.ending = notice{film.Fault.Error(), true}
	} else if r.tape.scene.Draw(&r.frame); r.frame.Banner != "" {
		r.ending = notice{}
	}
	r.tape.seek(0)
	const longestShow = 90 // seconds
	for r.speed < len(speeds)-1 && len(r.tape.inputs) > longestShow*speeds[r.speed] {
		r.speed++
	}
	return r
}

func (r *replay) Init() tea.Cmd { return r.setPlaying(true) }

func (r *replay) setPlaying(playing bool) tea.Cmd {
	r.beat++
	r.playing = playing && !r.tape.atEnd()
	if !r.playing {
		return nil
	}
	next := r.beat
	return tea.Tick(time.Second/time.Duration(min(speeds[r.speed], beatsPerSecond)), func(time.Time) tea.Msg { return next })
}

func (r *replay) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	switch message := message.(type) {
	case beat:
		if message == r.beat {
			r.seek(r.tape.at + max(1, speeds[r.speed]/beatsPerSecond))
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
	if r.helping {
		r.turnHelpPage(key, replayHelp)
		return nil
	}
	if to, ok := r.wind(key); ok {
		return r.stepTo(to)
	}
	switch key {
	case "space":
		if r.tape.atEnd() {
			r.seek(0)
		}
		return r.setPlaying(!r.playing)
	case "left", "h":
		return r.stepTo(r.tape.at - 1)
	case "right", "l":
		return r.stepTo(r.tape.at + 1)
	case "up", "k":
		return r.changeSpeed(1)
	case "down", "j":
		return r.changeSpeed(-1)
	case "+", "=":
		return ringUnless(r.camera.zoomBy(1))
	case "-":
		return ringUnless(r.camera.zoomBy(-1))
	case "0":
		return r.stage.press("w")
	case "[":
		return ringUnless(r.scrollPanel(-1))
	case "]":
		return ringUnless(r.scrollPanel(1))
	case "t":
		r.panelHidden = !r.panelHidden
		return ringUnless(len(r.frame.Panel) > 0)
	case "f":
		r.camera.roaming = false
		return nil
	case "?":
		r.setPlaying(false)
	}
	return r.stage.press(key)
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
	[]hint{{"space", "play or pause"}, {"← →", "one move back or on"}, {"↑ ↓", "faster, slower"}, {"+ -", "zoom in, out"}},
	commonHelp,
	[]hint{{"f", "follow after scrolling"}, {"t [ ]", "hide or scroll a match's table"}, {"q", "quit"}},
)

func (r *replay) dress() dressing {
	d := dressing{state: "▶", help: replayHelp, brief: []hint{{"space", "pause"}, {"←→", "step"}, {"↑↓", "speed"}, {"+-", "zoom"}}}
	if !r.playing {
		d.state = "‖"
		d.brief[0].does = "play "
	}
	d.state += fmt.Sprintf(" %d/s", speeds[r.speed])
	if r.camera.roaming {
		d.brief = slices.Insert(d.brief, 1, hint{"f", "follow"})
	}
	if !r.camera.fits(r.camera.zoom) {
		d.brief = append(d.brief, hint{"w", "whole"}, hint{"HJKL", "scroll"})
	}
	d.keys = [][]hint{d.brief}
	if r.tape.atEnd() {
		d.notice = r.ending
	}
	return d
}

func (r *replay) View() tea.View {
	view := r.view(r.dress)
	// Only in an overview is the focus hard to find without the cursor.
	if r.camera.zoom >= zoomNarrow {
		view.Cursor = nil
	}
	return view
}
