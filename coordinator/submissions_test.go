package coordinator

import (
	"context"
	"testing"

	"github.com/evofarm/evofarm/internal/api"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

// misspelt is Tour with another way to write answers.
type misspelt struct {
	toygame.Tour
	write func() string
}

type misspeltProblem struct {
	games.Problem
	games.Simulator
	write func() string
}

func (m misspelt) Load(ctx context.Context, source games.Source) (games.Problem, error) {
	p, err := m.Tour.Load(ctx, source)
	if err != nil {
		return nil, err
	}
	return misspeltProblem{p, p.(games.Playable).NewSimulator(games.Weights{}), m.write}, nil
}

func (p misspeltProblem) NewSimulator(games.Weights) games.Simulator { return p }
func (p misspeltProblem) Answer([]games.Move) []byte                 { return []byte(p.write()) }

func TestImportStoresTheGamesOwnFormIfItScoresTheSame(t *testing.T) {
	const given = " 1  2 3 0\r\n"
	for name, c := range map[string]struct {
		game   games.Game
		stored string
	}{
		"the same score": {toygame.Tour{}, inOrder},
		"another score":  {misspelt{write: func() string { return swapped }}, given},
		"invalid":        {misspelt{write: func() string { return "1" }}, given},
		"a panic":        {misspelt{write: func() string { panic("no ink") }}, given},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, c.game)
			r.add(street(0, 1, 2, 3), api.New)
			_, err := r.Import(t.Context(), "street", []byte(given))
			check(t, err)
			r.expectBest("street", c.stored, "6")
			r.expectTidyStore()
		})
	}
}
