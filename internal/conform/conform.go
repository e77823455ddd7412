// Package conform checks a game against the contract in package games. It is the
// body of package gametest and of "game check", and must not import package testing.
package conform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/evofarm/evofarm/games"
)

// Check tries the game on valid problem files. It reports what is wrong with
// the game's Info or, if nothing is, the first fault on each file. A panic in
// the game counts as a fault.
func Check(ctx context.Context, game games.Game, files ...games.File) error {
	if err := guarded(func() error { return checkInfo(game) }); err != nil {
		return fmt.Errorf("the game's Info: %w", err)
	}
	if len(files) == 0 {
		return errors.New("no problem files to check the game on")
	}
	var faults []error
	for _, file := range files {
		if err := guarded(func() error { return checkFile(ctx, game, file) }); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", file.Name, err))
		}
	}
	return errors.Join(faults...)
}

func checkFile(ctx context.Context, game games.Game, file games.File) error {
	if !game.Recognise(file) {
		return errors.New("the game does not recognise the file")
	}
	if multipart, ok := game.(games.Multipart); ok {
		return checkParts(ctx, game, multipart, file)
	}
	_, err := checkProblem(ctx, game, games.Source{File: file})
	return err
}

// CheckProblem is Check for one problem, in a process that has no more of the game.
func CheckProblem(ctx context.Context, game games.Game, source games.Source) error {
	return guarded(func() error {
		_, err := checkProblem(ctx, game, source)
		return err
	})
}

// A solution is a valid answer that a random game came upon.
type solution struct {
	answer []byte
	score  int64
}

// checkProblem returns a solution to the problem, or nil if it met none.
func checkProblem(ctx context.Context, game games.Game, source games.Source) (found *solution, err error) {
	source.Options = games.Options{}
	for _, option := range game.Info().Options {
		source.Options[option.Name] = option.Default
	}
	// Two loads stand for two processes.
	var problems [2]games.Problem
	for i := range problems {
		if problems[i], err = game.Load(ctx, source); err != nil {
			return nil, fmt.Errorf("loading: %w", err)
		}
	}
	if err := checkEmptyAnswer(ctx, problems[0], problems[1]); err != nil {
		return nil, err
	}
	if _, ok := problems[0].(games.Playable); ok {
		if found, err = checkPlay(ctx, game.Info(), problems[0], problems[1]); err != nil {
			return nil, err
		}
	}
	if _, ok := problems[0].(games.Malleable); ok {
		changed, err := checkCandidates(ctx, game.Info(), problems)
		if err != nil {
			return nil, err
		}
		found = cmp.Or(found, changed)
	}
	if _, ok := problems[0].(games.Visible); ok {
		return found, checkScenes(ctx, game.Info(), problems, found)
	}
	return found, nil
}

// checkEmptyAnswer tries the one answer that can be made for any game.
func checkEmptyAnswer(ctx context.Context, one, other games.Problem) error {
	first, err := judge(ctx, one, nil)
	if err != nil {
		return fmt.Errorf("judging an empty answer: %w", err)
	}
	second, err := judge(ctx, other, nil)
	if err == nil && first != second {
		err = fmt.Errorf("the judge gives %v, then %v", first, second)
	}
	if err != nil {
		return fmt.Errorf("judging an empty answer again: %w", err)
	}
	return nil
}

// A result is a score, or the lack of one.
type result struct {
	score int64
	ok    bool
}

func (r result) String() string {
	if !r.ok {
		return "no score"
	}
	return fmt.Sprintf("score %d", r.score)
}

func judge(ctx context.Context, problem games.Problem, answer []byte) (result, error) {
	verdict, err := problem.Judge(ctx, answer)
	if errors.Is(err, games.ErrInvalid) {
		return result{}, nil
	}
	if err != nil {
		return result{}, fmt.Errorf("the judge failed with an error not made by games.Invalid: %w", err)
	}
	return result{score: verdict.Score, ok: true}, nil
}

// guarded turns a panic into an error.
func guarded(check func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return check()
}
