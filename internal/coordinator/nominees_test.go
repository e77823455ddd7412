package coordinator

import (
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/search"
)

func TestATimedSearchLeavesRoomForTheLastVerdict(t *testing.T) {
	learner := search.Strategy{Name: "learner", Optimiser: struct{ search.Optimiser }{}}
	for _, c := range []struct {
		strategy         search.Strategy
		left, took, open int // in minutes
		want             bool
	}{
		{learner, 10, 5, 0, false},
		{learner, 4, 5, 0, true},
		{learner, 4, 0, 5, true},
		{learner, 21, 100, 0, false},
		{learner, 19, 100, 0, true},
		{search.Strategy{Name: "other"}, 4, 5, 0, false},
	} {
		p := &problem{}
		p.account.arms = []arm{{strategy: c.strategy}}
		p.learnt.Memories = map[string]memory{c.strategy.Name: {Took: time.Duration(c.took) * time.Minute}}
		if c.open > 0 {
			p.hearing.opened = time.Now().Add(time.Duration(-c.open) * time.Minute)
		}
		d := dispatcher{plan: Plan{Time: time.Hour}, deadline: time.Now().Add(time.Duration(c.left) * time.Minute)}
		if got := d.closing([]*problem{p}); got != c.want {
			t.Errorf("%+v: closing is %v", c, got)
		}
	}
}

func TestAProblemThatAwaitsItsFirstVerdictGetsAnEvenShare(t *testing.T) {
	g := newRig(t, dial{}, evenJobs...).gym(Plan{}, map[string]int64{"a": 100, "z": unsolved})
	for _, p := range g.d.activeProblems() {
		if p.best == nil {
			p.account.arms[0].strategy.Optimiser = struct{ search.Optimiser }{}
		}
	}
	expectShares(t, g.run(100, nil), map[string]float64{"a": 0.5, "z": 0.5})
}
