// Package answers has ready-made answers: an [Order], an [Assignment] and a [Vector], each with its
// changes and its crossover. A game is then only a parser and a score function.
//
// Each change calls the score function on the whole answer. That suits up to some hundreds of
// items. Beyond that, implement games.Malleable, and score only what has changed.
package answers

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/evofarm/evofarm/games"
)

// A Number is an item of an answer.
type Number interface{ int | float64 }

// A Game is a games.Game whose answers are lists of numbers.
type Game[T Number] struct {
	// About needs a Name, Rules and an AnswerEnding. Its Direction is Maximise unless it is set.
	About games.Info
	// ProblemEnding is how the names of problem files end, as in ".txt".
	ProblemEnding string
	// Parse reads a problem file, which has been through games.PlainText.
	Parse func(text string) (Problem[T], error)
}

// A Problem says what its answers are, and what they are worth. Its functions may be called
// concurrently. They must not keep or change the answer that they get, which always fits the Shape.
type Problem[T Number] struct {
	Shape Shape[T]
	// Score is also called for answers that have a violation.
	Score func(answer []T) int64
	// Violation, unless it is nil, is how far an answer is from valid, in any unit. A valid one has 0 or less.
	Violation func(answer []T) float64
	// Read and Write, unless both are nil, are the contest's form of an answer. Otherwise an answer
	// is its numbers, with white space between them. Write may round real numbers.
	Read  func(text string) ([]T, error)
	Write func(answer []T) string
}

// A Shape is the set of all answers to a problem.
type Shape[T Number] interface {
	// fault is nil unless the shape has no answers.
	fault() error
	check(answer []T) error
	start(random *rand.Rand) []T
	kinds() int
	change(answer []T, kind int, random *rand.Rand)
	// cross gives the answer some parts of the mate.
	cross(answer, mate []T, random *rand.Rand)
}

// Info implements games.Game.
func (g Game[T]) Info() games.Info { return g.About }

// Recognise implements games.Game.
func (g Game[T]) Recognise(file games.File) bool {
	return strings.HasSuffix(strings.ToLower(file.Name), strings.ToLower(g.ProblemEnding))
}

// Load implements games.Game.
func (g Game[T]) Load(_ context.Context, source games.Source) (games.Problem, error) {
	if g.Parse == nil {
		return nil, errors.New("the game has no Parse")
	}
	p, err := g.Parse(string(games.PlainText(source.File.Data)))
	_, isReal := any(T(0)).(float64)
	rounds := isReal && p.Write != nil
	switch {
	case err != nil:
		return nil, err
	case p.Shape == nil || p.Score == nil || (p.Read == nil) != (p.Write == nil):
		return nil, errors.New("the game's Parse must set Shape and Score, and both or neither of Read and Write")
	case p.Shape.fault() != nil:
		return nil, p.Shape.fault()
	case p.Read == nil:
		p.Read, p.Write = Numbers[T], func(answer []T) string { return strings.Trim(fmt.Sprint(answer), "[]") + "\n" }
	}
	return &problem[T]{p, g.About.Direction, rounds}, nil
}

type problem[T Number] struct {
	Problem[T]
	direction games.Direction
	// rounds means that Write may lose digits.
	rounds bool
}

func (p *problem[T]) read(data []byte) ([]T, error) {
	answer, err := p.Read(string(games.PlainText(data)))
	if err == nil {
		err = p.Shape.check(answer)
	}
	if err != nil {
		return nil, games.Invalid("%v", err)
	}
	return answer, nil
}

func (p *problem[T]) Judge(_ context.Context, data []byte) (games.Verdict, error) {
	answer, err := p.read(data)
	if err != nil {
		return games.Verdict{}, err
	}
	if violation := p.violation(answer); violation != 0 {
		return games.Verdict{}, games.Invalid("it breaks the rules, with a violation of %g", violation)
	}
	return games.Verdict{Score: p.Score(answer)}, nil
}

func (p *problem[T]) violation(answer []T) float64 {
	if p.Violation == nil {
		return 0
	}
	return max(0, p.Violation(answer))
}

func (p *problem[T]) Cross(data, mateData []byte, random *rand.Rand) ([]byte, error) {
	answer, err := p.read(data)
	if err != nil {
		return nil, err
	}
	mate, err := p.read(mateData)
	if err != nil {
		return nil, err
	}
	p.Shape.cross(answer, mate, random)
	return []byte(p.Write(answer)), nil
}
