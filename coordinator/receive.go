package coordinator

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// Receive adds a file if it is a problem, and otherwise imports it as an answer
// to the named problem or, with no name, to those that it names or is named after.
func (c *Coordinator) Receive(ctx context.Context, file games.File, name string) (api.Received, error) {
	if name == "" && c.isProblem(file, "") {
		added, err := c.Add(ctx, api.Upload{File: file})
		return api.Received{Name: added.Problem.FullName(), Change: added.Change, Warnings: added.Warnings}, err
	}
	if c.registry.State().Games.IsRecording(file) {
		return api.Received{}, problemfile.ErrRecording
	}
	if name == "" {
		switch bundle, err := c.registry.State().Games.Bundle(file); {
		case err != nil:
			return api.Received{}, err
		case bundle != nil:
			return c.receiveBundle(ctx, bundle, file.Data)
		}
	}
	fullName, err := c.answeredBy(file, name)
	if err != nil {
		return api.Received{}, err
	}
	return c.receiveAnswer(ctx, fullName, file.Data)
}

// isProblem decides for a file that comes with no folder. name is the problem that it was sent for, or empty.
func (c *Coordinator) isProblem(file games.File, name string) bool {
	all := c.registry.State().Games
	if !all.MayBeEither(file.Name) {
		return all.IsProblem(file)
	}
	matcher := all.Matcher(c.roster())
	namesake, _ := matcher.Exactly(file.Name) // With no such problem, LookUp fails too.
	f, err := c.bests.LookUp(cmp.Or(name, namesake))
	if err != nil {
		_, err := matcher.Match("", file.Name)
		return name == "" && (err != nil || !problemfile.NamedForAnswers(file.Name))
	}
	// Where answers have an ending of their own, a file of the problem's name is its new revision.
	return bytes.Equal(f.Loaded.File.Data, file.Data) || name == "" && !problemfile.SharesEnding(file.Name, f.Loaded.Info)
}

func (c *Coordinator) receiveBundle(ctx context.Context, bundle *problemfile.Bundle, submission []byte) (api.Received, error) {
	var all []api.Received
	err := bundle.Offer(c.roster()[bundle.Game.Name], func(name string) error {
		received, err := c.receiveAnswer(ctx, name, submission)
		if err == nil {
			all = append(all, received)
		}
		return err
	})
	switch {
	case len(all) == 0:
		return api.Received{}, err
	case err != nil:
		return api.Received{}, fmt.Errorf("%w\nits answers to the other problems were imported", err)
	}
	all[0].Others = all[1:]
	return all[0], nil
}

func (c *Coordinator) receiveAnswer(ctx context.Context, fullName string, submission []byte) (api.Received, error) {
	judgement, err := c.Import(ctx, fullName, submission)
	received := api.Received{Name: fullName, Better: judgement.Better, Warnings: judgement.Warnings}
	if judgement.Score != nil {
		received.Score = judgement.Score.String()
	}
	return received, err
}

// answeredBy returns the full name of the problem that a file answers.
func (c *Coordinator) answeredBy(file games.File, name string) (string, error) {
	if name == "" {
		fullName, err := c.registry.State().Games.Matcher(c.roster()).Match("", file.Name)
		if err != nil && !c.registry.State().Games.NamedAsAnswer(file.Name) {
			err = fmt.Errorf("%w; no game recognises it as a problem", err)
			if flaw := problemfile.Flaw(file); flaw != "" {
				err = fmt.Errorf("%w: %s", err, flaw)
			}
		}
		return fullName, err
	}
	if c.isProblem(file, name) {
		return "", problemfile.Unusable(file.Name, errors.New("it is a problem, not an answer"))
	}
	f, err := c.bests.LookUp(name)
	if err != nil {
		return "", err
	}
	return f.Key.String(), nil
}

func (c *Coordinator) roster() problemfile.Roster {
	roster := problemfile.Roster{}
	for _, f := range c.bests.Files() {
		roster[f.Key.Game] = append(roster[f.Key.Game], f.Key.Name)
	}
	return roster
}
