package games

// Clickable is a Scene that is played by pointing, and so in a browser. It may
// have no Controls even while the game goes on.
type Clickable interface {
	// Click returns the input for a place in the frame that the scene now draws,
	// which may lie off the board. It is not ok if a click there means nothing.
	Click(at Point) (input Input, ok bool)
}
