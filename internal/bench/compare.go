package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"reflect"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// A Comparison sets two configs, A and B, against each other.
type Comparison struct {
	Sides [2]farm.Options
	// Problems each name their game.
	Problems []api.Upload
	// Budget is that of each run. The runs' seeds all follow from its Seed.
	Budget farm.Budget
	// Runs is how many times each side solves each problem.
	Runs int
	// Paired, unless it is nil, is told of each pair as it ends.
	Paired func(problem int, pair Pair)
}

// A Pair is the results of A and B on one problem with one seed.
type Pair struct {
	Seed  uint64
	Sides [2]Result
}

// Lead is how far A is ahead of B, in per cent of the score that is larger in
// size. An answer leads no answer by 100, which is also the limit.
func (p Pair) Lead() float64 { return lead(p.Sides[0].Direction, p.Sides[0].Score, p.Sides[1].Score) }

// Run returns the pairs by problem. It goes round the problems once for each
// run, so that after an error or an interrupt the pairs so far are of use too.
func (c Comparison) Run(ctx context.Context) ([]Series, error) {
	all := make([]Series, len(c.Problems))
	if err := c.prepare(); err != nil {
		return all, err
	}
	seeds := rand.New(rand.NewPCG(c.Budget.Seed, 0))
	for run := range c.Runs {
		for i, problem := range c.Problems {
			// A machine warms up or slows down, so the sides take turns to go first.
			pair, err := c.runPair(ctx, problem, max(1, seeds.Uint64()), (run+i)%2)
			if err != nil {
				return all, err
			}
			all[i] = append(all[i], pair)
			if c.Paired != nil {
				c.Paired(i, pair)
			}
		}
	}
	return all, nil
}

// prepare finds what is wrong with the sides before any time is spent, and
// fixes their known scores for all of the runs.
func (c *Comparison) prepare() error {
	for _, problem := range c.Problems {
		name := problemfile.ProblemName(problem.File.Name)
		if !reflect.DeepEqual(c.Sides[0].Config.Tuning(problem.Game, name).Options, c.Sides[1].Config.Tuning(problem.Game, name).Options) {
			return fmt.Errorf("%w: the two sides score %s differently; give both the same games.%s.options", farm.ErrSettings, name, problem.Game)
		}
	}
	var errs [2]error
	for side := range c.Sides {
		c.Sides[side].Known, errs[side] = c.Sides[side].ReadKnown()
	}
	return cmp.Or(errs[:]...)
}

func (c Comparison) runPair(ctx context.Context, problem api.Upload, seed uint64, first int) (pair Pair, err error) {
	pair.Seed = seed
	c.Budget.Seed = seed
	for _, side := range []int{first, 1 - first} {
		pair.Sides[side], err = Trial{Options: c.Sides[side], Problem: problem, Budget: c.Budget}.Run(ctx)
		if err = errors.Join(err, ctx.Err()); err != nil {
			return Pair{}, err
		}
	}
	return pair, nil
}

// A Series is the pairs of one problem.
type Series []Pair

// Leads has the Lead of each pair.
func (s Series) Leads() []float64 {
	leads := make([]float64, len(s))
	for i, pair := range s {
		leads[i] = pair.Lead()
	}
	return leads
}

// MeanScore is over the runs in which a side had an answer, and nil if there were none.
func (s Series) MeanScore(side int) (mean *big.Rat, solved int) {
	sum := new(big.Rat)
	for _, pair := range s {
		if score := pair.Sides[side].Score; score != nil {
			sum.Add(sum, exactFitness(games.Maximise, *score))
			solved++
		}
	}
	if solved == 0 {
		return nil, 0
	}
	return sum.Quo(sum, big.NewRat(int64(solved), 1)), solved
}

// EstimateOf leaves out the problems that have no pair yet.
func EstimateOf(all ...Series) Estimate {
	var leads [][]float64
	for _, series := range all {
		if len(series) > 0 {
			leads = append(leads, series.Leads())
		}
	}
	return estimate(leads)
}
