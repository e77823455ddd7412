package dispatch

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// crew is a farm of one problem, and some workers with a slot each.
func crew(t *testing.T, workers ...string) (rig, wire.Ref) {
	r := newRig(t, toygame.Tour{}).begin(Plan{})
	for _, id := range workers {
		r.join(id, 1)
	}
	return r, r.add(street(0, 1, 2, 3))
}

func TestJobsAreMadeForFreeSlotsWithTheRightRules(t *testing.T) {
	r, _ := crew(t)
	r.send(wire.Heartbeat{Worker: "ahead", Threads: 4, Capabilities: tourCapabilities(2)})
	r.expectJobs(0)

	r.join("laptop", 2)
	first := r.expectJobs(2)[0]
	if first.address != "laptop" {
		t.Errorf("the job is for %s", first.address)
	}
	r.expectJobs(0)
	r.finish(first, wire.Report{})
	r.expectJobs(1)
	if workforce := r.Workforce(); len(workforce.Workers) != 2 || workforce.Threads != 6 {
		t.Errorf("the workforce is %+v", workforce)
	}
}

func TestEachWorkerGetsJobsForItsOwnFreeSlots(t *testing.T) {
	r, _ := crew(t, "laptop")
	laptops := r.nextJob()
	r.join("server", 3)
	for _, o := range r.expectJobs(3) {
		if o.address != "server" {
			t.Errorf("%s got a job for which it has no slot", o.address)
		}
	}
	r.finish(laptops, wire.Report{})
	if next := r.nextJob(); next.address != "laptop" {
		t.Errorf("the laptop's next job went to %s", next.address)
	}

	r.send(wire.Heartbeat{Worker: "server", Leaving: true})
	r.expectJobs(0)
	if jobs := r.Workforce().Jobs; jobs.Running != 1 || jobs.Lost != 0 {
		t.Errorf("the jobs are %+v, want only the laptop's running", jobs)
	}
}

func TestADoubledReportCountsOnce(t *testing.T) {
	r, _ := crew(t, "laptop")
	first := r.nextJob()
	report := wire.Report{Steps: 100, CPU: time.Second, Copies: []int64{5}, Members: []population.Member{{Hash: 1}}}
	r.finish(first, report)
	next := r.nextJob().job
	r.finish(first, report)
	r.join("laptop", 1, first) // A late heartbeat does not bring it back.
	r.expectJobs(0)
	if a := r.activity(); r.work() != (api.Work{Steps: 100, CPUSeconds: 1}) || a.Copies["nearest"] != 5 || a.Members != 1 || r.Workforce().Jobs.Running != 1 {
		t.Errorf("the activity is %+v", a)
	}
	if len(next.Parents) != 1 || next.Parents[0].Member.Hash != 1 {
		t.Errorf("the next job's parents are %+v", next.Parents)
	}
}

func TestALostJobIsReplacedAndALongOneIsNot(t *testing.T) {
	r, _ := crew(t)
	r.join("laptop", 2)
	jobs := r.expectJobs(2)
	lost, long := jobs[0], jobs[1]
	age(jobs...)
	r.join("laptop", 2, long)
	if next := r.nextJob(); next.job.ID == lost.job.ID {
		t.Error("a stale job is sent again")
	}
	if _, err := r.report("laptop", wire.Report{Job: lost.job.JobHeader, Steps: 1}); !errors.Is(err, errUnknownJob) {
		t.Errorf("the lost job's report gets %v", err)
	}
	r.finish(long, wire.Report{Steps: 10})
	if steps := r.work().Steps; steps != 10 {
		t.Errorf("counted %d steps", steps)
	}

	r.state.dropSilentWorkers(time.Now().Add(2 * wire.SilenceLimit))
	r.expectJobs(0)
	if workforce := r.Workforce(); len(workforce.Workers) > 0 || workforce.Jobs != (api.JobCounts{Done: 1, Lost: 2}) {
		t.Errorf("with a silent worker, the workforce is %+v", workforce)
	}
}

func TestALostJobInStepsIsSentAgainAsItWas(t *testing.T) {
	r, _ := crew(t, "laptop")
	r.begin(Plan{Steps: 100})
	lost := r.nextJob()
	age(lost)
	r.state.dropSilentWorkers(time.Now().Add(2 * wire.SilenceLimit))
	r.join("laptop", 1)
	if again := r.nextJob(); !reflect.DeepEqual(again.job, lost.job) {
		t.Fatalf("sent %+v, and then %+v", lost.job, again.job)
	}
	if r.makeJobs(r.random).finished {
		t.Error("the plan is done before its job")
	}
	if reply := r.endRound(lost, wire.Report{}); reply.Order != wire.Stop || !r.makeJobs(r.random).finished {
		t.Errorf("the plan outlasts its steps: %+v", reply)
	}
}

func TestAJobIsTakenOverAfterARestart(t *testing.T) {
	r, _ := crew(t, "laptop")
	job := r.nextJob()
	r = r.restart(toygame.Tour{}).begin(Plan{})
	if reply := r.join("laptop", 1, job); len(reply.Stop) > 0 {
		t.Errorf("the worker is told %+v", reply)
	}
	r.expectJobs(0)
	r.endRound(job, wire.Report{Steps: 7, Members: []population.Member{{Hash: 1}}})
	if r.work().Steps != 7 || len(r.nextJob().job.Parents) != 1 {
		t.Errorf("the activity is %+v", r.activity())
	}
}

