package coordinator

import (
	"slices"
	"testing"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
)

func TestTheLastJobFitsWhatIsLeftOfTheCPUTime(t *testing.T) {
	const ms = time.Millisecond
	r := newRig(t, toygame.Tour{}, "job.time=50ms", "job.max_time=50ms")
	r.add(street(0, 1, 2, 3), New)
	r.join("laptop", 1, 1)
	d := r.dispatcher(Plan{CPU: 140 * ms})
	var used time.Duration
	d.cpuUsed = func() time.Duration { return used }

	var lengths []time.Duration
	for leases, finished := d.fillSlots(); !finished; leases, finished = d.fillSlots() {
		job := leases[0].job
		// Judging and messages use some too.
		lengths = append(lengths, job.Time)
		used = used + job.Time + 10*ms
		if _, finished := d.fillSlots(); finished {
			t.Fatal("the plan is done before its job")
		}
		r.finish(wire.Result{Job: job.ID})
	}
	if want := []time.Duration{50 * ms, 50 * ms, 20 * ms}; !slices.Equal(lengths, want) {
		t.Errorf("the jobs last %v, want %v", lengths, want)
	}
}

func TestJobsGrowAsAProblemStalls(t *testing.T) {
	for _, plan := range []Plan{{}, {Steps: 1 << 50}} {
		g := newRig(t, dial{}, "job.time=10ms", "job.max_time=1s", "job.steps=1000").gym(plan, map[string]int64{"a": 1})
		var lengths []time.Duration
		note := func(job wire.Job) { lengths = append(lengths, job.Time+time.Duration(job.Steps)*10*time.Microsecond) }
		g.run(500, note)
		if !slices.IsSorted(lengths) || lengths[0] != 10*time.Millisecond || lengths[499] != time.Second {
			t.Errorf("%+v: the jobs last %v", plan, lengths)
		}

		g = newRig(t, dial{}, "job.time=10ms", "job.max_time=1s", "job.steps=1000").gym(plan, map[string]int64{"a": 1})
		g.run(30, g.gaining(map[string]int64{"a": 1}))
		g.run(1, note)
		if lengths[500] >= lengths[30] {
			t.Errorf("%+v: after 30 gains a job lasts %v, and after none %v", plan, lengths[500], lengths[30])
		}
	}
}

func TestAShortBudgetReachesEveryProblem(t *testing.T) {
	g := newRig(t, dial{}).gym(Plan{Steps: 300}, map[string]int64{"a": unsolved, "b": 1, "c": 1})
	expectShares(t, g.run(3, nil), map[string]float64{"a": 1.0 / 3, "b": 1.0 / 3, "c": 1.0 / 3})
	g.d.expectJobs(0)
}

func TestOnlyAGreedyStrategysJobsKeepUpWithTheRun(t *testing.T) {
	limits := configs.Job{Time: 50 * time.Millisecond, MaxTime: time.Minute}
	for spent, want := range map[time.Duration][2]time.Duration{
		0:                 {limits.Time, limits.Time},
		16 * time.Second:  {time.Second, 32 * time.Second},
		128 * time.Second: {4 * time.Second, time.Minute},
	} {
		a := account{spent: spent}
		if got := [2]time.Duration{a.jobTime(&arm{}, limits), a.jobTime(&arm{strategy: search.Strategy{Greedy: true}}, limits)}; got != want {
			t.Errorf("after %v, jobs last %v, want %v", spent, got, want)
		}
	}
}
