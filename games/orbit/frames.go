package orbit

import (
	"math/bits"

	"github.com/evofarm/evofarm/games"
)

const (
	planetInk games.Colour = 0x4b5568
	borderInk games.Colour = 0x6b7280
	blastInk  games.Colour = 0xff8c1a
	deadInk   games.Colour = 0xffffff
	labelInk  games.Colour = 0x9ca3af
)

// shipColours is how the ships of one role are drawn.
type shipColours struct {
	figure               games.Figure
	hull, velocity, beam games.Colour
}

var coloursByRole = [...]shipColours{
	attacker: {figure: games.Square, hull: 0xf04747, velocity: 0xb04545, beam: 0xf5c518},
	defender: {figure: games.Disc, hull: 0x2ecc71, velocity: 0x2a8c57, beam: 0x38bdf8},
}

// measure returns an extent that shows the border or, if there is no border, every
// ship.
func (rec *recording) measure() int {
	const (
		margin    = 8
		maxExtent = 1000
	)
	if rec.space != emptySpace {
		return min(max(rec.space.safe, rec.space.radius)+margin, maxExtent)
	}
	furthest := 0
	for _, ships := range rec.states {
		for i := range ships {
			furthest = max(furthest, ships[i].pos.norm())
		}
	}
	return min(furthest+margin, maxExtent)
}

func (rec *recording) Legend() games.Legend {
	return games.Legend{Width: 2*rec.extent + 1, Height: 2*rec.extent + 1}
}

func (rec *recording) point(cell vec) games.Point {
	return games.Point{X: float64(cell.x + rec.extent), Y: float64(cell.y + rec.extent)}
}

// square returns a shape that covers the cells within distance of middle.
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
			// Outline the planet: a canvas draws a square with round corners, but the corners
			// destroy ships too.
			rec.square(games.Box, vec{}, rec.space.radius, borderInk))
	}
	frame.Shapes = rec.drawLabels(frame.Shapes, ships)
	// Later layers cover earlier ones. In a terminal they hide the earlier ones completely.
	for _, layer := range []func([]games.Shape, *ship) []games.Shape{rec.drawVelocity, rec.drawWeapons, rec.drawHull} {
		for i := range ships {
			frame.Shapes = layer(frame.Shapes, &ships[i])
		}
	}
}

// focus returns the position of the first attacker, where most fighting happens.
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

// hullSize grows with a ship's total. A ship with only one core is 2 cells wide.
func hullSize(s *ship) float64 { return min(1.6+0.4*float64(bits.Len(uint(s.total()))), 5) }

// drawVelocity draws a line from the ship to its position plus its velocity.
func (rec *recording) drawVelocity(shapes []games.Shape, s *ship) []games.Shape {
	if !s.alive() || s.vel == (vec{}) {
		return shapes
	}
	return append(shapes, games.Shape{Figure: games.Line, At: rec.point(s.pos), To: rec.point(s.pos.plus(s.vel)), Size: 0.3, Ink: coloursByRole[s.role].velocity})
}

func (rec *recording) drawWeapons(shapes []games.Shape, s *ship) []games.Shape {
	if s.done.has(opShoot) {
		const (
			minThickness  = 0.2
			damagePerCell = 100
			maxDamage     = 400
		)
		thickness := minThickness + float64(min(s.done.shot.damage, maxDamage))/damagePerCell
		beam := coloursByRole[s.role].beam
		shapes = append(shapes,
			games.Shape{Figure: games.Line, At: rec.point(s.pos), To: rec.point(s.done.shot.target), Size: thickness, Ink: beam},
			rec.square(games.Ring, s.done.shot.target, 3, beam))
	}
	if s.done.has(opDetonate) {
		shapes = append(shapes,
			rec.square(games.Box, s.pos, (s.done.blast-1)/blastFade, blastInk),
			rec.square(games.Disc, s.pos, 2, blastInk))
	}
	return shapes
}

func (rec *recording) drawHull(shapes []games.Shape, s *ship) []games.Shape {
	hull := games.Shape{Figure: coloursByRole[s.role].figure, At: rec.point(s.pos), Size: hullSize(s), Ink: coloursByRole[s.role].hull}
	if !s.alive() {
		hull.Figure = games.Letter
		hull.Text = "×"
		hull.Size = 7
		hull.Ink = deadInk
	}
	return append(shapes, hull)
}
