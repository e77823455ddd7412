package replay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/evofarm/evofarm/internal/problemfile"
)

// ErrRange means that a film has no such frames.
var ErrRange = errors.New("no such frames")

// A chunk ends at the first of these limits, but always has one frame.
const (
	mostFrames = 512
	drawnCells = 32 << 20
	// deltaBytes does not count the first frame.
	deltaBytes = 1 << 20
	// longestStep bounds the inputs between two frames, and playedInputs those of a chunk.
	longestStep, playedInputs = 1 << 14, 1 << 15
	// drawingTime is for a game that is slower than its size suggests.
	drawingTime = 250 * time.Millisecond
)

// A Chunk is the frames From, From+Every and so on. One that would lie past
// the end of the film is its last frame instead.
type Chunk struct {
	From  int `json:"from"`
	Every int `json:"every"`
	// Frames are each a delta. The first stands alone.
	Frames []json.RawMessage `json:"frames"`
}

func (f *Film) span() int { return min(mostFrames, drawnCells/max(1, f.cells)) }

// Chunk draws every so many frames, starting at one, for as long as its limits allow.
func (f *Film) Chunk(ctx context.Context, from, every int) (_ Chunk, err error) {
	defer problemfile.Contain(&err)
	last := len(f.inputs)
	if from < 0 || from > last || every < 1 || every > longestStep {
		return Chunk{}, fmt.Errorf("%w: from must be from 0 to %d, and every from 1 to %d", ErrRange, last, longestStep)
	}
	scene, err := f.sceneAt(ctx, from)
	if err != nil {
		return Chunk{}, err
	}
	chunk := Chunk{From: from, Every: every}
	camera := newCamera(f.game, f.cells)
	size := 0
	began := time.Now()
	for n := from; ; {
		frame, err := camera.shoot(scene)
		if err != nil {
			return Chunk{}, fmt.Errorf("frame %d: %w", n, err)
		}
		chunk.Frames = append(chunk.Frames, frame)
		if n > from {
			size += len(frame)
		}
		next := min(last, n+every)
		if n == last || len(chunk.Frames) == f.span() || size >= deltaBytes || next-from >= playedInputs || time.Since(began) > drawingTime {
			return chunk, nil
		}
		if err := f.advance(ctx, scene, n, next); err != nil {
			return Chunk{}, err
		}
		n = next
	}
}
