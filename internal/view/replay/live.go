package replay

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// Live is a game that someone is playing by clicks. Its methods may be called
// concurrently, and none waits while another's click is being played.
type Live struct {
	// blank has the game, its legend and its start, and no inputs.
	blank   *Playback
	visible games.Visible

	mu   sync.Mutex
	now  *history
	best games.Scene
}

// A history is the scenes so far and a place among them. It never changes.
type history struct {
	// serial is higher than that of any earlier history.
	serial int
	// scenes begin with the start. Those after the place can be redone.
	scenes []games.Scene
	place  int
}

// A LiveFrame is the current state of a Live game.
type LiveFrame struct {
	Outline Outline `json:"outline"`
	// Serial must come with a click, which is dropped if the game has gone on since.
	Serial int `json:"serial"`
	// Undos and Redos are how many there can be.
	Undos int `json:"undos"`
	Redos int `json:"redos"`
	// Frame is a delta that stands alone.
	Frame json.RawMessage `json:"frame"`
}

// IsClickable reports whether a problem is played by clicks.
func IsClickable(problem games.Visible) bool {
	_, ok := problem.NewScene().(games.Clickable)
	return ok
}

// NewLive starts a problem of which IsClickable is true.
func NewLive(game games.Info, visible games.Visible) (*Live, error) {
	start := visible.NewScene()
	l := &Live{blank: &Playback{game: game, legend: visible.Legend()}, visible: visible, now: &history{scenes: []games.Scene{start}}, best: start}
	return l, l.blank.measure(start)
}

// current also returns a scene of the caller's own.
func (l *Live) current() (*history, games.Scene) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.now, l.now.scenes[l.now.place].Clone()
}

// LiveFrame draws the game.
func (l *Live) LiveFrame() (_ LiveFrame, err error) {
	defer problemfile.Contain(&err)
	now, scene := l.current()
	frame, err := newDeltaEncoder(l.blank.game, l.blank.cells).encode(scene)
	return LiveFrame{Outline: l.blank.Outline(), Serial: now.serial, Undos: now.place, Redos: len(now.scenes) - 1 - now.place, Frame: frame}, err
}

// Click plays a click on the LiveFrame with the serial, and drops what could have been redone.
func (l *Live) Click(serial int, at games.Point) (err error) {
	defer problemfile.Contain(&err)
	before, scene := l.current()
	input, ok := scene.(games.Clickable).Click(at)
	if !ok || serial != before.serial {
		return nil
	}
	if err := scene.Play(input); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.now == before {
		l.replace(slices.Concat(before.scenes[:before.place+1], []games.Scene{scene}), before.place+1)
		l.consider(scene)
	}
	return nil
}

// Step undoes clicks if by is negative, and otherwise redoes them, as far as it can.
func (l *Live) Step(by int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.now
	l.replace(now.scenes, now.place+max(-now.place, min(by, len(now.scenes)-1-now.place)))
}

// Resume goes to the end of an answer. One that breaks a rule changes nothing.
func (l *Live) Resume(ctx context.Context, answer []byte) (err error) {
	defer problemfile.Contain(&err)
	inputs, err := l.visible.Inputs(answer)
	if err != nil {
		return err
	}
	return l.Follow(ctx, inputs)
}

// Follow is Resume for an answer's inputs.
func (l *Live) Follow(ctx context.Context, inputs []games.Input) error {
	scenes := []games.Scene{l.visible.NewScene()}
	for i, input := range inputs {
		scenes = append(scenes, scenes[i].Clone())
		if err := errors.Join(scenes[i+1].Play(input), ctx.Err()); err != nil {
			return err
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.replace(scenes, len(inputs))
	for _, scene := range scenes {
		l.consider(scene)
	}
	return nil
}

func (l *Live) replace(scenes []games.Scene, place int) {
	l.now = &history{l.now.serial + 1, scenes, place}
}

// consider keeps the best scene or, until one has a score, the last.
func (l *Live) consider(scene games.Scene) {
	score, scored := scene.Score()
	if best, ok := l.best.Score(); !ok || scored && l.blank.game.Direction.Better(score, best) {
		l.best = scene
	}
}

// Answer returns the answer of the current scene.
func (l *Live) Answer() []byte {
	_, scene := l.current()
	return scene.Answer()
}

// Best is the answer of the best position that was reached, even if it was undone.
func (l *Live) Best() []byte {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.best.Answer()
}
