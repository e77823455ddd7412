package schedule

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

func TestOnlyAGreedyStrategysJobsKeepUpWithTheRun(t *testing.T) {
	for spent, want := range map[time.Duration][2]time.Duration{
		0:                 {limits.Time, limits.Time},
		16 * time.Second:  {time.Second, 32 * time.Second},
		128 * time.Second: {4 * time.Second, time.Minute},
	} {
		p := Problem{spent: spent}
		greedy := &Strategy{Kind: search.Strategy{Greedy: true}}
		if got := [2]time.Duration{p.Budget(&Strategy{}, limits, oneSlot).Round, p.Budget(greedy, limits, oneSlot).Round}; got != want {
			t.Errorf("after %v, jobs last %v, want %v", spent, got, want)
		}
	}
}

func everyGame(string) bool { return true }

func enrolled(s *Problems, game, name string, priority float64) *Problem {
	p := &Problem{Game: game, Name: name}
	s.Enrol(p, priority, []search.Strategy{{Name: "walk"}})
	s.Put(p)
	return p
}

// With this many problems, most turns go by due times that were worked out earlier.
func TestSharesHoldAmongManyProblems(t *testing.T) {
	const problems, turns = 1000, 100_000
	var s Problems
	kinds := map[*Problem]string{}
	for i := range problems {
		kind := []string{"gaining", "stalled", "stalled", "urgent"}[i%4]
		kinds[enrolled(&s, "game", strconv.Itoa(i), map[string]float64{"gaining": 1, "stalled": 1, "urgent": 5}[kind])] = kind
	}
	got := map[string]float64{}
	for range turns {
		p := s.Next(everyGame)
		s.Charge(p, p.NextStrategy(), time.Second)
		if kinds[p] == "gaining" {
			p.Gain(1, population.Origin{Strategy: "walk"})
			s.Put(p)
		}
		got[kinds[p]] += 1.0 / turns
	}
	// A quarter of the problems gain, so each does at four times the average rate.
	for kind, want := range map[string]float64{"gaining": 13.0 / 20, "stalled": 2.0 / 20, "urgent": 5.0 / 20} {
		if math.Abs(got[kind]-want) > 0.02 {
			t.Errorf("the %s problems get %.3f of the time, want %.3f", kind, got[kind], want)
		}
	}
}

func TestNextKeepsToTheGamesThatArePlayed(t *testing.T) {
	var s Problems
	first, second := enrolled(&s, "chess", "a", 1), enrolled(&s, "go", "b", 1)
	onlyGo := func(game string) bool { return game == "go" }
	if s.Next(everyGame) != first || s.Next(onlyGo) != second || s.Count(onlyGo) != 1 {
		t.Errorf("got %+v and %+v", s.Next(everyGame), s.Next(onlyGo))
	}
	s.Remove(second)
	if s.Next(onlyGo) != nil || s.Len() != 1 {
		t.Errorf("after its removal, got %+v", s.Next(onlyGo))
	}
}

func TestTheFirstSolverThatIsAcceptedIsNext(t *testing.T) {
	var q Solvers
	for _, rank := range rand.New(rand.NewPCG(1, 2)).Perm(100) {
		q.Put(&Solver{Queue: strconv.Itoa(rank % 2), Home: &Problem{}, Rank: rank}, 1)
	}
	for least := range 100 {
		if got := q.Next(everyGame, func(s *Solver) bool { return s.Rank >= least }); got.Rank != least {
			t.Errorf("got %d, want %d", got.Rank, least)
		}
	}
}

func TestFirstJobsLeaveTimeForEveryProblem(t *testing.T) {
	const problems, slots, left = 20_000, 2, time.Minute
	length := (&Problem{Unsolved: true}).Budget(&Strategy{}, limits, Supply{Slots: slots, Problems: problems, Whole: left, Left: left}).Round
	if all := length * problems / slots; all > left/4 || length < minFirstJobTime {
		t.Errorf("jobs of %v take %v in all", length, all)
	}
}

func TestJobsAreStretchedByTheSlotsAndTheMeasuredCost(t *testing.T) {
	mean := func(l Load, slots int) (sum time.Duration) {
		for range 100 {
			sum += new(Problem).Budget(&Strategy{}, limits, Supply{Slots: slots, Problems: 1, Least: l.Least(limits, slots)}).Round
		}
		return sum / 100
	}
	var cheap, dearer, costly Load
	for range 10 * costMemory {
		cheap.NoteSend(50 * time.Microsecond)
		cheap.NoteReport(100 * time.Microsecond)
		dearer.NoteSend(200 * time.Microsecond)
		dearer.NoteReport(300 * time.Microsecond)
		costly.NoteSend(time.Second)
	}
	if got := mean(cheap, 16); got != limits.Time {
		t.Errorf("with 16 slots, jobs last %v", got)
	}
	for load, cost := range map[Load]time.Duration{{}: minCost, cheap: minCost, dearer: 500 * time.Microsecond} {
		if got := 10_000 * cost.Seconds() / mean(load, 10_000).Seconds(); math.Abs(got-coreShare) > 0.005 {
			t.Errorf("jobs that cost %v take %.3f of a core", cost, got)
		}
	}
	if got := mean(costly, 10_000); got > limits.MaxTime || got < limits.MaxTime/2 {
		t.Errorf("with a costly job, jobs last %v", got)
	}
}

func TestAProblemPlansWithTheTimeThatItWillGet(t *testing.T) {
	var s Problems
	large, small := enrolled(&s, "game", "large", 3), enrolled(&s, "game", "small", 1)
	s.Next(everyGame)
	for p, want := range map[*Problem]time.Duration{large: 75 * time.Second, small: 25 * time.Second} {
		supply := Supply{Slots: 1, Problems: 2, Portion: s.Portion(p), Whole: 100 * time.Second, Left: 100 * time.Second}
		if got := p.Budget(p.NextStrategy(), limits, supply).Left; got > want || got < want*9/10 {
			t.Errorf("%s plans with %v, want nearly %v", p.Name, got, want)
		}
	}
}
