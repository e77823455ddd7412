package games

import "context"

// A Renderer is a Problem that can draw an answer. It needs no moves.
type Renderer interface {
	// Render returns an SVG document of at most 4 MB, and must stop soon after
	// ctx ends. The answer has not been judged: Render may draw an invalid one,
	// or refuse it with an error made by Invalid.
	Render(ctx context.Context, answer []byte) (svg []byte, err error)
}
