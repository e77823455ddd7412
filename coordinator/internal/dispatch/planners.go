package dispatch

import (
	"math/rand/v2"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/schedule"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// An island is a population and the planners that search from it. All of a problem's jobs share
// island 0, which is stored. With population.exchange off, each job that runs at once has its own.
type island struct {
	// members is unused in island 0, whose members are in the stored record.
	members  population.Population
	planners map[string]search.Planner
}

// island needs the lock.
func (s *searchState) island(number int) *island {
	for len(s.islands) <= number {
		s.islands = append(s.islands, &island{planners: map[string]search.Planner{}})
	}
	return s.islands[number]
}

// membersOf needs the lock.
func (s *searchState) membersOf(number int) *population.Population {
	if number == 0 {
		return &s.learnt.Members
	}
	return &s.island(number).members
}

// planner returns nil if the strategy has none. It needs the lock.
func (s *searchState) planner(v view, number int, strategy search.Strategy) search.Planner {
	if strategy.NewPlanner == nil {
		return nil
	}
	if strategy.IsTuner() {
		number = 0 // Only that island's state is judged.
	}
	planners := s.island(number).planners
	if planners[strategy.Name] == nil {
		var stored []byte
		if number == 0 {
			stored = s.learnt.Strategies[strategy.Name].Data
		}
		planners[strategy.Name] = strategy.NewPlanner(v.part.Info, v.part.Problem, stored)
	}
	return planners[strategy.Name]
}

// storePlanners brings the planners' states in the record up to date. It needs the lock.
func (s *searchState) storePlanners() {
	for name, planner := range s.island(0).planners {
		state := s.learnt.Strategies[name]
		state.Data = planner.State()
		s.learnt.Strategies[name] = state
	}
}

// forgetPlans drops what the strategies hold beside the population, as it may descend from a member
// that was dropped. A tuner keeps its state, which has no answer in it.
func (s *searchState) forgetPlans(v view) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.storePlanners()
	s.islands = nil
	for _, strategy := range search.For(v.part.Problem, search.Auto) {
		if !strategy.IsTuner() {
			delete(s.learnt.Strategies, strategy.Name)
		}
	}
}

// forgetPlan drops a strategy's planner, which may hold a state on which its game fails.
func (s *searchState) forgetPlan(island int, strategy string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.island(island).planners, strategy)
	if state, stored := s.learnt.Strategies[strategy]; stored && island == 0 {
		state.Data = nil
		s.learnt.Strategies[strategy] = state
	}
}

// plan makes a job's next round.
func (s *searchState) plan(o *outgoing, random *rand.Rand) search.Round {
	v := o.views[0]
	s.markRound(v, time.Now())
	s.mu.Lock()
	defer s.mu.Unlock()
	draw := search.Draw{
		Members: *s.membersOf(o.island), Direction: v.part.Info.Direction, Tuning: v.tuning,
		Best: o.job.Best, Worker: o.worker, Random: random,
	}
	draw.Suggested = takeSuggestion(&s.learnt, o.strategy, draw)
	round := o.strategy.Plan(s.planner(v, o.island, o.strategy), draw, o.budget)
	countParents(&s.learnt, v, round.Parents)
	return round
}

func countParents(learnt *records.Population, v view, parents []population.Parent) {
	events := v.part.Info.Events
	for _, parent := range parents {
		learnt.Parents += int64(parent.Copies)
		for i := range min(len(parent.Member.Met), len(events)) {
			if parent.Member.Met[i] > 0 {
				learnt.ParentsMet[events[i].Name] += int64(parent.Copies)
			}
		}
	}
}

// learn gives a round's results to its strategy's planner.
func (s *searchState) learn(v view, island int, strategy search.Strategy, results []byte) (err error) {
	defer problemfile.Contain(&err)
	s.mu.Lock()
	defer s.mu.Unlock()
	if planner := s.planner(v, island, strategy); planner != nil {
		planner.Learn(results)
	}
	return nil
}

// addToCurve counts a round for its strategy. before is the problem's best score at the round's start.
func (s *searchState) addToCurve(v view, kind search.Strategy, report wire.Report, before *int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	state := s.learnt.Strategies[kind.Name]
	cost := schedule.Cost{Steps: report.Steps, CPUSeconds: report.CPU.Seconds()}
	state.Curve = state.Curve.With(schedule.Round{Cost: cost, Members: report.Members, Before: before, Midway: report.Midway, Greedy: kind.Greedy}, v.part.Info.Direction)
	s.learnt.Strategies[kind.Name] = state
}

// capCurves follows a claim whose score was wrong.
func (s *searchState) capCurves(v view) {
	best := v.part.Best()
	if best == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for name, state := range s.learnt.Strategies {
		state.Curve = state.Curve.Capped(best.Score, v.part.Info.Direction)
		s.learnt.Strategies[name] = state
	}
}

func (s *searchState) ratings(v view, inSteps bool) map[string]float64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	curves := map[string]schedule.Curve{}
	for name, state := range s.learnt.Strategies {
		curves[name] = state.Curve
	}
	return schedule.Ratings(curves, v.part.Info.Direction, inSteps)
}
