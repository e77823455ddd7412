package search

import (
	"context"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/population"
)

// Remote is a Problem that lives in another process, where a step costs no
// message. Run, Adopt and Anchor hand their work over to it.
type Remote interface {
	// Likeness has the optional interfaces that the problem has over there. Its
	// methods must not be called.
	Likeness() games.Problem
	Search(ctx context.Context, task Task) (Outcome, error)
	Adopt(task Task, answer []byte, score int64) (member population.Member, ok bool)
	Anchor(start []byte, judged func(score int64)) (games.Problem, error)
}

// likeness is what to ask about a problem's optional interfaces.
func likeness(problem games.Problem) games.Problem {
	if remote, ok := problem.(Remote); ok {
		return remote.Likeness()
	}
	return problem
}

// HasMoves reports whether a problem is games.Playable, here or where it lives.
func HasMoves(problem games.Problem) bool { return playable(likeness(problem)) }
