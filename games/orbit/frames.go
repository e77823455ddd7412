package orbit

import (
	"math/bits"

	"github.com/evofarm/evofarm/games"
)

const (
	planetInk games.Colour = 0x4b5568
	borderInk games.Colour = 0x6b7280
	blastInk  games.Colour = 0xff8c1a
	wreckInk  games.Colour = 0xffffff
	labelInk  games.Colour = 0x9ca3af
)

// A livery is how a role's ships look.
type livery struct {
	figure           games.Figure
	hull, wake, beam games.Colour
}

var liveries = [...]livery{
	attacker: {figure: games.Square, hull: 0xf04747, wake: 0xb04545, beam: 0xf5c518},
	defender: {figure: games.Disc, hull: 0x2ecc71, wake: 0x2a8c57, beam: 0x38bdf8},
}

// measure takes in the border or, where there is none, every ship.
func (rec *recording) measure() int {
	const margin, most = 8, 1000
	if rec.space != emptySpace {
		return min(max(rec.space.safe, rec.space.radius)+margin, most)
	}
	furthest := 0
	for _, ships := range rec.states {
		for i := range ships {
			furthest = max(furthest, ships[i].pos.norm())
		}
	}
	return min(furthest+margin, most)
}

func (rec *recording) Legend() games.Legend {
	return games.Legend{Width: 2*rec.extent + 1, Height: 2*rec.extent + 1}
}

func (rec *recording) point(cell vec) games.Point {
	return games.Point{X: float64(cell.x + rec.extent), Y: float64(cell.y + rec.extent)}
}

// square covers the cells up to a distance from the middle one.
func (rec *recording) square(figure games.Figure, middle vec, distance int, ink games.Colour) games.Shape {
	return games.Shape{Figure: figure, At: rec.point(middle), Size: float64(2*distance + 1), Ink: ink}
}

func (rec *recording) Draw(index int, frame *games.Frame) {
	ships := rec.states[index]
	*frame = games.Frame{Shapes: frame.Shapes[:0], Focus: rec.focus(ships), Facts: facts(index, ships), Panel: panel(ships)}
	if index == len(rec.states)-1 {
		frame.Banner = rec.Outcome()
	}
	if rec.space != emptySpace {
		frame.Shapes = append(frame.Shapes,
			rec.square(games.Box, vec{}, rec.space.safe, borderInk),
			rec.square(games.Square, vec{}, rec.space.radius, planetInk),
			// A canvas rounds a square's corners, which are as deadly as the rest.
			rec.square(games.Box, vec{}, rec.space.radius, borderInk))
	}
	frame.Shapes = rec.drawLabels(frame.Shapes, ships)
	// Later layers cover earlier ones, which in a terminal is all or nothing.
	for _, layer := range []func([]games.Shape, *ship) []games.Shape{rec.drawWake, rec.drawWeapons, rec.drawHull} {
		for i := range ships {
			frame.Shapes = layer(frame.Shapes, &ships[i])
		}
	}
}

// focus follows the first attacker, which is where the action is.
func (rec *recording) focus(ships []ship) games.Point {
	var cell vec
	for i := range ships {
		if ships[i].role == attacker {
			cell = ships[i].pos
			break
		}
	}
	return rec.point(vec{min(max(cell.x, -rec.extent), rec.extent), min(max(cell.y, -rec.extent), rec.extent)})
}

// hullSize grows with a ship's total, from 2 cells for a bare core.
func hullSize(s *ship) float64 { return min(1.6+0.4*float64(bits.Len(uint(s.total()))), 5) }

// drawWake shows the velocity, as a line to where it alone would take the ship.
func (rec *recording) drawWake(shapes []games.Shape, s *ship) []games.Shape {
	if !s.alive() || s.vel == (vec{}) {
		return shapes
	}
	return append(shapes, games.Shape{Figure: games.Line, At: rec.point(s.pos), To: rec.point(s.pos.plus(s.vel)), Size: 0.3, Ink: liveries[s.role].wake})
}

func (rec *recording) drawWeapons(shapes []games.Shape, s *ship) []games.Shape {
	if s.did.has(opShoot) {
		const thinnest, damagePerCell, mostDamage = 0.2, 100, 400
		thickness := thinnest + float64(min(s.did.shot.damage, mostDamage))/damagePerCell
		beam := liveries[s.role].beam
		shapes = append(shapes,
			games.Shape{Figure: games.Line, At: rec.point(s.pos), To: rec.point(s.did.shot.target), Size: thickness, Ink: beam},
			rec.square(games.Ring, s.did.shot.target, 3, beam))
	}
	if s.did.has(opDetonate) {
		shapes = append(shapes,
			rec.square(games.Box, s.pos, (s.did.blast-1)/blastFade, blastInk),
			rec.square(games.Disc, s.pos, 2, blastInk))
	}
	return shapes
}

func (rec *recording) drawHull(shapes []games.Shape, s *ship) []games.Shape {
	hull := games.Shape{Figure: liveries[s.role].figure, At: rec.point(s.pos), Size: hullSize(s), Ink: liveries[s.role].hull}
	if !s.alive() {
		hull.Figure = games.Letter
		hull.Text = "×"
		hull.Size = 7
		hull.Ink = wreckInk
	}
	return append(shapes, hull)
}
