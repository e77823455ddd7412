package problemfile

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/abandon"
	"github.com/evofarm/evofarm/internal/ability"
	"github.com/evofarm/evofarm/internal/text/svg"
)

// The errors of Render.
var (
	ErrNoPicture    = errors.New("the game draws no pictures; give it a render command, evo_render or games.Renderer")
	ErrRenderFailed = errors.New("the answer cannot be drawn")
	ErrSlowRender   = fmt.Errorf("%w: it took over a minute", ErrRenderFailed)
)

// HasPictures reports whether the game can draw this part's answers.
func (p Part) HasPictures() bool { return ability.Of(p.Problem).Renderer }

// Render draws an answer to this part, as checked SVG. Unlike Judge, it waits for a game
// that ignores ctx, so that a caller can count the renderers that are running.
func (p Part) Render(ctx context.Context, answer []byte) ([]byte, error) {
	if !p.HasPictures() {
		return nil, ErrNoPicture
	}
	picture, err := p.render(ctx, answer)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrRenderFailed, inPart(p.Name, err))
	}
	return picture, nil
}

// RenderWithTimeout is Render for a command that draws once. It returns after a
// minute, or when ctx ends, even if the game does not.
func (p Part) RenderWithTimeout(ctx context.Context, answer []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, time.Minute, ErrSlowRender)
	defer cancel()
	picture, err := abandon.Call(ctx, func() ([]byte, error) { return p.Render(ctx, answer) })
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return picture, err
}

func (p Part) render(ctx context.Context, answer []byte) (picture []byte, err error) {
	defer Contain(&err)
	if picture, err = p.Problem.(games.Renderer).Render(ctx, answer); err != nil {
		return nil, err
	}
	return svg.Check(picture)
}
