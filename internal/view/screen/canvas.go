package screen

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/evofarm/evofarm/games"
)

// A tile is one character of the terminal.
type tile struct {
	char rune
	pen
}

// A pen is how a tile is written. The zero pen has the terminal's own colours.
type pen struct {
	ink, ground          games.Colour
	coloured, underlined bool
}

func (p pen) sequence() string {
	switch {
	case p.coloured:
		return fmt.Sprintf("\x1b[38;2;%d;%d;%d;48;2;%d;%d;%dm",
			uint8(p.ink>>16), uint8(p.ink>>8), uint8(p.ink), uint8(p.ground>>16), uint8(p.ground>>8), uint8(p.ground))
	case p.underlined:
		return "\x1b[4m"
	}
	return ansi.ResetStyle
}

// A canvas is the part of a board that is in sight.
type canvas struct {
	// left and top place it on the board, in characters.
	left, top     int
	width, height int
	tiles         []tile
}

// at returns the tile at a column and row of the board, or nil if it is out of sight.
func (c *canvas) at(column, row int) *tile {
	column -= c.left
	row -= c.top
	if column >= 0 && column < c.width && row >= 0 && row < c.height {
		return &c.tiles[row*c.width+column]
	}
	return nil
}

func (c *canvas) lines() []string {
	lines := make([]string, c.height)
	for row := range lines {
		var line strings.Builder
		var current pen
		for _, t := range c.tiles[row*c.width:][:c.width] {
			if t.pen != current {
				line.WriteString(t.sequence())
				current = t.pen
			}
			if t.coloured && t.char == ' ' {
				// Plain spaces may be drawn by erasing, which not every terminal does in colour.
				t.char = '\u00a0'
			}
			line.WriteRune(t.char)
		}
		if current != (pen{}) {
			line.WriteString(ansi.ResetStyle)
		}
		lines[row] = line.String()
	}
	return lines
}

// oneColumn returns a character that is safe in a tile.
func oneColumn(char rune) rune {
	if !unicode.IsPrint(char) || ansi.StringWidth(string(char)) != 1 {
		return '?'
	}
	return char
}
