package search

import "github.com/evofarm/evofarm/games"

// A Learner is the part of a strategy that runs in the coordinator. It keeps a
// small memory for each problem, which every job gets a copy of. The memory is
// safe to lose: it is empty at first, and again if it cannot be read.
type Learner interface {
	// Learn returns the memory with a job's lesson added, and changes neither.
	// Lessons come in any order. It must be quick, as the whole farm waits.
	Learn(problem games.Problem, memory, lesson []byte) []byte
	// Nominee returns the answer that the memory favours, for the judge to score.
	Nominee(problem games.Problem, memory []byte) []byte
}
