package coordinator

import (
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// A handDispatcher makes jobs when a test says so, and queues none.
type handDispatcher struct {
	*dispatcher
	t *testing.T
}

func (r rig) dispatcher(plan Plan) handDispatcher {
	return handDispatcher{r.newDispatcher(nil, plan), r.t}
}

func (d handDispatcher) expectJobs(want int) []*lease {
	d.t.Helper()
	leases, _ := d.fillSlots()
	if len(leases) != want {
		d.t.Fatalf("made %d jobs, want %d", len(leases), want)
	}
	return leases
}

func tourSkills(rules int) wire.Skills {
	return wire.Skills{Wire: wire.Format.Version, Rules: map[string]int{"tour": rules}}
}

func (r rig) join(worker string, threads, rules int, running ...string) {
	r.hello(worker, threads, rules, running...)
}

func (r rig) hello(worker string, threads, rules int, running ...string) wire.Welcome {
	skills := tourSkills(rules)
	welcome, err := r.greet(r.t.Context(), wire.Hello{Worker: worker, Threads: threads, Skills: skills, Running: running})
	check(r.t, err)
	return welcome
}

func (r rig) finish(result wire.Result) {
	_, err := r.collect(r.t.Context(), result)
	check(r.t, err)
}

func TestJobsAreMadeForFreeSlotsWithTheRightRules(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	r.add(street(0, 1, 2, 3), New)
	d := r.dispatcher(Plan{})
	r.join("ahead", 4, 2)
	d.expectJobs(0)

	r.join("laptop", 2, 1)
	first := d.expectJobs(2)[0]
	if first.worker != "laptop" {
		t.Errorf("the job is for %s", first.worker)
	}
	d.expectJobs(0)
	r.finish(wire.Result{Job: first.job.ID})
	d.expectJobs(1)
	if status, _ := r.Status(t.Context()); status.Workers != 2 || status.Threads != 6 {
		t.Errorf("the status is %+v", status)
	}
}

func TestADoubledResultCountsOnce(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	r.add(street(0, 1, 2, 3), New)
	r.join("laptop", 1, 1)
	d := r.dispatcher(Plan{})
	result := wire.Result{Job: d.expectJobs(1)[0].job.ID, Steps: 100, CPU: time.Second, Copies: []int64{5}, Survivors: []population.Member{{Hash: 1}}}
	r.finish(result)
	next := d.expectJobs(1)[0].job
	r.finish(result)
	d.expectJobs(0)
	if status := r.status(); status.Steps != 100 || status.CPUSeconds != 1 || status.Copies["nearest"] != 5 || status.Members != 1 {
		t.Errorf("the status is %+v", status)
	}
	if len(next.Parents) != 1 || next.Parents[0].Member.Hash != 1 {
		t.Errorf("the next job's parents are %+v", next.Parents)
	}
}

// age makes the leases look as if nobody had mentioned them for too long.
func age(leases ...*lease) {
	for _, l := range leases {
		l.heard = l.heard.Add(-2 * wire.SilenceLimit)
	}
}

func TestALostJobIsReplacedAndALongOneIsNot(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	r.add(street(0, 1, 2, 3), New)
	r.join("laptop", 2, 1)
	d := r.dispatcher(Plan{})
	leases := d.expectJobs(2)
	lost, long := leases[0].job.ID, leases[1].job.ID
	age(leases...)
	r.join("laptop", 2, 1, long)
	if again := d.sweep(time.Now()); len(again) > 0 {
		t.Errorf("%d stale jobs are sent again", len(again))
	}
	d.expectJobs(1)
	r.finish(wire.Result{Job: lost, Steps: 1})
	r.finish(wire.Result{Job: long, Steps: 10})
	if steps := r.status().Steps; steps != 10 {
		t.Errorf("counted %d steps", steps)
	}

	d.sweep(time.Now().Add(2 * wire.SilenceLimit))
	d.expectJobs(0)
	if len(r.workers) > 0 {
		t.Error("a silent worker is still believed in")
	}
}

func TestALostJobInStepsIsSentAgainAsItWas(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	r.add(street(0, 1, 2, 3), New)
	r.join("laptop", 1, 1)
	d := r.dispatcher(Plan{Steps: 100})
	lost := d.expectJobs(1)[0]
	age(lost)
	if again := d.sweep(time.Now()); len(again) != 1 || again[0] != lost {
		t.Fatalf("sent again: %v", again)
	}
	if _, finished := d.fillSlots(); finished {
		t.Error("the plan is done before its job")
	}
	r.finish(wire.Result{Job: lost.job.ID})
	if _, finished := d.fillSlots(); !finished {
		t.Error("the plan outlasts its steps")
	}
}

func TestAProblemWhoseJobsFailIsSetAsideUntilAddedAgain(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	r.add(street(0, 1, 2, 3), New)
	r.join("laptop", 1, 1)
	d := r.dispatcher(Plan{})
	for _, failure := range []string{"once", "twice", "", "once", "twice", "thrice"} {
		r.finish(wire.Result{Job: d.expectJobs(1)[0].job.ID, Failure: failure})
	}
	d.expectJobs(0)
	if status := r.status(); !status.Resting || status.Rest != SetAside {
		t.Errorf("the status is %+v", status)
	}
	r.add(street(0, 1, 2, 3), Unchanged)
	d.expectJobs(1)
	if r.status().Resting {
		t.Error("the problem still rests")
	}
}

func TestAFileRestsOnlyWhenEveryPartIsSetAside(t *testing.T) {
	r := newRig(t, toygame.Regions{})
	r.add(isle, New)
	for i, want := range []Rest{"", SetAside} {
		r.sortedFiles()[0].problems[i].judgeFailures = failureLimit
		if status := r.status(); status.Rest != want || status.PartsSetAside != i+1 {
			t.Errorf("the status is %+v", status)
		}
	}
}

func TestJobsLeftInOneQueueTakeNoSlotsInTheNext(t *testing.T) {
	server, err := queue.Embed("", "")
	check(t, err)
	defer server.Close()
	conn, err := server.Connect()
	check(t, err)
	defer conn.Close()

	r := newRig(t, toygame.Tour{})
	r.add(street(0, 1, 2, 3), New)
	for _, worker := range []string{"first", "second"} {
		stop, err := r.Serve(conn)
		check(t, err)
		r.join(worker, 1, 1)
		r.dispatcher(Plan{}).expectJobs(1)
		stop()
	}
	if len(r.jobs) > 0 || len(r.workers) > 0 {
		t.Errorf("%d jobs and %d workers remain", len(r.jobs), len(r.workers))
	}
}
