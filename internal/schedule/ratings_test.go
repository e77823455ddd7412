package schedule

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/population"
)

// A runner stands for a strategy. It says what its nth round finds, given the problem's best score.
type runner func(n, best int64) Round

func finding(score int64, ancestor string) Round {
	return Round{Members: []population.Member{{Score: &score, Origin: population.Origin{Ancestor: ancestor}}}}
}

func rising(perRound, limit int64) runner {
	return func(n, _ int64) Round { return finding(min(n*perRound, limit), "") }
}

const noLimit = math.MaxInt64

// A race gives rounds of equal length to some runners, as their ratings say. Runners always
// maximise, and the race turns their scores round if it minimises.
type race struct {
	direction games.Direction
	runners   map[string]runner
	queue     *Problems
	problem   *Problem
	curves    map[string]Curve
	best      int64
}

// inBothDirections runs a test on a race that maximises, and on one that minimises.
func inBothDirections(t *testing.T, runners map[string]runner, test func(*testing.T, *race)) {
	for name, direction := range map[string]games.Direction{"maximising": games.Maximise, "minimising": games.Minimise} {
		queue, problem := withStrategies(slices.Sorted(maps.Keys(runners))...)
		t.Run(name, func(t *testing.T) {
			test(t, &race{direction: direction, runners: runners, queue: queue, problem: problem, curves: map[string]Curve{}})
		})
	}
}

func (r *race) turned(score int64) *int64 {
	if r.direction == games.Minimise {
		score = 1e9 - score
	}
	return &score
}

// run returns each runner's share of some rounds.
func (r *race) run(rounds int) map[string]float64 {
	const steps = 1000
	shares := map[string]float64{}
	for range rounds {
		strategy := r.problem.NextStrategy()
		name := strategy.Kind.Name
		r.queue.Charge(r.problem, strategy, time.Second)
		round := r.runners[name](r.curves[name].Spent.Steps/steps+1, r.best)
		round.Cost = Cost{Steps: steps, CPUSeconds: 1}
		round.Before = r.turned(r.best)
		for i, member := range round.Members {
			if gain := *member.Score - r.best; gain > 0 {
				r.best += gain
				r.problem.Gain(float64(gain), population.Origin{Strategy: name, Ancestor: member.Origin.Ancestor})
			}
			round.Members[i].Score = r.turned(*member.Score)
		}
		r.curves[name] = r.curves[name].With(round, r.direction)
		r.problem.SetRatings(Ratings(r.curves, r.direction, false))
		shares[name] += 1 / float64(rounds)
	}
	return shares
}

func TestALeaderThatGainsHasNearlyAllTheTime(t *testing.T) {
	runners := map[string]runner{
		"leader":  rising(100, noLimit),
		"slow":    rising(10, noLimit),
		"stuck":   rising(50, 50),
		"useless": func(int64, int64) Round { return Round{} },
	}
	inBothDirections(t, runners, func(t *testing.T, r *race) {
		shares := r.run(500)
		for name, share := range shares {
			if name == "leader" && share <= 0.9 || name != "leader" && (share >= 0.05 || share < 0.005) {
				t.Errorf("%s has %.3f of the time", name, share)
			}
		}
	})
}

func TestAPolisherDoesNotBecomeTheLeader(t *testing.T) {
	runners := map[string]runner{
		"finder": rising(100, noLimit),
		"polisher": func(n, best int64) Round {
			if n == 1 {
				return finding(10, "")
			}
			return finding(best+1, "finder")
		},
	}
	inBothDirections(t, runners, func(t *testing.T, r *race) {
		shares := r.run(500)
		if ratings := Ratings(r.curves, r.direction, false); ratings["finder"] != 1 || ratings["polisher"] > 0.01 || shares["finder"] <= 0.9 {
			t.Errorf("the ratings are %v, and the shares %v", ratings, shares)
		}
	})
}

