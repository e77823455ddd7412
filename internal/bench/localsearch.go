package bench

import (
	"cmp"
	"context"
	"encoding/json"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/process/cputime"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

// A localSearch is a search from scratch on one thread, with a farm's jobs and population but
// no store, queue or judge. So it can be a few milliseconds long, and many can run at once.
// Its scores are only claims.
type localSearch struct {
	game    games.Info
	problem games.Problem
	tuning  configs.Tuning

	members population.Population
	best    *int64
	// met has the events that any survivor met.
	met games.Events
}

const (
	// jobsPerStrategy lets each strategy build once on what the others found.
	jobsPerStrategy = 2
	// Timers are no finer than this.
	minJobTime = time.Millisecond
	// maxWallFactor bounds a search's real time, as a multiple of its CPU time. A game may do its
	// work in another process, where it is not counted.
	maxWallFactor = 5
)

// run searches until it has used some CPU time.
func (s *localSearch) run(ctx context.Context, budget time.Duration, seed uint64) (err error) {
	defer problemfile.Contain(&err)
	random := rand.New(rand.NewPCG(seed, 0))
	strategies := search.For(s.problem, s.tuning.Strategy)
	shares := 0.0
	for _, strategy := range strategies {
		shares += strategy.Share
	}
	left := budget
	began := time.Now()
	// The strategies take turns, with jobs as long as their shares allow.
	for turn := 0; left >= minJobTime/2 && time.Since(began) < maxWallFactor*budget; turn++ {
		place := turn % len(strategies)
		strategy := strategies[place]
		length := time.Duration(float64(budget) * strategy.Share / shares)
		if length < minJobTime && place > 0 {
			continue
		}
		if !strategy.Greedy {
			length /= jobsPerStrategy
		}
		left -= cputime.Of(func() { err = s.job(ctx, strategy, max(minJobTime, min(length, left)), random) })
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
	}
	return nil
}

func (s *localSearch) job(ctx context.Context, strategy search.Strategy, length time.Duration, random *rand.Rand) error {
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

// score is nil if there is no answer. The decimal point is left out, since a lead is a ratio.
func (s *localSearch) score() *json.Number {
	if s.best == nil {
		return nil
	}
	return new(json.Number(strconv.FormatInt(*s.best, 10)))
}
