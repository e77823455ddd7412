package games

// Visible is a Problem whose answers can be watched, and played by hand.
type Visible interface {
	// Legend says how the problem's frames look.
	Legend() Legend
	// NewScene returns the game before any input.
	NewScene() Scene
	// Inputs turns an answer into what a player would enter. If the answer breaks
	// a rule, Scene.Play refuses the input that does so.
	Inputs(answer []byte) ([]Input, error)
}

// An Input is a game's own code for one thing that a player does. It may be
// finer than a Move: one key, where a search makes a whole placement.
type Input uint32

// A Scene is a game in progress, as people see it. It is used by one goroutine at a time.
type Scene interface {
	// Draw replaces the frame's content, and may reuse its slices. A replay calls
	// it after every input.
	Draw(frame *Frame)
	// Controls lists what a player can do now. There is nothing once the game has ended.
	Controls() []Control
	// Play makes an input, from Controls or from Visible.Inputs. If that breaks a
	// rule, it changes nothing and returns an error made by Invalid.
	Play(input Input) error
	// Answer is the inputs so far, as Problem.Judge reads them. If the problem is
	// Playable, Simulator.Trace reads it too, finished or not.
	Answer() []byte
	// Score is what the judge would give Answer. It is not ok if the judge would refuse it.
	Score() (score int64, ok bool)
	// Clone returns an independent copy.
	Clone() Scene
}

// A Control ties keys to an input.
type Control struct {
	// Keys are single characters, or "left", "right", "up", "down", "space" or
	// "enter". The player keeps ReservedKeys for itself.
	Keys []string
	// Help is a word or two, such as "wait".
	Help  string
	Input Input
}

// ReservedKeys has the characters that no Control may use.
const ReservedKeys = "-+=m'qgpw?HJKL"

// A Legend is what all frames of a problem share.
type Legend struct {
	// Width and Height are in cells.
	Width, Height int
	// Hexagonal cells have their odd rows half a cell to the right.
	Hexagonal bool
	// Looks are what the numbers in Frame.Cells stand for. There are at most 256.
	Looks []Look
}

// A Look is one kind of cell. Viewers draw it in these colours, on any theme.
type Look struct {
	// Name is shown to someone who points at the cell.
	Name string
	// Glyph is one column wide. Without colours, it alone must tell the cell.
	Glyph rune
	// Figure is what a canvas draws in Ink, on Ground. Among hexagons, a Square is
	// a smaller hexagon.
	Figure      Figure
	Ink, Ground Colour
}

// A Colour is 0xRRGGBB.
type Colour uint32

// A Figure is a plain form.
type Figure uint8

// The figures.
const (
	Blank Figure = iota
	// Letter is the look's Glyph, or the shape's Text.
	Letter
	Square
	Disc
	Ring
	// Line and Box, the outline of a square, are for shapes only.
	Line
	Box
)

// A Frame is one moment of a game.
type Frame struct {
	// Cells has a look for each cell, row by row from the top. It is empty in a
	// game that has only shapes.
	Cells []uint8
	// Shapes are drawn over the cells, in order.
	Shapes []Shape
	// Focus is the cell that a viewer keeps in sight, such as the player's. A
	// game that has none leaves it at 0, 0 in every frame.
	Focus Point
	// Facts are the status line. Viewers add the score themselves.
	Facts []Fact
	// Banner announces something, such as how the game ended. It is usually empty.
	Banner string
	// Panel is a table beside the board, with its headings as the first row. It is
	// usually empty. Viewers with little room show its first rows and columns.
	Panel [][]string
}

// A Point is measured in cells, with the middle of the top left one at 0, 0.
// Whole numbers are the middles of cells, in a hexagonal board's odd rows too.
type Point struct{ X, Y float64 }

// A Shape is a figure that is not tied to the cells.
type Shape struct {
	Figure Figure
	// At is its middle or, for a Line, the end that is not To.
	At, To Point
	// Size is its width in cells, but a Letter's height and a Line's thickness.
	Size float64
	Ink  Colour
	Text string
}

// A Fact is one item of a status line, such as "razors" and "2".
type Fact struct{ Label, Value string }