func TestAMidwaySearchKeepsItsShare(t *testing.T) {
	// Both have the same early result, and then show nothing.
	silent := func(midway bool) runner {
		return func(n, _ int64) Round {
			if n > 10 {
				return Round{Midway: midway}
			}
			return finding(100*n, "")
		}
	}
	inBothDirections(t, map[string]runner{"midway": silent(true), "stalled": silent(false)}, func(t *testing.T, r *race) {
		if shares := r.run(100); shares["midway"] < 2*shares["stalled"] {
			t.Errorf("the shares are %v", shares)
		}
	})
	inBothDirections(t, map[string]runner{"midway": silent(true), "slow": rising(30, noLimit)}, func(t *testing.T, r *race) {
		if shares := r.run(100); shares["midway"] <= 0.9 {
			t.Errorf("the shares are %v", shares)
		}
	})
}

func TestACloseRivalGetsTimeOnceTheLeaderHasLongStalled(t *testing.T) {
	runners := map[string]runner{"leader": rising(200, 10_000), "rival": rising(20, 9_950), "poor": rising(20, 1000)}
	inBothDirections(t, runners, func(t *testing.T, r *race) {
		r.run(10) // Each has its first rounds.
		if shares := r.run(40); shares["leader"] <= 0.9 {
			t.Errorf("while the leader gains, the shares are %v", shares)
		}
		r.run(20_000)
		if shares := r.run(1000); shares["rival"] < 0.28 || shares["poor"] >= 0.05 {
			t.Errorf("long after, the shares are %v", shares)
		}
	})
}

func TestRatingsByStepsIgnoreProcessorTime(t *testing.T) {
	// The thrifty strategy needs half the steps for any score.
	curves := func(thriftySeconds float64) map[string]Curve {
		random := rand.New(rand.NewPCG(uint64(thriftySeconds), 0))
		all := map[string]Curve{}
		for n := range int64(50) {
			for name, cost := range map[string]Cost{"thrifty": {1000, thriftySeconds * (1 + random.Float64())}, "wasteful": {2000, 10}} {
				round := finding(n, "")
				round.Cost = cost
				all[name] = all[name].With(round, games.Maximise)
			}
		}
		return all
	}
	want := map[string]float64{"thrifty": 1, "wasteful": 1.0 / 16}
	for seconds, quickest := range map[float64]string{1: "thrifty", 100: "wasteful"} {
		if got := Ratings(curves(seconds), games.Maximise, true); !maps.Equal(got, want) {
			t.Errorf("with rounds of %v s, the ratings by steps are %v, want %v", seconds, got, want)
		}
		if got := Ratings(curves(seconds), games.Maximise, false); got[quickest] != 1 || got["thrifty"]+got["wasteful"] > 1.01 {
			t.Errorf("with rounds of %v s, the ratings by time are %v", seconds, got)
		}
	}
}

func TestAGreedyStrategyIsRatedOnlyByFinishedGames(t *testing.T) {
	for _, done := range []bool{false, true} {
		round := finding(5, "")
		round.Cost = Cost{Steps: 1}
		round.Greedy = true
		round.Members[0].Done = done
		ratings := Ratings(map[string]Curve{"beam": Curve{}.With(round, games.Maximise)}, games.Maximise, true)
		if _, rated := ratings["beam"]; rated != done {
			t.Errorf("done %t: the ratings are %v", done, ratings)
		}
	}
}

func TestACurveThatIsCappedAtAnEarlierScoreStillLeads(t *testing.T) {
	curve := Curve{Points: []Point{{100, Cost{Steps: 10}}, {101, Cost{Steps: 20}}}}.Capped(100, games.Maximise)
	if ratings := Ratings(map[string]Curve{"anneal": curve}, games.Maximise, true); len(curve.Points) != 1 || ratings["anneal"] != 1 {
		t.Errorf("the curve %+v has the ratings %v", curve, ratings)
	}
}
