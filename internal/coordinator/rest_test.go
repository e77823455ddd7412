package coordinator

import (
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/known"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func (g gym) expectRest(want Rest) {
	g.t.Helper()
	if got := g.status().Rest; got != want {
		g.t.Fatalf("at %v the rest is %q, want %q", g.scores, got, want)
	}
	if want == "" {
		g.run(1, nil)
	} else {
		g.d.expectJobs(0)
	}
}

func TestAProblemRestsAtItsTarget(t *testing.T) {
	down := numbers{games.Minimise}
	for _, test := range []struct {
		game          dial
		target        string
		short, enough int64
	}{
		{dial{}, "100", 99, 100},
		{dial{}, "-3.5", -4, -3},
		{dial{}, "9223372036854775807", 1<<63 - 2, 1<<63 - 1},
		{dial{decimals: 2}, "1.5", 149, 150},
		{dial{numbers: down}, "0", 1, -7},
		{dial{numbers: down, decimals: 2}, "1.505", 151, 150},
		{dial{}, "known", 41, 42},
	} {
		t.Run(test.target, func(t *testing.T) {
			g := newRig(t, test.game, "target="+test.target).gym(Plan{}, map[string]int64{"a": unsolved})
			g.SetKnown(known.Scores{"a": "42"})
			g.expectRest("")
			g.raise("a", test.short, searched)
			g.expectRest("")
			g.raise("a", test.enough-test.short, searched)
			g.expectRest(OnTarget)

			resumed := g.restart(test.game, "target="+test.target)
			resumed.SetKnown(known.Scores{"a": "42"})
			if resumed.status().Rest != OnTarget {
				t.Error("a restart wakes the problem")
			}
		})
	}
}

func TestAProblemWakesWhenItsRecordRises(t *testing.T) {
	g := newRig(t, dial{}, "target=known").gym(Plan{}, map[string]int64{"a": 42})
	g.expectRest("")
	g.SetKnown(known.Scores{"a": "42"})
	g.expectRest(OnTarget)

	<-g.changed
	g.SetKnown(known.Scores{"a": "43"})
	if len(g.changed) == 0 {
		t.Error("the dispatcher is not told")
	}
	g.expectRest("")
}

func TestTheTargetOfAFileIsForAllItsParts(t *testing.T) {
	r := newRig(t, toygame.Regions{}, "target=0.12")
	north := r.add(isle, New)
	south := north
	south.Part = "south"
	r.claim(north, inOrder, 6)
	r.claim(south, swapped, 8)
	if r.status().Resting {
		t.Error("0.14 counts as 0.12")
	}
	r.claim(south, inOrder, 6)
	if r.status().Rest != OnTarget {
		t.Errorf("the status is %+v", r.status())
	}
}
