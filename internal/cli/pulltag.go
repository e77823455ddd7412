package cli

import (
	"context"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/catalogue"
	"github.com/evofarm/evofarm/internal/coordinator"
	"github.com/evofarm/evofarm/internal/solutions"
)

// A taggingFarm labels the submissions of the games that allow it.
type taggingFarm struct {
	solutions.Farm
	games catalogue.Catalogue
	tag   string
}

func (f taggingFarm) Submission(ctx context.Context, name string) (submission coordinator.Submission, err error) {
	defer catalogue.Contain(&err)
	if submission, err = f.Farm.Submission(ctx, name); err != nil || f.tag == "" {
		return submission, err
	}
	game, _ := f.games.Game(submission.Problem.Game) // One that this program lacks has no tags.
	if tagged, ok := game.(games.Tagged); ok {
		submission.Data, err = tagged.Tag(submission.Data, f.tag)
	}
	return submission, err
}
