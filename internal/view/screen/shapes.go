package screen

import (
	"math"

	"github.com/evofarm/evofarm/games"
)

// A brush draws shapes in Braille, which has two dots across and four down in
// each character. Its measures are in those dots.
type brush struct {
	*canvas
	zoom zoom
	ink  games.Colour
}

const (
	dotsAcross, dotsDown = 2, 4
	noDots, allDots      = '\u2800', '\u28ff'
)

var (
	dotBits = [dotsDown][dotsAcross]rune{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}
	// smallFigures stand for shapes that are too small for dots to tell apart.
	smallFigures = map[games.Figure]string{games.Square: "■", games.Disc: "●", games.Ring: "○", games.Box: "□"}
)

func (b brush) draw(shape games.Shape) {
	columns, rows := b.zoom.size()
	scale := games.Point{X: columns * dotsAcross, Y: rows * dotsDown}
	dots := func(p games.Point) games.Point {
		return games.Point{X: (p.X + 0.5) * scale.X, Y: (p.Y + 0.5) * scale.Y}
	}
	at := dots(shape.At)
	to := dots(shape.To)
	radius := games.Point{X: shape.Size * scale.X / 2, Y: shape.Size * scale.Y / 2}
	const farthest = 1e12
	switch {
	case !(math.Abs(at.X)+math.Abs(at.Y)+math.Abs(to.X)+math.Abs(to.Y)+math.Abs(radius.X) < farthest):
	case shape.Figure == games.Line:
		b.line(at, to)
	case shape.Figure == games.Letter:
		b.write(at, shape.Text)
	case smallFigures[shape.Figure] == "":
	case radius.X <= dotsAcross:
		b.write(at, smallFigures[shape.Figure])
	case shape.Figure == games.Box:
		b.box(at, radius)
	default:
		b.fill(shape.Figure, at, radius)
	}
}

// write centres text on a point.
func (b brush) write(at games.Point, text string) {
	chars := []rune(text)
	// A point between two characters counts for the first, where a cell has its glyph.
	first := int(math.Ceil(at.X/dotsAcross)) - 1 - (len(chars)-1)/2
	row := int(math.Ceil(at.Y/dotsDown)) - 1
	for i, char := range chars {
		if t := b.at(first+i, row); t != nil {
			b.set(t, oneColumn(char))
		}
	}
}

func (b brush) set(t *tile, char rune) {
	t.char = char
	if t.coloured {
		t.ink = b.ink
	}
}

// bounds are the first dot in sight, and the one after the last.
func (b brush) bounds() (low, high games.Point) {
	return games.Point{X: float64(b.left * dotsAcross), Y: float64(b.top * dotsDown)},
		games.Point{X: float64((b.left + b.width) * dotsAcross), Y: float64((b.top + b.height) * dotsDown)}
}

func (b brush) dot(x, y float64) {
	column := math.Floor(x / dotsAcross)
	row := math.Floor(y / dotsDown)
	t := b.at(int(column), int(row))
	if t == nil {
		return
	}
	char := t.char
	if char < noDots || char > allDots {
		char = noDots
	}
	b.set(t, char|dotBits[within(y-row*dotsDown, dotsDown)][within(x-column*dotsAcross, dotsAcross)])
}

// line steps along its longer side, and only where that is in sight.
func (b brush) line(from, to games.Point) {
	low, high := b.bounds()
	dot := b.dot
	if math.Abs(to.Y-from.Y) > math.Abs(to.X-from.X) {
		flip := func(p games.Point) games.Point { return games.Point{X: p.Y, Y: p.X} }
		from, to, low, high, dot = flip(from), flip(to), flip(low), flip(high), func(x, y float64) { b.dot(y, x) }
	}
	slope := 0.0
	if to.X != from.X {
		slope = (to.Y - from.Y) / (to.X - from.X)
	}
	for x := max(low.X, min(from.X, to.X)); x <= min(high.X, max(from.X, to.X)); x++ {
		dot(x, from.Y+slope*(x-from.X))
	}
}

// box keeps just inside its size, so that one as large as the board is in sight.
func (b brush) box(at, radius games.Point) {
	left := at.X - radius.X + 0.5
	right := at.X + radius.X - 0.5
	top := at.Y - radius.Y + 0.5
	bottom := at.Y + radius.Y - 0.5
	corners := []games.Point{{X: left, Y: top}, {X: right, Y: top}, {X: right, Y: bottom}, {X: left, Y: bottom}}
	for i, corner := range corners {
		b.line(corner, corners[(i+1)%len(corners)])
	}
}

func (b brush) fill(figure games.Figure, at, radius games.Point) {
	low, high := b.bounds()
	inside := func(x, y, inset float64) bool {
		return math.Hypot((x-at.X)/(radius.X-inset), (y-at.Y)/(radius.Y-inset)) <= 1
	}
	for y := max(low.Y, math.Round(at.Y-radius.Y)) + 0.5; y < min(high.Y, at.Y+radius.Y); y++ {
		for x := max(low.X, math.Round(at.X-radius.X)) + 0.5; x < min(high.X, at.X+radius.X); x++ {
			if figure == games.Square || inside(x, y, 0) && (figure == games.Disc || !inside(x, y, 1)) {
				b.dot(x, y)
			}
		}
	}
}
