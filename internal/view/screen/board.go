package screen

import (
	"image/color"
	"math"

	"github.com/charmbracelet/colorprofile"

	"github.com/evofarm/evofarm/games"
)

// A zoom is the size of a cell on the screen. Each step doubles its width, its
// height or both.
type zoom int

const (
	// zoomNarrow is one character to a cell, as in a map file. Below it, several
	// cells share a character.
	zoomNarrow zoom = iota
	// zoomSquare is two characters, side by side.
	zoomSquare
	zoomLarge
)

// size is that of a cell, in characters.
func (z zoom) size() (columns, rows float64) {
	switch {
	case z == zoomNarrow:
		return 1, 1
	case z < zoomNarrow:
		z++
	}
	return math.Ldexp(1, int(z)), math.Ldexp(1, int(z)-1)
}

// A board draws a problem's frames as characters.
type board struct {
	games.Legend
	coloured bool
	// looks has a look for every cell value, even if the legend lacks it.
	looks [256]look
}

type look struct {
	games.Look
	// repeatsGlyph marks a look with the glyph of an earlier one, such as a rock under water.
	repeatsGlyph bool
}

// backdrop is the ground of a game that has only shapes.
const backdrop games.Colour = 0x15171c

func newBoard(legend games.Legend) *board {
	b := &board{Legend: legend}
	b.Width = max(1, b.Width)
	b.Height = max(1, b.Height)
	seen := map[rune]bool{}
	for i := range b.looks {
		b.looks[i].Look = games.Look{Name: "unknown", Glyph: '?', Figure: games.Letter, Ink: 0xffffff}
		if i < len(legend.Looks) {
			b.looks[i] = look{legend.Looks[i], seen[legend.Looks[i].Glyph]}
			b.looks[i].Glyph = oneColumn(legend.Looks[i].Glyph)
			seen[legend.Looks[i].Glyph] = true
		}
	}
	return b
}

// adapt suits the looks to a terminal's colours. Where it has so few that a
// glyph would fade into its ground, the ink becomes black or white.
func (b *board) adapt(profile colorprofile.Profile) {
	b.coloured = profile > colorprofile.ASCII
	if !b.coloured {
		return
	}
	brightness := func(c games.Colour) float64 {
		shown := profile.Convert(color.RGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: 0xff})
		return float64(color.GrayModel.Convert(shown).(color.Gray).Y) / 0xff
	}
	const minContrast = 0.2
	for i, l := range b.Looks[:min(len(b.Looks), len(b.looks))] {
		ground := brightness(l.Ground)
		// Each theme has its own 16 colours, so of those only black is a safe ground.
		legible := math.Abs(brightness(l.Ink)-ground) >= minContrast && (profile != colorprofile.ANSI || ground == 0)
		switch {
		case legible || profile == colorprofile.TrueColor || l.Figure == games.Blank:
			b.looks[i].Ink = l.Ink
		case ground > 0.5:
			b.looks[i].Ink = 0
		default:
			b.looks[i].Ink = 0xffffff
		}
	}
}

func (b *board) hasCells(frame *games.Frame) bool { return len(frame.Cells) == b.Width*b.Height }

// shift is how many columns a row of cells is moved to the right.
func (b *board) shift(z zoom, y int) int {
	if columns, _ := z.size(); b.Hexagonal && y%2 == 1 {
		return int(columns / 2)
	}
	return 0
}

// extent is the size of the whole board, in characters.
func (b *board) extent(z zoom) (width, height int) {
	columns, rows := z.size()
	return int(math.Ceil(float64(b.Width)*columns)) + b.shift(z, min(1, b.Height-1)), int(math.Ceil(float64(b.Height) * rows))
}

// locate returns the character at the middle of the cell that a point is in.
func (b *board) locate(z zoom, p games.Point) (column, row int) {
	columns, rows := z.size()
	x := within(p.X+0.5, b.Width)
	y := within(p.Y+0.5, b.Height)
	return int(float64(x)*columns+max(0, columns-1)/2) + b.shift(z, y), int(float64(y)*rows + max(0, rows-1)/2)
}

// within is the nearest whole number from 0 to just below size.
func within(value float64, size int) int {
	if value > 0 {
		return int(min(value, float64(size-1)))
	}
	return 0
}

