package dispatch

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/known"
	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
)

func (g gym) expectRest(want api.Rest) {
	g.t.Helper()
	if got := g.activity().Rest; got != want {
		g.t.Fatalf("at %v the rest is %q, want %q", g.scores, got, want)
	}
	if want == "" {
		g.run(1, nil)
	} else {
		g.expectJobs(0)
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
			g.registry.SetKnown(known.Scores{"a": "42"})
			g.expectRest("")
			g.raise("a", test.short, searched)
			g.expectRest("")
			g.raise("a", test.enough-test.short, searched)
			g.expectRest(api.OnTarget)

			resumed := g.restart(test.game, "target="+test.target)
			resumed.registry.SetKnown(known.Scores{"a": "42"})
			if resumed.activity().Rest != api.OnTarget {
				t.Error("a restart wakes the problem")
			}
		})
	}
}

func TestAProblemWakesWhenItsRecordRises(t *testing.T) {
	g := newRig(t, dial{}, "target=known").gym(Plan{}, map[string]int64{"a": 42})
	g.expectRest("")
	g.registry.SetKnown(known.Scores{"a": "42"})
	g.expectRest(api.OnTarget)

	<-g.changed
	g.registry.SetKnown(known.Scores{"a": "43"})
	if len(g.changed) == 0 {
		t.Error("the dispatcher is not told")
	}
	g.expectRest("")
}

func TestTheTargetOfAFileIsForAllItsParts(t *testing.T) {
	r := newRig(t, toygame.Regions{}, "target=0.12")
	north := r.add(isle)
	south := north
	south.Part = "south"
	r.claim(north, inOrder, 6)
	r.claim(south, swapped, 8)
	if r.activity().Rest != "" {
		t.Error("0.14 counts as 0.12")
	}
	r.claim(south, inOrder, 6)
	if r.activity().Rest != api.OnTarget {
		t.Errorf("the status is %+v", r.activity())
	}
}

func TestAFileOutsideARunningPlanRests(t *testing.T) {
	g := newRig(t, dial{}).gym(Plan{Only: []string{"tour/b"}}, map[string]int64{"a": 1, "b": 1})
	expectShares(t, g.run(5, nil), map[string]float64{"a": 0, "b": 1})
	if rest := g.activity().Rest; rest != api.NotInRun {
		t.Errorf("during the run, the rest is %q", rest)
	}
	g.state.setRun(nil)
	if rest := g.activity().Rest; rest != "" {
		t.Errorf("after the run, the rest is %q", rest)
	}
}

func TestAProblemWhoseJobsFailIsSetAsideUntilAddedAgain(t *testing.T) {
	r, _ := crew(t, "laptop")
	for _, failure := range []string{"once", "twice", "", "once", "twice", "thrice"} {
		r.finish(r.nextJob(), wire.Report{Failure: failure})
	}
	r.expectJobs(0)
	if activity := r.activity(); activity.Rest != api.SetAside {
		t.Errorf("the activity is %+v", activity)
	}
	r.add(street(0, 1, 2, 3))
	r.expectJobs(1)
	if r.activity().Rest != "" {
		t.Error("the problem still rests")
	}
}

func TestAFileRestsOnlyWhileTheJudgeIsDownOnEveryPart(t *testing.T) {
	failure := errors.New("out of ink")
	r := newRig(t, toygame.Regions{Tour: toygame.Tour{BeforeJudge: func(context.Context, string, []byte) error { return failure }}}).begin(Plan{})
	ref := r.add(isle)
	r.send(wire.Heartbeat{Worker: "laptop", Threads: 1, Capabilities: wire.CapabilitiesFor(r.registry.State().Games.Infos())})
	for i, want := range []api.Rest{"", api.SetAside} {
		ref.Part = []string{"north", "south"}[i]
		for _, answer := range []string{"1", "2", "3"} {
			r.claim(ref, answer, 6)
		}
		if activity := r.activity(); activity.Rest != want || activity.PartsSetAside != i+1 {
			t.Errorf("the activity is %+v", activity)
		}
	}
	r.expectJobs(0)
	failure = nil
	r.claim(ref, inOrder, 6)
	if job := r.nextJob().job; job.Problem != ref || r.worker("laptop").InvalidAnswers > 0 {
		t.Errorf("the job is for %s, and its worker is %+v", job.Problem, r.worker("laptop"))
	}
}

func TestStalledNamesTheCause(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	expect := func(want string) {
		t.Helper()
		if got := r.Stalled(); !strings.HasPrefix(got, want) || (got == "") != (want == "") || r.Workforce().Stalled != got {
			t.Errorf("the cause is %q, want %q", got, want)
		}
	}
	expect("")
	r.serve()
	r.begin(Plan{})
	expect("no worker")
	r.send(wire.Heartbeat{Worker: "ahead", Threads: 1, Capabilities: tourCapabilities(2)})
	expect("the farm has no problem")
	r.add(street(0, 1, 2, 3))
	expect("every worker is incompatible")
	r.join("laptop", 1)
	expect("")
	check(t, r.set("paused", "true"))
	expect("no work is left")
	check(t, r.set("paused", "false"))

	unlinked, err := queue.Dial(testenv.FreeAddress(t), "", quiet)
	check(t, err)
	defer unlinked.Close()
	r.Dispatcher.send(t.Context(), unlinked, r.expectJobs(1), 0)
	expect("jobs cannot be sent")
	r.with(func(s *state) { s.conn = unlinked })
	expect("the coordinator is not connected to NATS")
}
