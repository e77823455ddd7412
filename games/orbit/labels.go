package orbit

import (
	"math"
	"slices"
	"strconv"

	"github.com/evofarm/evofarm/games"
)

// A rectangle is the area that a ship or a label covers.
type rectangle struct {
	middle        games.Point
	width, height float64
}

func (p rectangle) overlaps(q rectangle) bool {
	return 2*math.Abs(p.middle.X-q.middle.X) < p.width+q.width && 2*math.Abs(p.middle.Y-q.middle.Y) < p.height+q.height
}

// drawLabels puts each id above or below its ship, if possible on the side away from
// the velocity. If neither side has room, the id is shown only in the panel.
func (rec *recording) drawLabels(shapes []games.Shape, ships []ship) []games.Shape {
	const (
		size        = 4.5
		digitWidth  = 2.9
		digitHeight = 3.8
		gap         = 0.4
	)
	// No duel has more ships than this, and the work is quadratic in their number.
	const maxLabels = 512
	ships = ships[:min(len(ships), maxLabels)]
	taken := make([]rectangle, len(ships), 2*len(ships))
	for i := range ships {
		taken[i] = rectangle{rec.point(ships[i].pos), hullSize(&ships[i]), hullSize(&ships[i])}
	}
	for i := range ships {
		text := strconv.Itoa(ships[i].id)
		hull := taken[i]
		for _, other := range taken[:len(ships)] {
			if other.middle == hull.middle && other.height > hull.height {
				hull = other
			}
		}
		behind := (hull.height+digitHeight)/2 + gap
		if ships[i].vel.y >= 0 {
			behind = -behind
		}
		for _, offset := range [...]float64{behind, -behind} {
			label := rectangle{games.Point{X: hull.middle.X, Y: hull.middle.Y + offset}, digitWidth * float64(len(text)), digitHeight}
			if !slices.ContainsFunc(taken, label.overlaps) {
				taken = append(taken, label)
				shapes = append(shapes, games.Shape{Figure: games.Letter, At: label.middle, Size: size, Ink: labelInk, Text: text})
				break
			}
		}
	}
	return shapes
}
