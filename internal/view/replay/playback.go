// Package replay turns an answer into frames for the dashboard's viewer. A Playback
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
	// maxCells bounds a frame.
	maxCells = 16 << 20
	// A playback has up to maxCheckpoints, which together hold about checkpointCells.
	maxCheckpoints  = 64
	checkpointCells = 16 << 20
	// minStride avoids checkpoints so close together that they would save no time.
	minStride = 256
)

// A Playback is one answer being played. Frame n shows the game after n inputs.
// Its methods may be called concurrently.
type Playback struct {
	game   games.Info
	legend games.Legend
	// cells is how many each frame has.
	cells  int
	inputs []games.Input
	fault  string

	// checkpoints has the scene at every stride-th frame. cloning guards those scenes.
	checkpoints []games.Scene
	stride      int
	cloning     sync.Mutex
}

// Open plays an answer to its end, or to the input that breaks a rule.
func Open(ctx context.Context, game games.Info, problem games.Problem, answer []byte) (*Playback, error) {
	visible, ok := problem.(games.Visible)
	if !ok {
		return nil, ErrNoFrames
	}
	return Of(ctx, game, visible, answer)
}

// Of is Open for what need not be a problem, such as a recorded match.
func Of(ctx context.Context, game games.Info, visible games.Visible, answer []byte) (_ *Playback, err error) {
	defer problemfile.Contain(&err)
	p := &Playback{game: game, legend: visible.Legend()}
	scene := visible.NewScene()
	if err := p.measure(scene); err != nil {
		return nil, err
	}
	var unread error
	p.inputs, unread = visible.Inputs(answer)
	if unread != nil && !errors.Is(unread, games.ErrInvalid) {
		return nil, unread
	}
	refusal, err := p.makeCheckpoints(ctx, scene)
	if err != nil {
		return nil, err
	}
	if fault := cmp.Or(refusal, unread); fault != nil {
		p.fault = fault.Error()
	}
	return p, nil
}

// measure learns from the first frame how many cells they all have.
func (p *Playback) measure(scene games.Scene) error {
	var first games.Frame
	scene.Draw(&first)
	width, height := p.legend.Width, p.legend.Height
	if len(first.Cells) > 0 {
		p.cells = width * height
	}
	if width < 1 || height < 1 || p.cells > maxCells {
		return fmt.Errorf("a board of %dx%d cannot be replayed; it must have from 1 to %d cells", width, height, maxCells)
	}
	return nil
}

// makeCheckpoints plays the inputs, and ends the playback before the first input that the
// scene refuses.
func (p *Playback) makeCheckpoints(ctx context.Context, scene games.Scene) (refusal, err error) {
	checkpoints := min(maxCheckpoints, max(1, checkpointCells/max(1, p.cells)))
	p.stride = max(minStride, len(p.inputs)/checkpoints+1)
	for n := 0; ctx.Err() == nil; n++ {
		if n%p.stride == 0 {
			p.checkpoints = append(p.checkpoints, scene.Clone())
		}
		if n == len(p.inputs) {
			return nil, nil
		}
		if err := scene.Play(p.inputs[n]); errors.Is(err, games.ErrInvalid) {
			p.inputs = p.inputs[:n]
			return err, nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, ctx.Err()
}

// sceneAt returns a scene of the caller's own at frame n.
func (p *Playback) sceneAt(ctx context.Context, n int) (games.Scene, error) {
	scene := p.cloneCheckpoint(n / p.stride)
	return scene, p.advance(ctx, scene, n-n%p.stride, n)
}

func (p *Playback) cloneCheckpoint(i int) games.Scene {
	p.cloning.Lock()
	defer p.cloning.Unlock()
	return p.checkpoints[i].Clone()
}

func (p *Playback) advance(ctx context.Context, scene games.Scene, from, to int) error {
	for n := from; n < to && ctx.Err() == nil; n++ {
		if err := scene.Play(p.inputs[n]); err != nil {
			// Drop the error's type: the fault is the game's, so it must not be ErrInvalid.
			return fmt.Errorf("the game refused input %d, which it took before: %s", n+1, err.Error())
		}
	}
	return ctx.Err()
}
