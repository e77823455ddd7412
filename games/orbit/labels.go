package orbit

import (
	"math"
	"slices"
	"strconv"

	"github.com/evofarm/evofarm/games"
)

// A patch is the room that a ship or a label takes up.
type patch struct {
	middle        games.Point
	width, height float64
}

func (p patch) overlaps(q patch) bool {
	return 2*math.Abs(p.middle.X-q.middle.X) < p.width+q.width && 2*math.Abs(p.middle.Y-q.middle.Y) < p.height+q.height
}

// drawLabels puts each id below or above its ship, away from its velocity if it
// can. In the thick of a swarm, where there is room for neither, it is left to the panel.
func (rec *recording) drawLabels(shapes []games.Shape, ships []ship) []games.Shape {
	const size, digitWidth, digitHeight, gap = 4.5, 2.9, 3.8, 0.4
	// No duel has more ships, and the work grows with their square.
	const most = 512
	ships = ships[:min(len(ships), most)]
	taken := make([]patch, len(ships), 2*len(ships))
	for i := range ships {
		taken[i] = patch{rec.point(ships[i].pos), hullSize(&ships[i]), hullSize(&ships[i])}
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
			label := patch{games.Point{X: hull.middle.X, Y: hull.middle.Y + offset}, digitWidth * float64(len(text)), digitHeight}
			if !slices.ContainsFunc(taken, label.overlaps) {
				taken = append(taken, label)
				shapes = append(shapes, games.Shape{Figure: games.Letter, At: label.middle, Size: size, Ink: labelInk, Text: text})
				break
			}
		}
	}
	return shapes
}
