package search

import "github.com/evofarm/evofarm/games"

// An Optimiser is the part of a strategy that runs in the coordinator. It keeps a small state
// for each problem, and every job gets a copy. The state is safe to lose: it is empty at
// first, and again if it cannot be read.
type Optimiser interface {
	// Learn returns the state with a job's trial results added, and changes neither argument.
	// Results come in any order. Learn must be quick, as the whole farm waits.
	Learn(problem games.Problem, state, results []byte) []byte
	// BestAnswer returns the answer that the state favours, for the judge to score.
	BestAnswer(problem games.Problem, state []byte) []byte
}
