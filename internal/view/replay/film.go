// Package replay turns an answer into frames for the dashboard's viewer. A Film
// is played through once, and then gives any stretch of itself as a small Chunk.
package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// ErrNoFrames means that a problem is not games.Visible.
var ErrNoFrames = errors.New("this game has no pictures, so its answers cannot be replayed")

const (
	// mostCells bounds a frame.
	mostCells = 16 << 20
	// A film has up to mostMarks, which together hold about markedCells.
	mostMarks, markedCells = 64, 16 << 20
	// leastStride saves a short film from marks that would gain it nothing.
	leastStride = 256
)

// A Film is one answer being played. Frame n shows the game after n inputs.
// Its methods may be called concurrently.
type Film struct {
	game   games.Info
	legend games.Legend
	// cells is how many each frame has.
	cells  int
	inputs []games.Input
	fault  string

	// marks has the scene at every stride-th frame. cloning guards them.
	marks   []games.Scene
	stride  int
	cloning sync.Mutex
}

// Open plays an answer to its end, or to the input that breaks a rule.
func Open(ctx context.Context, game games.Info, problem games.Problem, answer []byte) (*Film, error) {
	visible, ok := problem.(games.Visible)
	if !ok {
		return nil, ErrNoFrames
	}
	return Of(ctx, game, visible, answer)
}

// Of is Open for what need not be a problem, such as a recorded match.
func Of(ctx context.Context, game games.Info, visible games.Visible, answer []byte) (_ *Film, err error) {
	defer problemfile.Contain(&err)
	f := &Film{game: game, legend: visible.Legend()}
	scene := visible.NewScene()
	if err := f.measure(scene); err != nil {
		return nil, err
	}
	var unread error
	f.inputs, unread = visible.Inputs(answer)
	if unread != nil && !errors.Is(unread, games.ErrInvalid) {
		return nil, unread
	}
	refusal, err := f.mark(ctx, scene)
	if err != nil {
		return nil, err
	}
	if fault := cmp.Or(refusal, unread); fault != nil {
		f.fault = fault.Error()
	}
	return f, nil
}

// measure learns from the first frame how many cells they all have.
func (f *Film) measure(scene games.Scene) error {
	var first games.Frame
	scene.Draw(&first)
	width, height := f.legend.Width, f.legend.Height
	if len(first.Cells) > 0 {
		f.cells = width * height
	}
	if width < 1 || height < 1 || f.cells > mostCells {
		return fmt.Errorf("a board of %dx%d cannot be replayed; it must have from 1 to %d cells", width, height, mostCells)
	}
	return nil
}

// mark plays the inputs, and ends the film before any that the scene refuses.
func (f *Film) mark(ctx context.Context, scene games.Scene) (refusal, err error) {
	marks := min(mostMarks, max(1, markedCells/max(1, f.cells)))
	f.stride = max(leastStride, len(f.inputs)/marks+1)
	for n := 0; ctx.Err() == nil; n++ {
		if n%f.stride == 0 {
			f.marks = append(f.marks, scene.Clone())
		}
		if n == len(f.inputs) {
			return nil, nil
		}
		if err := scene.Play(f.inputs[n]); errors.Is(err, games.ErrInvalid) {
			f.inputs = f.inputs[:n]
			return err, nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, ctx.Err()
}

// sceneAt returns a scene of the caller's own at frame n.
func (f *Film) sceneAt(ctx context.Context, n int) (games.Scene, error) {
	scene := f.cloneMark(n / f.stride)
	return scene, f.advance(ctx, scene, n-n%f.stride, n)
}

func (f *Film) cloneMark(i int) games.Scene {
	f.cloning.Lock()
	defer f.cloning.Unlock()
	return f.marks[i].Clone()
}

func (f *Film) advance(ctx context.Context, scene games.Scene, from, to int) error {
	for n := from; n < to && ctx.Err() == nil; n++ {
		if err := scene.Play(f.inputs[n]); err != nil {
			// It is no longer ErrInvalid: the answer is not to blame.
			return fmt.Errorf("the game refused input %d, which it took before: %s", n+1, err.Error())
		}
	}
	return ctx.Err()
}
