package search

import (
	"context"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/ability"
	"github.com/evofarm/evofarm/population"
)

// Remote is a Problem that lives in another process. Run, Adopt and Anchor hand their whole
// work over to it, so that a search sends no message for each step.
type Remote interface {
	// RemoteAbilities are those that the problem has in the other process.
	RemoteAbilities() ability.Set
	Search(ctx context.Context, task Task) (Outcome, error)
	Adopt(task Task, answer []byte, score int64) (member population.Member, ok bool)
	// Write is Simulator.Answer.
	Write(trace []games.Move) ([]byte, error)
	Anchor(start []byte, judged func(score int64)) (games.Problem, error)
}

// abilitiesOf returns a problem's abilities in the process that searches it.
func abilitiesOf(problem games.Problem) ability.Set {
	if remote, ok := problem.(Remote); ok {
		return remote.RemoteAbilities()
	}
	return ability.Of(problem)
}

// HasMoves reports whether a problem is games.Playable in the process that searches it.
func HasMoves(problem games.Problem) bool { return abilitiesOf(problem).Playable }
