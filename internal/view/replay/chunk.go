package replay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/evofarm/evofarm/internal/problemfile"
)

// ErrRange means that a playback has no such frames.
var ErrRange = errors.New("no such frames")

// A chunk ends at the first of these limits, but always has one frame.
const (
	maxFrames     = 512
	maxDrawnCells = 32 << 20
	// maxDeltaBytes does not count the first frame.
	maxDeltaBytes = 1 << 20
	// maxStep bounds the inputs between two frames, and maxChunkInputs the inputs of a chunk.
	maxStep        = 1 << 14
	maxChunkInputs = 1 << 15
	// maxDrawingTime is for a game that is slower than its size suggests.
	maxDrawingTime = 250 * time.Millisecond
)

// A Chunk is the frames From, From+Every and so on. One that would lie past
// the end of the playback is its last frame instead.
type Chunk struct {
	From  int `json:"from"`
	Every int `json:"every"`
	// Frames are each a delta. The first stands alone.
	Frames []json.RawMessage `json:"frames"`
}

func (p *Playback) span() int { return min(maxFrames, maxDrawnCells/max(1, p.cells)) }

// Chunk draws every so many frames, starting at one, for as long as its limits allow.
func (p *Playback) Chunk(ctx context.Context, from, every int) (_ Chunk, err error) {
	defer problemfile.Contain(&err)
	last := len(p.inputs)
	if from < 0 || from > last || every < 1 || every > maxStep {
		return Chunk{}, fmt.Errorf("%w: from must be from 0 to %d, and every from 1 to %d", ErrRange, last, maxStep)
	}
	scene, err := p.sceneAt(ctx, from)
	if err != nil {
		return Chunk{}, err
	}
	chunk := Chunk{From: from, Every: every}
	encoder := newDeltaEncoder(p.game, p.cells)
	size := 0
	began := time.Now()
	for n := from; ; {
		frame, err := encoder.encode(scene)
		if err != nil {
			return Chunk{}, fmt.Errorf("frame %d: %w", n, err)
		}
		chunk.Frames = append(chunk.Frames, frame)
		if n > from {
			size += len(frame)
		}
		next := min(last, n+every)
		if n == last || len(chunk.Frames) == p.span() || size >= maxDeltaBytes || next-from >= maxChunkInputs || time.Since(began) > maxDrawingTime {
			return chunk, nil
		}
		if err := p.advance(ctx, scene, n, next); err != nil {
			return Chunk{}, err
		}
		n = next
	}
}
