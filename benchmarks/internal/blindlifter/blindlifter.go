// Package blindlifter is Lambda Lifter with no guide, no neighbours and no score before the end.
// Only its events tell a search that it makes progress.
package blindlifter

import (
	"context"
	"slices"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/lifter"
)

// New returns the game.
func New() games.Game { return game{lifter.New()} }

// Each type here embeds only a required interface, which hides lifter's optional ones.
type game struct{ games.Game }

func (g game) Info() games.Info {
	info := g.Game.Info()
	info.Name = "blindlifter"
	info.Guide = nil
	// A step's choices weigh about 50 in all, so a random walk aborts after some 250 moves.
	info.Moves = append(info.Moves, games.Weight{Name: "abort", Default: 0.2, Help: "ending the route here"})
	return info
}

func (g game) Load(ctx context.Context, source games.Source) (games.Problem, error) {
	mine, err := g.Game.Load(ctx, source)
	if err != nil {
		return nil, err
	}
	return problem{mine}, nil
}

type problem struct{ games.Problem }

// Judge gives lifter's verdict, but refuses an unfinished route: by the contract, a state
// may lack a score only if the judge refuses its moves.
func (p problem) Judge(ctx context.Context, answer []byte) (games.Verdict, error) {
	verdict, err := p.Problem.Judge(ctx, answer)
	if err != nil {
		return games.Verdict{}, err
	}
	// One more wait changes the score unless the game has ended.
	later, err := p.Problem.Judge(ctx, slices.Concat(games.PlainText(answer), []byte("W")))
	if err != nil {
		return games.Verdict{}, err
	}
	if later.Score != verdict.Score {
		return games.Verdict{}, games.Invalid("the route stops before the game ends; end it with A")
	}
	return verdict, nil
}
