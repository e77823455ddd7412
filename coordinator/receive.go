package coordinator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/catalogue"
)

// Received tells what became of a file that was either a problem or an answer.
type Received struct {
	// Name is the problem's, as GAME/NAME.
	Name string `json:"name"`
	// Change is set for a problem. Score and Better are as in an answer's Judgement.
	Change   Change   `json:"change,omitempty"`
	Score    string   `json:"score,omitempty"`
	Better   bool     `json:"better"`
	Warnings []string `json:"warnings,omitempty"`
	// Others are the further problems of a file that answers several.
	Others []Received `json:"others,omitempty"`
}

// Receive adds a file if it is a problem, and otherwise imports it as an answer
// to the named problem or, with no name, to those that it names or is named after.
func (c *Coordinator) Receive(ctx context.Context, file games.File, name string) (Received, error) {
	if name == "" && c.isProblem(file) {
		added, err := c.Add(ctx, Upload{File: file})
		return Received{Name: added.Problem.FullName(), Change: added.Change, Warnings: added.Warnings}, err
	}
	if c.games().IsRecording(file) {
		return Received{}, catalogue.ErrRecording
	}
	if name == "" {
		switch bundle, err := c.games().Bundle(file); {
		case err != nil:
			return Received{}, err
		case bundle != nil:
			return c.receiveBundle(ctx, bundle, file.Data)
		}
	}
	f, err := c.answeredBy(file, name)
	if err != nil {
		return Received{}, err
	}
	return c.receiveAnswer(ctx, f.key.String(), file.Data)
}

func (c *Coordinator) receiveBundle(ctx context.Context, bundle *catalogue.Bundle, submission []byte) (Received, error) {
	var names []string
	for _, f := range c.sortedFiles() {
		if f.key.game == bundle.Game.Name {
			names = append(names, f.key.name)
		}
	}
	var all []Received
	err := bundle.Offer(names, func(name string) error {
		received, err := c.receiveAnswer(ctx, name, submission)
		if err == nil {
			all = append(all, received)
		}
		return err
	})
	switch {
	case len(all) == 0:
		return Received{}, err
	case err != nil:
		return Received{}, fmt.Errorf("%w\nits answers to the other problems were imported", err)
	}
	all[0].Others = all[1:]
	return all[0], nil
}

func (c *Coordinator) receiveAnswer(ctx context.Context, fullName string, submission []byte) (Received, error) {
	judgement, err := c.Import(ctx, fullName, submission)
	received := Received{Name: fullName, Better: judgement.Better, Warnings: judgement.Warnings}
	if judgement.Score != nil {
		received.Score = judgement.Score.String()
	}
	return received, err
}

func (c *Coordinator) isProblem(file games.File) bool {
	if slices.ContainsFunc(c.games().Infos(), func(game games.Info) bool { return strings.HasSuffix(file.Name, game.AnswerEnding) }) {
		return false
	}
	_, err := c.games().Identify(file, "")
	return !errors.Is(err, catalogue.ErrUnrecognised)
}

// answeredBy matches names as the import command does.
func (c *Coordinator) answeredBy(file games.File, name string) (*problemFile, error) {
	if name != "" {
		// A lenient judge would find some moves even in the problem's own text.
		if c.isProblem(file) {
			return nil, catalogue.Unusable(file.Name, errors.New("it is a problem, not an answer"))
		}
		return c.lookUp(norm.NFC.String(name))
	}
	stem := catalogue.ProblemName(file.Name)
	if f := c.soleOwnerOf(norm.NFC.String(file.Name)); f != nil {
		return f, nil
	}
	if slices.ContainsFunc(c.games().Infos(), func(game games.Info) bool { return c.file(fileKey{game.Name, stem}) != nil }) {
		return c.lookUp(stem)
	}
	if f := c.soleOwnerOf(stem); f != nil { // An editor added .txt.
		return f, nil
	}
	return nil, fmt.Errorf("%w %q: no game takes the file for a problem; if it is an answer, name it after its problem", ErrUnknownProblem, stem)
}

// soleOwnerOf returns the file whose answer has this name, unless there are several.
func (c *Coordinator) soleOwnerOf(answerFile string) (owner *problemFile) {
	for _, game := range c.games().Infos() {
		name, fits := strings.CutSuffix(answerFile, game.AnswerEnding)
		if f := c.file(fileKey{game.Name, name}); fits && f != nil {
			if owner != nil {
				return nil
			}
			owner = f
		}
	}
	return owner
}
