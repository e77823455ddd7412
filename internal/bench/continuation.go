package bench

import (
	"context"
	"errors"
	"fmt"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/search"
)

// Continuation is a trial in which every answer begins with the same moves.
type Continuation struct {
	Options farm.Options
	Budget  farm.Budget
	Loaded  *problemfile.Loaded
	// Problem is that of one of the file's parts.
	Problem games.Problem
	// Judged, unless it is nil, is called with the score of each valid answer, on any goroutine.
	Judged func(score int64)
}

// From returns the best answer that it finds to begin with the moves of another,
// which may be unfinished. It has found none if the error is api.ErrUnsolved.
// The end of ctx only cuts the search short.
func (o Continuation) From(ctx context.Context, start []byte) (best []byte, err error) {
	game, err := anchor(o.Loaded.Info, o.Problem, start, o.Judged)
	if err != nil {
		return nil, err
	}
	o.Options.Games = problemfile.Catalogue{game}
	o.Options.Own = nil
	found := false
	result, err := Trial{
		Options: o.Options,
		Problem: api.Upload{File: o.Loaded.File, Game: o.Loaded.Info.Name},
		Budget:  o.Budget,
		Keep: func(ctx context.Context, f *farm.Farm, problem api.ProblemStatus) error {
			submission, err := f.Submission(ctx, problem.FullName())
			best = submission.Data
			found = err == nil
			return err
		},
	}.Run(ctx)
	switch {
	case found:
		return best, nil
	case len(result.Failures) > 0:
		return nil, fmt.Errorf("the search failed: %s", result.Failures[0].Error)
	case result.Rest != "":
		return nil, fmt.Errorf("the settings allow no search of this problem: %s", result.Rest.Text())
	case ctx.Err() != nil && errors.Is(err, ctx.Err()):
		return nil, api.ErrUnsolved
	}
	return nil, err
}

// An anchoredGame has one problem, which starts at a position of another game.
type anchoredGame struct {
	info    games.Info
	problem games.Problem
}

func anchor(info games.Info, problem games.Problem, start []byte, judged func(int64)) (_ games.Game, err error) {
	defer problemfile.Contain(&err)
	anchored, err := search.Anchor(info, problem, start, judged)
	return anchoredGame{info, anchored}, err
}

func (g anchoredGame) Info() games.Info        { return g.info }
func (anchoredGame) Recognise(games.File) bool { return true }

func (g anchoredGame) Load(context.Context, games.Source) (games.Problem, error) {
	return g.problem, nil
}
