package bench

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/parameter"
	"github.com/evofarm/evofarm/internal/search/tuner"
)

// A SolverTuning looks for the one setting of a solver that suits all of a farm's problems.
type SolverTuning struct {
	Farm SolverFarm
	// Request lacks its problem, its seed and its parameters.
	Request api.RunRequest
	Study   *tuner.Study
	Pinned  parameter.Setting
	// Trials is the most that are made.
	Trials int
	Seed   uint64
	// Told is called after each batch, one at a time, with its results. It may read the study.
	Told func([]Result)
}

// Run makes the trials. Each batch has one problem and one seed.
func (t SolverTuning) Run(ctx context.Context) error {
	var mu sync.Mutex
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(t.Farm.Threads)
	random := rand.New(rand.NewPCG(t.Seed, 1))
	var order []int
	for made := 0; made+tuner.BatchSize <= t.Trials && running.Err() == nil; made += tuner.BatchSize {
		if len(order) == 0 {
			order = random.Perm(len(t.Farm.Problems))
		}
		problem := order[0]
		order = order[1:]
		request := t.Request
		request.Seed = solverSeed(random)
		var batch *tuner.Batch
		var results []Result
		for i := range tuner.BatchSize {
			// The batch is drawn once a thread is free, so that it knows of as many results as it can.
			group.Go(func() error {
				mu.Lock()
				if batch == nil {
					batch = t.Study.Ask("", t.Pinned, rand.New(rand.NewPCG(request.Seed, 0)))
				}
				own := request
				own.Parameters = batch.Settings[i].Texts(t.Study.Parameters)
				mu.Unlock()
				result, err := t.Farm.run(running, own, problem)
				if err != nil {
					return err
				}
				mu.Lock()
				defer mu.Unlock()
				batch.Merits[i] = result.merit()
				if results = append(results, result); len(results) == tuner.BatchSize {
					t.Study.Tell(batch)
					t.Told(results)
				}
				return nil
			})
		}
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

func (r Result) merit() float64 {
	if r.Score == nil {
		return math.Inf(-1)
	}
	merit, _ := exactFitness(r.Direction, *r.Score).Float64()
	return merit
}
