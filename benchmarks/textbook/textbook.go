// Package textbook has two standard search methods, against which the farm's search is measured.
// They use only the contract in package games, and one thread.
package textbook

import (
	"errors"
	"math/rand/v2"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/process/cputime"
)

// ErrNoAnswer means that a method met no answer that has a score.
var ErrNoAnswer = errors.New("no valid answer was found")

// A Method searches for a good answer, with the game's default weights.
type Method interface {
	Solve(info games.Info, problem games.Problem, budget Budget, random *rand.Rand) (answer []byte, err error)
}

// A Budget is how long a method runs.
type Budget struct {
	// CPU is the processor time of the whole process.
	CPU time.Duration
	// Steps, unless zero, replaces CPU, and makes a run repeatable.
	Steps int64
}

// A meter measures how much of a budget is spent.
type meter struct {
	budget Budget
	start  time.Duration
	steps  int64
}

func newMeter(budget Budget) *meter { return &meter{budget: budget, start: cputime.Process()} }

// spent rises from 0, and reaches 1 at the end of the budget. It may cost a system call.
func (m *meter) spent() float64 {
	if m.budget.Steps > 0 {
		return float64(m.steps) / float64(m.budget.Steps)
	}
	return float64(cputime.Process()-m.start) / float64(max(m.budget.CPU, 1))
}
