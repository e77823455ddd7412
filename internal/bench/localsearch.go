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
	"github.com/evofarm/evofarm/internal/schedule"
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

	members  population.Population
	planners map[string]search.Planner
	live     *search.Live
	best     *int64
	// met has the events that any survivor met.
	met games.Events
}

const (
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
	var queue schedule.Problems
	var stats schedule.Problem
	queue.Enrol(&stats, 1, search.For(s.problem, s.tuning.Strategy))
	s.planners = map[string]search.Planner{}
	s.live = search.NewLive(1)
	curves := map[string]schedule.Curve{}
	left := budget
	for began := time.Now(); left >= minJobTime/2 && time.Since(began) < maxWallFactor*budget; {
		strategy := stats.NextStrategy()
		given := stats.Budget(strategy, s.tuning.Job, schedule.Supply{Slots: 1, Problems: 1, Whole: budget, Left: left})
		if len(stats.Strategies) > 1 {
			// Every strategy gets a turn, since the weights of each are being tuned.
			given.Round = max(minJobTime, min(given.Round, budget/time.Duration(2*len(stats.Strategies))))
			given.Shortest = min(given.Shortest, given.Round)
		}
		before := s.best
		var outcome search.Outcome
		took := cputime.Of(func() { outcome, err = s.job(ctx, strategy.Kind, given, random) })
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		left -= took
		queue.Charge(&stats, strategy, max(minJobTime, took))
		name := strategy.Kind.Name
		cost := schedule.Cost{Steps: outcome.Steps, CPUSeconds: took.Seconds()}
		curves[name] = curves[name].With(schedule.Round{Cost: cost, Members: outcome.Survivors, Before: before, Midway: outcome.Midway, Greedy: strategy.Kind.Greedy}, s.game.Direction)
		stats.SetRatings(schedule.Ratings(curves, s.game.Direction, false))
	}
	return nil
}

func (s *localSearch) job(ctx context.Context, strategy search.Strategy, budget search.Budget, random *rand.Rand) (search.Outcome, error) {
	if strategy.NewPlanner != nil && s.planners[strategy.Name] == nil {
		s.planners[strategy.Name] = strategy.NewPlanner(s.game, s.problem, nil)
	}
	planner := s.planners[strategy.Name]
	round := strategy.Plan(planner, search.Draw{Members: s.members, Direction: s.game.Direction, Tuning: s.tuning, Best: s.best, Random: random}, budget)
	outcome, err := search.Run(ctx, search.Task{
		Game:     s.game,
		Problem:  s.problem,
		Tuning:   s.tuning,
		Parents:  round.Parents,
		Plan:     round.Plan,
		Live:     s.live,
		Origin:   population.Origin{Strategy: strategy.Name, Seed: random.Uint64()},
		Time:     max(minJobTime, round.Length),
		Best:     s.best,
		Improved: func(find search.Find) { s.best = &find.Score },
	})
	if planner != nil {
		planner.Learn(outcome.Results)
	}
	for _, member := range outcome.Survivors {
		for event, times := range member.Met {
			s.met |= games.Events(min(1, times)) << event
		}
	}
	limits := population.Limits{Members: s.tuning.Population.Size, Bytes: s.tuning.Population.Megabytes << 20}
	s.members = s.members.Merge(outcome.Survivors, s.game.Direction, limits)
	return outcome, err
}

// score is nil if there is no answer. The decimal point is left out, since a lead is a ratio.
func (s *localSearch) score() *json.Number {
	if s.best == nil {
		return nil
	}
	return new(json.Number(strconv.FormatInt(*s.best, 10)))
}
