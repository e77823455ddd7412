package schedule

import (
	"math"
	"testing"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

var (
	limits  = configs.Job{Time: 50 * time.Millisecond, MaxTime: time.Minute}
	oneSlot = Supply{Slots: 1, Problems: 1}
)

func withStrategies(names ...string) (*Problems, *Problem) {
	var kinds []search.Strategy
	for _, name := range names {
		kinds = append(kinds, search.Strategy{Name: name})
	}
	queue, p := new(Problems), new(Problem)
	queue.Enrol(p, 1, kinds)
	return queue, p
}

func TestAmongSeveralAStrategyEarnsItsLongRounds(t *testing.T) {
	queue, p := withStrategies("old", "new")
	queue.Charge(p, p.Strategy("old"), 8*time.Second)
	for name, want := range map[string]time.Duration{"old": time.Second, "new": limits.Time / 8} {
		if got := p.Budget(p.Strategy(name), limits, oneSlot).Round; got != want {
			t.Errorf("a round of the %s strategy lasts %v, want %v", name, got, want)
		}
	}
}

func TestRoundsAreLongAgainstTheirSetUp(t *testing.T) {
	for setUp, want := range map[time.Duration]time.Duration{
		20 * time.Millisecond: 240 * time.Millisecond,
		time.Second:           12 * time.Second,
		time.Minute:           limits.MaxTime,
	} {
		_, p := withStrategies("slow", "other")
		slow := p.NextStrategy()
		for range 10 {
			slow.NoteSetUp(setUp)
		}
		if b := p.Budget(slow, limits, oneSlot); b.Round != want || b.Shortest != want {
			t.Errorf("with a set-up of %v, the budget is %+v, want rounds of %v", setUp, b, want)
		}
		ending := Supply{Slots: 1, Problems: 1, Whole: time.Hour, Left: 100 * time.Millisecond}
		if b := p.Budget(slow, limits, ending); b.Round != ending.Left || b.Longest != ending.Left {
			t.Errorf("with a set-up of %v and %v left, the budget is %+v", setUp, ending.Left, b)
		}
	}
}

func TestRoundsThatGainAreLongAgainstTheirVerdicts(t *testing.T) {
	const slow = 100 * time.Millisecond
	takingTurns := Supply{Slots: 1, Problems: 2}
	for name, test := range map[string]struct {
		supply   Supply
		verdicts []time.Duration
		gains    bool
		want     time.Duration
	}{
		"a slow judge":       {takingTurns, []time.Duration{slow, slow}, true, 12 * slow},
		"a known verdict":    {takingTurns, []time.Duration{slow, slow, 0}, true, 12 * slow},
		"a slow first":       {takingTurns, []time.Duration{slow}, true, limits.Time},
		"one slow verdict":   {takingTurns, []time.Duration{time.Millisecond, slow}, true, limits.Time},
		"no gain":            {takingTurns, []time.Duration{slow, slow}, false, limits.Time},
		"a slot of its own":  {oneSlot, []time.Duration{slow, slow}, true, limits.Time},
		"no clock has a say": {Supply{Slots: 1, Problems: 2, InSteps: true}, []time.Duration{slow, slow}, true, limits.Time},
	} {
		queue, p := withStrategies("only")
		queue.Charge(p, p.NextStrategy(), limits.Time)
		for _, took := range test.verdicts {
			p.NoteVerdict(took)
		}
		if test.gains {
			p.Gain(1, population.Origin{})
		}
		if got := p.Budget(p.NextStrategy(), limits, test.supply).Round; got != test.want {
			t.Errorf("%s: a round lasts %v, want %v", name, got, test.want)
		}
	}
}

func TestOnlyALongSetUpIsBelievedAtOnce(t *testing.T) {
	for setUp, want := range map[time.Duration]time.Duration{100 * time.Millisecond: limits.Time, time.Second: 12 * time.Second} {
		_, p := withStrategies("only")
		only := p.NextStrategy()
		only.NoteSetUp(setUp)
		if got := p.Budget(only, limits, oneSlot).Round; got != want {
			t.Errorf("after one set-up of %v, a round lasts %v, want %v", setUp, got, want)
		}
	}
}

func TestSlotsAndTimeLeftFollowTheShare(t *testing.T) {
	const left = 100 * time.Second
	for name, test := range map[string]struct {
		supply   Supply
		strategy string
		slots    int
		left     float64
	}{
		"most of one slot":    {Supply{Slots: 1, Problems: 1}, "major", 1, 0.75},
		"the rest of it":      {Supply{Slots: 1, Problems: 1}, "minor", 1, 0.25},
		"most of many slots":  {Supply{Slots: 16, Problems: 1}, "major", 12, 1},
		"the rest of them":    {Supply{Slots: 16, Problems: 1}, "minor", 4, 1},
		"a slot and a half":   {Supply{Slots: 2, Problems: 1}, "major", 2, 0.75},
		"several problems":    {Supply{Slots: 16, Problems: 4}, "major", 3, 1},
		"too many problems":   {Supply{Slots: 2, Problems: 6}, "major", 1, 0.25},
		"each slot by itself": {Supply{Slots: 16, Problems: 1, Independent: true}, "major", 1, 0.75},
	} {
		_, p := withStrategies("major", "minor")
		p.SetRatings(map[string]float64{"major": 1, "minor": 1.0 / 3})
		p.NextStrategy()
		if b := p.Budget(p.Strategy(test.strategy), limits, test.supply); b.Slots != test.slots || b.Left != 0 {
			t.Errorf("%s: with no end known, the budget is %+v", name, b)
		}
		test.supply.Whole, test.supply.Left = 2*left, left
		b := p.Budget(p.Strategy(test.strategy), limits, test.supply)
		// A search is to end a little before the run does.
		if got := b.Left.Seconds() / left.Seconds(); b.Slots != test.slots || got >= test.left || math.Abs(got/test.left-1) > 0.02 {
			t.Errorf("%s: it has %d slots for %.3f of the time, want %d for nearly %.3f", name, b.Slots, got, test.slots, test.left)
		}
	}
}