func TestAnOutdatedJobIsToldToStop(t *testing.T) {
	for name, test := range map[string]struct {
		change  func(rig) rig
		members int
	}{
		"a setting":                {func(r rig) rig { check(r.t, r.set("job.time", "1s")); return r }, 1},
		"a revision":               {func(r rig) rig { r.add(street(0, 2, 1, 3)); return r }, 0},
		"a restart with a setting": {func(r rig) rig { return r.restart(toygame.Tour{}, "job.time=1s").begin(Plan{}) }, 1},
		"a restart with a revision": {func(r rig) rig {
			r.add(street(0, 2, 1, 3))
			return r.restart(toygame.Tour{}).begin(Plan{})
		}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			r, _ := crew(t, "laptop")
			job := r.nextJob()
			r = test.change(r)
			if reply := r.join("laptop", 1, job); !slices.Equal(reply.Stop, []string{job.job.ID}) {
				t.Errorf("the worker is told %+v", reply)
			}
			reply := r.endRound(job, wire.Report{Members: []population.Member{{Hash: 1}}})
			if members := r.activity().Members; reply.Order != wire.Stop || members != test.members {
				t.Errorf("the job is told %+v, and leaves %d members", reply, members)
			}
		})
	}
}

func TestAJobGoesOnInRoundsWithFreshParents(t *testing.T) {
	r, ref := crew(t, "laptop")
	job := r.nextJob()
	reply := r.endRound(job, wire.Report{Steps: 1})
	if reply.Order != wire.GoOn || reply.Time == 0 || reply.Seed == job.job.Origin.Seed {
		t.Fatalf("with no new members, the job is told %+v", reply)
	}
	job.job = job.job.Next(reply)
	r.claim(ref, swapped, 8)
	reply = r.endRound(job, wire.Report{Steps: 2, Members: []population.Member{{Hash: 1}}})
	if reply.Order != wire.TakeMembers || len(reply.Parents) != 1 || reply.Parents[0].Member.Hash != 1 || *reply.Best != 8 {
		t.Fatalf("with a new member and a new best, the job is told %+v", reply)
	}
	r.expectJobs(0)

	// The worker has missed that reply, and sends its report again.
	if again := r.endRound(job, wire.Report{Steps: 2}); again.Order != wire.Stop || r.work().Steps != 3 {
		t.Errorf("the job is told %+v, and has made %d steps", again, r.work().Steps)
	}
	r.expectJobs(1)
}

func TestRoundsChangeNoShareOrLength(t *testing.T) {
	turns := func(last bool) (all []string, jobs int) {
		g := newRig(t, dial{}, "strategy=auto").gym(Plan{}, map[string]int64{"a": 1000, "b": 1000})
		job := g.nextJob()
		for range 200 {
			all = append(all, fmt.Sprint(job.job.Problem.Name, job.job.Origin.Strategy, job.job.Time))
			g.gaining(map[string]int64{"a": 1})(job.job)
			if reply := g.endRound(job, wire.Report{Last: last, Steps: 1}); reply.Order != wire.Stop {
				job.job = job.job.Next(reply)
				continue
			}
			job = g.nextJob()
			jobs++
		}
		return all, jobs
	}
	single, singleJobs := turns(true)
	inRounds, longJobs := turns(false)
	if !slices.Equal(single, inRounds) || longJobs >= singleJobs {
		t.Errorf("%d jobs of one round had %q, and %d longer ones %q", singleJobs, single, longJobs, inRounds)
	}
}

func TestJobsGrowWithTheNumberOfSlots(t *testing.T) {
	r, _ := crew(t)
	for i := range 1000 {
		r.join(strconv.Itoa(i), 10)
	}
	for jobs := r.makeJobs(r.random).jobs; len(jobs) > 0; jobs = r.makeJobs(r.random).jobs {
		if length := jobs[0].job.Time; length < 10*time.Second || length > time.Minute {
			t.Fatalf("a job lasts %v", length)
		}
	}
	if running := r.Workforce().Jobs.Running; running != 10_000 {
		t.Errorf("%d slots have a job", running)
	}
}

func TestARoundIsToldHowLongItsVerdictsTake(t *testing.T) {
	g := newRig(t, dial{}, "strategy=walk").gym(Plan{}, map[string]int64{"only": 1})
	o := g.nextJob()
	origin := o.job.Origin
	origin.Worker = "laptop"
	for _, score := range []int64{2, 3} {
		g.offer(o.address, wire.Claim{Problem: o.job.Problem, Answer: strconv.AppendInt(nil, score, 10), Score: score, Origin: origin})
	}
	if next := o.job.Next(g.endRound(o, wire.Report{Steps: 1})); o.job.VerdictTime != 0 || next.VerdictTime <= 0 {
		t.Errorf("the first round is told %v, and the next %v", o.job.VerdictTime, next.VerdictTime)
	}
}
