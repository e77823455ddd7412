package bench

import (
	"cmp"
	"context"
	"math/rand/v2"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/evofarm/evofarm/internal/api"
)

// A SolverComparison runs two builds or settings of a solver from fresh starts, on the same problems and seeds.
type SolverComparison struct {
	Farm SolverFarm
	// Sides lack their problem and their seed.
	Sides [2]api.RunRequest
	// Pairs is how many there are in all. They go round the problems.
	Pairs int
	Seed  uint64
	// Paired, unless it is nil, is told of each pair as it ends, one at a time.
	Paired func(Pair)
}

// Run returns the pairs by problem. After an error or an interrupt, it returns those that are whole.
func (c SolverComparison) Run(ctx context.Context) ([]Series, error) {
	pairs := make([]Pair, c.Pairs)
	ended := make([]int, c.Pairs)
	var mu sync.Mutex
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(c.Farm.Threads)
	seeds := rand.New(rand.NewPCG(c.Seed, 0))
	for i := 0; i < c.Pairs && running.Err() == nil; i++ {
		pairs[i].Seed = solverSeed(seeds)
		// The sides take turns to go first, and so to get the faster of two machines.
		for _, side := range []int{i % 2, 1 - i%2} {
			request := c.Sides[side]
			request.Seed = pairs[i].Seed
			group.Go(func() (err error) {
				if pairs[i].Sides[side], err = c.Farm.run(running, request, i%len(c.Farm.Problems)); err != nil {
					return err
				}
				mu.Lock()
				defer mu.Unlock()
				if ended[i]++; ended[i] == 2 && c.Paired != nil {
					c.Paired(pairs[i])
				}
				return nil
			})
		}
	}
	err := group.Wait()
	all := make([]Series, len(c.Farm.Problems))
	for i, pair := range pairs {
		if ended[i] == 2 {
			all[i%len(all)] = append(all[i%len(all)], pair)
		}
	}
	return all, cmp.Or(err, ctx.Err())
}
