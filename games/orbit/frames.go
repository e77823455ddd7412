package orbit

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/evofarm/evofarm/games"
)

const (
	planetInk games.Colour = 0x8a8f9c
	borderInk games.Colour = 0x6b7280
	blastInk  games.Colour = 0xff8c1a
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
			rec.square(games.Square, vec{}, rec.space.radius, planetInk))
	}
	// Later layers cover earlier ones, which in a terminal is all or nothing.
	for _, layer := range []func([]games.Shape, *ship) []games.Shape{rec.drawWake, rec.drawLabel, rec.drawWeapons, rec.drawHull} {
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

// hullSize sets a ship with more than a core apart from the swarm.
func hullSize(s *ship) float64 {
	if s.total() > 1 {
		return 4.5
	}
	return 3
}

// drawWake shows the velocity, as a line to where it alone would take the ship.
func (rec *recording) drawWake(shapes []games.Shape, s *ship) []games.Shape {
	if !s.alive() || s.vel == (vec{}) {
		return shapes
	}
	return append(shapes, games.Shape{Figure: games.Line, At: rec.point(s.pos), To: rec.point(s.pos.plus(s.vel)), Size: 0.4, Ink: liveries[s.role].wake})
}

// drawLabel puts the id behind the ship, clear of its velocity.
func (rec *recording) drawLabel(shapes []games.Shape, s *ship) []games.Shape {
	const height = 4.5
	at, offset := rec.point(s.pos), (hullSize(s)+height)/2+0.3
	if s.vel.y < 0 {
		offset = -offset
	}
	at.Y -= offset
	return append(shapes, games.Shape{Figure: games.Letter, At: at, Size: height, Ink: labelInk, Text: strconv.Itoa(s.id)})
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
		hull.Figure, hull.Text, hull.Size = games.Letter, "×", 8
	}
	return append(shapes, hull)
}

func facts(tick int, ships []ship) []games.Fact {
	var living [2]int
	for i := range ships {
		if ships[i].alive() {
			living[ships[i].role]++
		}
	}
	return []games.Fact{
		{Label: "tick", Value: strconv.Itoa(tick)},
		{Label: "attackers", Value: strconv.Itoa(living[attacker])},
		{Label: "defenders", Value: strconv.Itoa(living[defender])},
	}
}

// panel lists attackers first, since a swarm would push them out of sight.
func panel(ships []ship) [][]string {
	rows := [][]string{{"ship", "fuel", "laser", "cool", "cores", "heat", "commands", "position", "velocity"}}
	for r, mark := range [...]string{attacker: "■ ", defender: "● "} {
		for i := range ships {
			if s := &ships[i]; s.role == role(r) {
				rows = append(rows, []string{
					mark + strconv.Itoa(s.id),
					strconv.Itoa(s.fuel), strconv.Itoa(s.laser), strconv.Itoa(s.cooling), strconv.Itoa(s.cores),
					fmt.Sprintf("%d/%d", s.heat, s.heatCap), s.report(), s.pos.String(), s.vel.String(),
				})
			}
		}
	}
	return rows
}

// report says what a ship did in the latest tick.
func (s *ship) report() string {
	var parts []string
	if s.did.has(opThrust) {
		parts = append(parts, "thrust "+s.did.thrust.String())
	}
	if s.did.has(opSplit) {
		parts = append(parts, "split "+s.did.child.String())
	}
	if s.did.has(opDetonate) {
		parts = append(parts, fmt.Sprint("detonate ", s.did.blast))
	}
	if s.did.has(opShoot) {
		parts = append(parts, fmt.Sprintf("shoot %d→%d", s.did.shot.power, s.did.shot.damage))
	}
	if !s.alive() {
		parts = append(parts, "dead")
	}
	return strings.Join(parts, "; ")
}
