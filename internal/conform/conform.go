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
	"github.com/evofarm/evofarm/internal/ability"
)

// Check tries the game on valid problem files or recordings. It reports what is wrong with
// the game's Info or its matches or, if nothing is, the first fault on each file. A panic in
// the game counts as a fault.
func Check(ctx context.Context, game games.Game, files ...games.File) error {
	if err := CheckGame(ctx, game); err != nil {
		return err
	}
	if _, hasMatches := game.(games.Competitive); len(files) == 0 && !hasMatches {
		return errors.New("no problem files to check the game on")
	}
	var faults []error
	for _, file := range files {
		if err := catchPanic(func() error { return checkFile(ctx, game, file) }); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", file.Name, err))
		}
	}
	return errors.Join(faults...)
}

// CheckGame is the part of Check that needs no file.
func CheckGame(ctx context.Context, game games.Game) error {
	if err := catchPanic(func() error { return checkInfo(game) }); err != nil {
		return fmt.Errorf("the game's Info: %w", err)
	}
	if _, ok := game.(games.Competitive); ok {
		if err := catchPanic(func() error { return checkMatches(ctx, game) }); err != nil {
			return fmt.Errorf("matches: %w", err)
		}
	}
	return nil
}

func checkFile(ctx context.Context, game games.Game, file games.File) error {
	if recorded, ok := game.(games.Recorded); ok && !game.Recognise(file) && recorded.RecogniseRecording(file) {
		return checkRecording(ctx, recorded, file)
	}
	if !game.Recognise(file) {
		return errors.New("the game does not recognise the file")
	}
	if multipart, ok := game.(games.Multipart); ok {
		return checkParts(ctx, game, multipart, file)
	}
	_, err := checkProblem(ctx, game, games.Source{File: file})
	return err
}

// Remote is a Game whose states live in another process, where it runs CheckProblem.
type Remote interface {
	Check(ctx context.Context, source games.Source) error
}

// CheckProblem is Check for one problem.
func CheckProblem(ctx context.Context, game games.Game, source games.Source) error {
	return catchPanic(func() error {
		_, err := checkProblem(ctx, game, source)
		return err
	})
}

// A solution is a valid answer that random play found.
type solution struct {
	answer []byte
	score  int64
}

// checkProblem returns a solution to the problem, or nil if it met none.
func checkProblem(ctx context.Context, game games.Game, source games.Source) (found *solution, err error) {
	source = withDefaultOptions(game, source)
	// Two loads stand for two processes.
	var problems [2]games.Problem
	for i := range problems {
		if problems[i], err = game.Load(ctx, source); err != nil {
			return nil, fmt.Errorf("loading: %w", err)
		}
	}
	// This is the one answer that can be made for any game.
	if err := judgeTwice(ctx, problems[0], problems[1], nil); err != nil {
		return nil, fmt.Errorf("judging an empty answer: %w", err)
	}
	if remote, ok := game.(Remote); ok {
		if err := remote.Check(ctx, source); err != nil {
			return nil, err
		}
	}
	abilities := ability.Of(problems[0])
	if abilities.Crossable && !abilities.Malleable {
		return nil, errors.New("the problem has Cross, but no NewCandidate to take the child")
	}
	if abilities.Playable {
		if found, err = checkPlay(ctx, game.Info(), problems[0], problems[1]); err != nil {
			return nil, err
		}
	}
	if abilities.Malleable {
		changed, err := checkCandidates(ctx, game.Info(), problems)
		if err != nil {
			return nil, err
		}
		found = cmp.Or(found, changed)
	}
	if abilities.Tunable {
		tuned, err := checkTuning(ctx, problems)
		if err != nil {
			return nil, fmt.Errorf("parameters: %w", err)
		}
		found = cmp.Or(found, tuned)
	}
	if abilities.Renderer {
		if err := checkPictures(ctx, problems[0], found); err != nil {
			return nil, err
		}
	}
	if abilities.Visible {
		return found, checkScenes(ctx, game.Info(), problems, found)
	}
	return found, nil
}

func withDefaultOptions(game games.Game, source games.Source) games.Source {
	source.Options = games.Options{}
	for _, option := range game.Info().Options {
		source.Options[option.Name] = option.Default
	}
	return source
}

// A result is a score, or the lack of one.
type result struct {
	score int64
	ok    bool
}

func resultOf(score int64, ok bool) result {
	if !ok {
		return result{}
	}
	return result{score: score, ok: true}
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
		return result{}, fmt.Errorf("the judge neither gives a score nor calls it invalid: %w", err)
	}
	return result{score: verdict.Score, ok: true}, nil
}

// checkClaim checks that the judge gives an answer the score that a state, candidate or scene claims.
func checkClaim(ctx context.Context, problem games.Problem, answer []byte, claimant string, claimed result) error {
	judged, err := judge(ctx, problem, answer)
	if err != nil || judged == claimed {
		return err
	}
	difference := fmt.Sprintf("the %s has %v, but the judge gives %v to %.200q", claimant, claimed, judged, answer)
	if _, refusal := problem.Judge(ctx, answer); refusal != nil {
		difference += " (" + refusal.Error() + ")"
	}
	return withCure(errors.New(difference),
		"score that answer by hand, to see which is wrong: the judge, the "+claimant+", or the writing of the answer")
}

// withCure adds a line of advice, which must suit a game in any language.
func withCure(err error, cure string) error {
	if err == nil || cure == "" {
		return err
	}
	return fmt.Errorf("%w\n%s", err, cure)
}

// A trap is the panic of a WebAssembly module. It names the module's functions, so Go's stack is left out.
type trap interface {
	error
	Trapped()
}

// catchPanic turns a panic into an error.
func catchPanic(check func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case trap:
			err = cause
		default:
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return check()
}
