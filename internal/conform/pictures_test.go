package conform_test

import (
	"context"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/gametest"
)

// drawnToy is the toy with a renderer.
type drawnToy struct {
	toy
	render func(answer []byte) ([]byte, error)
}

type drawnProblem struct {
	*toyProblem
	render func(answer []byte) ([]byte, error)
}

func (g drawnToy) Load(ctx context.Context, source games.Source) (games.Problem, error) {
	problem, err := g.toy.Load(ctx, source)
	if err != nil {
		return nil, err
	}
	return drawnProblem{problem.(*toyProblem), g.render}, nil
}

func (p drawnProblem) Render(_ context.Context, answer []byte) ([]byte, error) {
	return p.render(answer)
}

func TestPicturesAreChecked(t *testing.T) {
	const picture = `<svg xmlns="http://www.w3.org/2000/svg"/>`
	gametest.Run(t, drawnToy{newToy(""), func(answer []byte) ([]byte, error) {
		if len(answer) == 0 {
			return nil, games.Invalid("it is empty")
		}
		return []byte(picture), nil
	}}, toyFile)

	for want, render := range map[string]func([]byte) ([]byte, error){
		"not SVG":  func([]byte) ([]byte, error) { return []byte("<svg/>"), nil },
		"too dark": func([]byte) ([]byte, error) { return nil, games.Invalid("too dark") },
		"panic": func(answer []byte) ([]byte, error) {
			return append([]byte(picture+"<!--"), answer[0], '-', '-', '>'), nil
		},
	} {
		if err := gametest.Check(t.Context(), drawnToy{newToy(""), render}, toyFile); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
