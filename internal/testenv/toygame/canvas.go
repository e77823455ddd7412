package toygame

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/evofarm/evofarm/games"
)

// Canvas is a game with only a judge and pictures. A problem is any .canvas file, and an
// answer scores its length. The answer is the content of its picture, so a test can
// put anything there, but the renderer fails on "fail" and panics on "panic".
type Canvas struct {
	// BeforeRender may block.
	BeforeRender func(ctx context.Context, answer string)
}

// Picture is Canvas's picture of an answer.
func Picture(answer string) string {
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">%s</svg>`, answer)
}

// Info names the game "canvas".
func (Canvas) Info() games.Info { return games.Info{Name: "canvas", Rules: 1, AnswerEnding: ".paint"} }

// Recognise goes by the file's name.
func (Canvas) Recognise(file games.File) bool { return strings.HasSuffix(file.Name, ".canvas") }

// Load ignores the file.
func (c Canvas) Load(context.Context, games.Source) (games.Problem, error) { return c, nil }

// Judge takes any answer.
func (Canvas) Judge(_ context.Context, answer []byte) (games.Verdict, error) {
	return games.Verdict{Score: int64(len(answer))}, nil
}

// Render returns the answer's Picture.
func (c Canvas) Render(ctx context.Context, answer []byte) ([]byte, error) {
	if c.BeforeRender != nil {
		c.BeforeRender(ctx, string(answer))
	}
	switch string(answer) {
	case "fail":
		return nil, errors.New("out of <b>ink</b>")
	case "panic":
		panic("spilt ink")
	}
	return []byte(Picture(string(answer))), ctx.Err()
}