// cellAt returns the first cell in a character.
func (b *board) cellAt(z zoom, column, row int) (x, y int, ok bool) {
	columns, rows := z.size()
	y = int(math.Floor(float64(row) / rows))
	x = int(math.Floor(float64(column-b.shift(z, y)) / columns))
	return x, y, x >= 0 && x < b.Width && y >= 0 && y < b.Height
}

func (b *board) lookAt(frame *games.Frame, x, y int) *look { return &b.looks[frame.Cells[y*b.Width+x]] }

// paint fills a canvas. Its cost follows the canvas's size, not the board's.
func (b *board) paint(c *canvas, frame *games.Frame, z zoom) {
	c.tiles = c.tiles[:0]
	for row := c.top; row < c.top+c.height; row++ {
		for column := c.left; column < c.left+c.width; column++ {
			c.tiles = append(c.tiles, b.tileAt(frame, z, column, row))
		}
	}
	for _, shape := range frame.Shapes {
		shape.At = b.unstagger(shape.At)
		shape.To = b.unstagger(shape.To)
		brush{c, z, shape.Ink}.draw(shape)
	}
}

// unstagger moves a point as far as the rows around it, so that whole numbers
// are the middles of hexagons too.
func (b *board) unstagger(p games.Point) games.Point {
	if b.Hexagonal {
		p.X += (1 - math.Abs(math.Mod(math.Abs(p.Y), 2)-1)) / 2
	}
	return p
}

// largeFigures are four characters wide and two high.
var largeFigures = map[games.Figure][]rune{
	games.Square: []rune("▗▄▄▖▝▀▀▘"),
	games.Disc:   []rune("▟██▙▜██▛"),
	games.Ring:   []rune("╭──╮╰──╯"),
}

func (b *board) tileAt(frame *games.Frame, z zoom, column, row int) tile {
	x, y, onBoard := b.cellAt(z, column, row)
	switch {
	case !onBoard:
		return tile{char: ' '}
	case !b.hasCells(frame):
		return tile{' ', b.pen(backdrop, backdrop)}
	case z < zoomNarrow && b.coloured:
		return b.overview(frame, z, x, y)
	}
	l := b.lookAt(frame, x, y)
	t := tile{l.Glyph, b.pen(l.Ink, l.Ground)}
	t.underlined = l.repeatsGlyph && !b.coloured
	if z <= zoomNarrow {
		return t
	}
	columns, rows := z.size()
	across := (column - b.shift(z, y)) % int(columns)
	down := row % int(rows)
	switch figure := largeFigures[l.Figure]; {
	case z == zoomLarge && figure != nil && b.coloured:
		t.char = figure[4*down+across]
	case l.Figure == games.Blank && !b.Hexagonal: // Its glyph is a texture, and fills the cell.
	case across != (int(columns)-1)/2 || down != 0:
		t.char = ' '
	}
	return t
}

func (b *board) pen(ink, ground games.Colour) pen {
	if !b.coloured {
		return pen{}
	}
	return pen{ink: ink, ground: ground, coloured: true}
}

// overview draws two square blocks of cells, one above the other, each in one colour.
func (b *board) overview(frame *games.Frame, z zoom, x, y int) tile {
	side := 1 << (-z - 1)
	return tile{'▀', b.pen(b.blend(frame, x, y, side), b.blend(frame, x, min(y+side, b.Height-1), side))}
}

// blend is the mean colour of a block, or of a few of its cells if it is large.
func (b *board) blend(frame *games.Frame, left, top, side int) games.Colour {
	var red, green, blue, count games.Colour
	add := func(c games.Colour) { red, green, blue, count = red+c>>16&0xff, green+c>>8&0xff, blue+c&0xff, count+1 }
	step := max(1, side/4)
	for y := top; y < min(top+side, b.Height); y += step {
		for x := left; x < min(left+side, b.Width); x += step {
			l := b.lookAt(frame, x, y)
			add(l.Ground)
			if l.Figure == games.Blank {
				add(l.Ground)
			} else {
				add(l.Ink)
			}
		}
	}
	return red/count<<16 | green/count<<8 | blue/count
}
