package input

import (
	"context"
	"iter"
	"sync"

	"github.com/evofarm/evofarm/internal/api"
)

// Small files are added in groups, so that they share the store's writes.
const (
	maxGroupFiles = 32
	maxGroupBytes = 1 << 20
)

// An Adder is a farm that takes problems.
type Adder interface {
	Add(context.Context, api.Upload) (api.Added, error)
}

// An Outcome is what a farm said to one problem.
type Outcome struct {
	api.Added
	Err error
}

// AddAll gives a farm problems with distinct names, and yields their outcomes in
// order. If the caller stops early, a few later ones may have been added too.
func AddAll(ctx context.Context, farm Adder, problems []Problem) iter.Seq2[Problem, Outcome] {
	return func(yield func(Problem, Outcome) bool) {
		for rest := problems; len(rest) > 0; {
			outcomes := make([]Outcome, groupSize(rest))
			var adding sync.WaitGroup
			for i := range outcomes {
				adding.Go(func() { outcomes[i].Added, outcomes[i].Err = farm.Add(ctx, rest[i].Upload) })
			}
			adding.Wait()
			for i, outcome := range outcomes {
				if !yield(rest[i], outcome) {
					return
				}
			}
			rest = rest[len(outcomes):]
		}
	}
}

// groupSize is how many of the first problems go together, and at least 1.
func groupSize(problems []Problem) int {
	bytes := 0
	for i, problem := range problems {
		bytes += len(problem.File.Data)
		if i == maxGroupFiles || i > 0 && bytes > maxGroupBytes {
			return i
		}
	}
	return len(problems)
}
