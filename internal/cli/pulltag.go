package cli

import (
	"context"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/export"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// A taggingFarm labels the submissions of the games that allow it.
type taggingFarm struct {
	export.Farm
	games problemfile.Catalogue
	tag   string
}

func (f taggingFarm) Submission(ctx context.Context, name string) (submission api.Submission, err error) {
	defer problemfile.Contain(&err)
	submission, err = f.Farm.Submission(ctx, name)
	if err != nil || f.tag == "" {
		return submission, err
	}
	game, _ := f.games.Game(submission.Problem.Game) // A game that this program lacks has no tags.
	if tagged, ok := game.(games.Tagged); ok {
		submission.Data, err = tagged.Tag(submission.Data, f.tag)
	}
	return submission, err
}
