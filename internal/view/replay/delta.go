package replay

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A delta is a frame, less the cells, shapes, facts and panel that it shares with the one before.
type delta struct {
	// Cells is a patch. That of a chunk's first frame applies to all zeros.
	Cells  []byte      `json:"cells,omitempty"`
	Shapes []shape     `json:"shapes,omitzero"`
	Facts  [][2]string `json:"facts,omitzero"`
	Panel  [][]string  `json:"panel,omitzero"`
	Focus  point       `json:"focus"`
	// Score is text, as JavaScript would round a number.
	Score  string `json:"score,omitempty"`
	Banner string `json:"banner,omitempty"`
}

type point [2]float64

type shape struct {
	Figure string  `json:"figure"`
	At     point   `json:"at"`
	To     point   `json:"to"`
	Size   float64 `json:"size"`
	Ink    string  `json:"ink"`
	Text   string  `json:"text,omitempty"`
}

// A deltaEncoder makes the deltas of one chunk.
type deltaEncoder struct {
	game games.Info
	// before is a copy, since a scene may draw into memory that it keeps.
	before, now games.Frame
}

func newDeltaEncoder(game games.Info, cells int) *deltaEncoder {
	return &deltaEncoder{game: game, before: games.Frame{Cells: make([]uint8, cells)}}
}

func (e *deltaEncoder) encode(scene games.Scene) (json.RawMessage, error) {
	before, now := &e.before, &e.now
	scene.Draw(now)
	if len(now.Cells) != len(before.Cells) {
		return nil, fmt.Errorf("the game drew %d cells, where it should draw %d", len(now.Cells), len(before.Cells))
	}
	d := delta{Cells: patch(before.Cells, now.Cells), Focus: pointOf(now.Focus), Banner: now.Banner}
	if score, ok := scene.Score(); ok {
		d.Score = e.game.FormatScore(score)
	}
	if !slices.Equal(before.Shapes, now.Shapes) {
		before.Shapes = slices.Clone(now.Shapes)
		d.Shapes = make([]shape, len(now.Shapes))
		for i, s := range now.Shapes {
			d.Shapes[i] = shape{figureName(s.Figure), pointOf(s.At), pointOf(s.To), finite(s.Size), css(s.Ink), s.Text}
		}
	}
	if !slices.Equal(before.Facts, now.Facts) {
		before.Facts = slices.Clone(now.Facts)
		d.Facts = make([][2]string, len(now.Facts))
		for i, fact := range now.Facts {
			d.Facts[i] = [2]string{fact.Label, fact.Value}
		}
	}
	if !slices.EqualFunc(before.Panel, now.Panel, slices.Equal) {
		d.Panel = make([][]string, len(now.Panel))
		for i, row := range now.Panel {
			d.Panel[i] = append([]string{}, row...)
		}
		before.Panel = d.Panel
	}
	return json.Marshal(d)
}

func pointOf(p games.Point) point { return point{finite(p.X), finite(p.Y)} }

// finite gives 0 for what JSON cannot carry, so that one stray shape does not stop a replay.
func finite(x float64) float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return 0
	}
	return x
}

// patch changes cells into want, and returns how: a series of runs, each the
// number of cells to skip and the number to set, as uvarints, and then their looks.
func patch(cells, want []uint8) (runs []byte) {
	// Up to bridge unchanged cells cost no more than a new run would.
	const bridge = 2
	for done := 0; ; {
		start := done + commonPrefix(cells[done:], want[done:])
		if start == len(want) {
			return runs
		}
		end := start + 1
		for i := end; i < len(want) && i <= end+bridge; i++ {
			if cells[i] != want[i] {
				end = i + 1
			}
		}
		runs = binary.AppendUvarint(runs, uint64(start-done))
		runs = binary.AppendUvarint(runs, uint64(end-start))
		runs = append(runs, want[start:end]...)
		copy(cells[start:end], want[start:end])
		done = end
	}
}

// commonPrefix compares by the block, since few cells change in a move.
func commonPrefix(a, b []uint8) (n int) {
	const block = 256
	for n+block <= len(a) && bytes.Equal(a[n:n+block], b[n:n+block]) {
		n += block
	}
	for n < len(a) && a[n] == b[n] {
		n++
	}
	return n
}
