package replay

import (
	"fmt"

	"github.com/evofarm/evofarm/games"
)

// An Outline is what a viewer needs before any frame.
type Outline struct {
	Width     int  `json:"width"`
	Height    int  `json:"height"`
	Hexagonal bool `json:"hexagonal"`
	// Cells is how many each frame has, and 0 in a game that has only shapes.
	Cells int    `json:"cells"`
	Looks []Look `json:"looks"`
	// Last is the number of the last frame, and Span the most frames in a chunk.
	Last int `json:"last"`
	Span int `json:"span"`
	// Fault is the rule that the answer breaks after the last frame, if any.
	Fault string `json:"fault,omitempty"`
}

// A Look is a games.Look as a browser takes it.
type Look struct {
	Name   string `json:"name"`
	Glyph  string `json:"glyph"`
	Figure string `json:"figure"`
	Ink    string `json:"ink"`
	Ground string `json:"ground"`
}

// Outline describes the playback.
func (p *Playback) Outline() Outline {
	looks := make([]Look, len(p.legend.Looks))
	for i, look := range p.legend.Looks {
		looks[i] = Look{look.Name, string(look.Glyph), figureName(look.Figure), css(look.Ink), css(look.Ground)}
	}
	return Outline{
		Width: p.legend.Width, Height: p.legend.Height, Hexagonal: p.legend.Hexagonal, Cells: p.cells, Looks: looks,
		Last: len(p.inputs), Span: p.span(), Fault: p.fault,
	}
}

var figureNames = map[games.Figure]string{
	games.Letter: "letter", games.Square: "square", games.Disc: "disc", games.Ring: "ring", games.Line: "line", games.Box: "box",
}

func figureName(figure games.Figure) string {
	if name, known := figureNames[figure]; known {
		return name
	}
	return "blank"
}

func css(colour games.Colour) string { return fmt.Sprintf("#%06x", uint32(colour)&0xffffff) }
