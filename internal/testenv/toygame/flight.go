package toygame

import (
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A flight is a game of Hive in progress.
type flight struct {
	*comb
	cells        []uint8
	x, y, filled int
	keys         []byte
}

// target is where a key leads, if that is in the comb.
func (f *flight) target(key games.Input) (x, y int, ok bool) {
	west := f.x - 1 + f.y%2
	to, known := map[games.Input][2]int{
		'e': {west, f.y - 1}, 'r': {west + 1, f.y - 1},
		's': {f.x - 1, f.y}, 'f': {f.x + 1, f.y},
		'x': {west, f.y + 1}, 'c': {west + 1, f.y + 1},
	}[key]
	return to[0], to[1], known && to[0] >= 0 && to[0] < f.width && to[1] >= 0 && to[1] < f.height
}

func (f *flight) Controls() (controls []games.Control) {
	for _, key := range flightKeys {
		if _, _, ok := f.target(games.Input(key)); ok {
			controls = append(controls, games.Control{Keys: []string{string(key)}, Help: "fly", Input: games.Input(key)})
		}
	}
	return controls
}

func (f *flight) Play(key games.Input) error {
	x, y, ok := f.target(key)
	if !ok {
		return games.Invalid("flight %d, %q, does not end in the comb", len(f.keys)+1, rune(key))
	}
	f.x = x
	f.y = y
	f.keys = append(f.keys, byte(key))
	if cell := &f.cells[y*f.width+x]; *cell != honey {
		*cell = honey
		f.filled++
	}
	return nil
}

func (f *flight) Answer() []byte       { return slices.Clone(f.keys) }
func (f *flight) Score() (int64, bool) { return hiveBonus + int64(f.filled), true }

func (f *flight) Clone() games.Scene {
	clone := *f
	clone.cells = slices.Clone(f.cells)
	clone.keys = slices.Clip(f.keys)
	return &clone
}

func (f *flight) Draw(frame *games.Frame) {
	if f.game.BeforeDraw != nil {
		f.game.BeforeDraw(len(f.keys))
	}
	bee := games.Point{X: float64(f.x), Y: float64(f.y)}
	door := games.Point{}
	*frame = games.Frame{
		Cells: append(frame.Cells[:0], f.cells...),
		Focus: bee,
		Facts: append(frame.Facts[:0], games.Fact{Label: "honey", Value: fmt.Sprintf("%d/%d", f.filled, len(f.cells))}),
	}
	if bee != door {
		frame.Shapes = []games.Shape{
			{Figure: games.Line, At: door, To: bee, Size: 0.06, Ink: 0xffffff},
			{Figure: games.Square, At: door, Size: 0.4, Ink: 0x30c0c0},
			{Figure: games.Disc, At: bee, Size: 0.7, Ink: 0xd02020},
			{Figure: games.Ring, At: bee, Size: 1.5, Ink: 0xffffff},
			{Figure: games.Letter, At: games.Point{X: bee.X, Y: bee.Y - 1.3}, Size: 0.7, Ink: 0xffffff, Text: "<bee>"},
		}
	}
	if f.game.OnlyShapes {
		frame.Cells = nil
	}
	if f.filled == len(f.cells) {
		frame.Banner = "The comb is <i>full</i>"
	}
}
