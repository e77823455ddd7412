package bench

import (
	"cmp"
	"context"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/process/cputime"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

// A sprint is a search from scratch on one thread, with a farm's jobs and
// population but no store, queue or judge. So it can be a few milliseconds long,
// and many can run at once. Its scores are only claims.
type sprint struct {
	game    games.Info
	problem games.Problem
	tuning  configs.Tuning

	members population.Population
	best    *int64
	// met has the events that any survivor met.
	met games.Events
}

const (
	// jobsInTurn lets each strategy build once on what the others found.
	jobsInTurn = 2
	// Timers are no finer than this.
	shortestJob = time.Millisecond
	// patience bounds a sprint's real time, as a multiple of its CPU time. A game
	// may do its work in another process, where it is not counted.
	patience = 5
)

// run searches until it has used some CPU time.
func (s *sprint) run(ctx context.Context, budget time.Duration, seed uint64) (err error) {
	defer problemfile.Contain(&err)
	random := rand.New(rand.NewPCG(seed, 0))
	strategies := search.For(s.problem, s.tuning.Strategy)
	type account struct {
		search.Strategy
		used time.Duration
	}
	accounts := make([]*account, len(strategies))
	shares := 0.0
	for i, strategy := range strategies {
		accounts[i] = &account{Strategy: strategy}
		shares = shares + strategy.Share
	}
	for left, began := budget, time.Now(); left >= shortestJob/2 && time.Since(began) < patience*budget; {
		next := slices.MinFunc(accounts, func(a, b *account) int {
			return cmp.Compare(float64(a.used+shortestJob)/a.Share, float64(b.used+shortestJob)/b.Share)
		})
		length := time.Duration(float64(budget) * next.Share / shares)
		if !next.Greedy {
			length /= jobsInTurn
		}
		used := cputime.Of(func() { err = s.job(ctx, next.Strategy, max(shortestJob, min(length, left)), random) })
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		next.used = next.used + used
		left = left - used
	}
	return nil
}

func (s *sprint) job(ctx context.Context, strategy search.Strategy, length time.Duration, random *rand.Rand) error {
	outcome, err := search.Run(ctx, search.Task{
		Game:     s.game,
		Problem:  s.problem,
		Tuning:   s.tuning,
		Parents:  strategy.Parents(search.Draw{Members: s.members, Direction: s.game.Direction, Tuning: s.tuning, Random: random}),
		Origin:   population.Origin{Strategy: strategy.Name, Seed: random.Uint64()},
		Time:     length,
		Best:     s.best,
		Improved: func(find search.Find) { s.best = &find.Score },
	})
	for _, member := range outcome.Survivors {
		for event, times := range member.Met {
			s.met |= games.Events(min(1, times)) << event
		}
	}
	limits := population.Limits{Members: s.tuning.Population.Size, Bytes: s.tuning.Population.Megabytes << 20}
	s.members = s.members.Merge(outcome.Survivors, s.game.Direction, limits)
	return err
}

// score is nil if there is no answer. Its decimal point has no effect on a lead.
func (s *sprint) score() *json.Number {
	if s.best == nil {
		return nil
	}
	return new(json.Number(strconv.FormatInt(*s.best, 10)))
}
