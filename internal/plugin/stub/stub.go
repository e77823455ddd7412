// Package stub has stand-ins for a pushed game whose rules are not at hand.
package stub

import (
	"context"
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/plugin"
)

// A Game knows a pushed game's files by their names, and judges nothing.
type Game struct {
	Description games.Info
	Manifest    plugin.Manifest
	// Cause says why the rules cannot run here. If it is nil, only a farm has
	// the rules, and every file loads.
	Cause error
}

// Info is games.Game.Info.
func (g Game) Info() games.Info { return g.Description }

// Recognise is games.Game.Recognise.
func (g Game) Recognise(file games.File) bool { return g.Manifest.Recognises(file.Name) }

// Load is games.Game.Load.
func (g Game) Load(context.Context, games.Source) (games.Problem, error) {
	if g.Cause != nil {
		return nil, g.Cause
	}
	return noJudge{fmt.Errorf("only its farm has the rules of %s", g.Description.Name)}, nil
}

type noJudge struct{ cause error }

func (n noJudge) Judge(context.Context, []byte) (games.Verdict, error) {
	return games.Verdict{}, n.cause
}

// A StoredFile is the game of one stored revision that the rules cannot load. It
// does what needs no rules: it shows the scores, and gives out an answer that has one part.
type StoredFile struct {
	Game
	PartNames []string
}

// Load is games.Game.Load.
func (s StoredFile) Load(context.Context, games.Source) (games.Problem, error) {
	return noJudge{s.Cause}, nil
}

// Parts is games.Multipart.Parts.
func (s StoredFile) Parts(games.File) ([]string, error) { return s.PartNames, nil }

// Join is games.Multipart.Join.
func (s StoredFile) Join(_ games.File, answers map[string][]byte) ([]byte, error) {
	if !slices.Equal(s.PartNames, []string{""}) {
		return nil, fmt.Errorf("its parts cannot be joined: %w", s.Cause)
	}
	return answers[""], nil
}

// Split gives all to the first part, whose judge then fails with Cause. An error
// from Split would be taken to mean that the submission is invalid.
func (s StoredFile) Split(_ games.File, submission []byte) (map[string][]byte, error) {
	return map[string][]byte{s.PartNames[0]: submission}, nil
}

// Combine is games.Multipart.Combine.
func (s StoredFile) Combine(_ games.File, scores map[string]int64) (int64, bool) {
	return s.Manifest.Combined(s.PartNames, scores)
}
