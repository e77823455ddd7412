package coordinator

import (
	"context"
	"errors"
	"fmt"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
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
	if name == "" && c.games().IsProblem(file) {
		added, err := c.Add(ctx, Upload{File: file})
		return Received{Name: added.Problem.FullName(), Change: added.Change, Warnings: added.Warnings}, err
	}
	if c.games().IsRecording(file) {
		return Received{}, problemfile.ErrRecording
	}
	if name == "" {
		switch bundle, err := c.games().Bundle(file); {
		case err != nil:
			return Received{}, err
		case bundle != nil:
			return c.receiveBundle(ctx, bundle, file.Data)
		}
	}
	fullName, err := c.answeredBy(file, name)
	if err != nil {
		return Received{}, err
	}
	return c.receiveAnswer(ctx, fullName, file.Data)
}

func (c *Coordinator) receiveBundle(ctx context.Context, bundle *problemfile.Bundle, submission []byte) (Received, error) {
	var all []Received
	err := bundle.Offer(c.roster()[bundle.Game.Name], func(name string) error {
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

// answeredBy returns the full name of the problem that a file answers.
func (c *Coordinator) answeredBy(file games.File, name string) (string, error) {
	if name == "" {
		fullName, err := c.games().AnsweredBy(file.Name, c.roster())
		if err != nil && !c.games().NamedAsAnswer(file.Name) {
			err = fmt.Errorf("%w; no game takes it for a problem", err)
			if flaw := problemfile.Flaw(file); flaw != "" {
				err = fmt.Errorf("%w: %s", err, flaw)
			}
		}
		return fullName, err
	}
	if c.games().IsProblem(file) {
		return "", problemfile.Unusable(file.Name, errors.New("it is a problem, not an answer"))
	}
	f, err := c.lookUp(name)
	if err != nil {
		return "", err
	}
	return f.key.String(), nil
}

func (c *Coordinator) roster() problemfile.Roster {
	roster := problemfile.Roster{}
	for _, f := range c.sortedFiles() {
		roster[f.key.game] = append(roster[f.key.game], f.key.name)
	}
	return roster
}
