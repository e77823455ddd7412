package dispatch

import (
	"strings"
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

func (r rig) expectState(want api.WorkerState, workers ...string) {
	r.t.Helper()
	for _, id := range workers {
		if got := r.worker(id); got.State != want {
			r.t.Errorf("%s is %+v, want it %s", id, got, want)
		}
	}
}

// botch claims an invalid answer from each of some jobs.
func (r rig) botch(worker string, ref wire.Ref, seeds ...uint64) {
	r.t.Helper()
	for _, seed := range seeds {
		r.offer(worker, wire.Claim{Problem: ref, Answer: []byte("0 0"), Origin: population.Origin{Worker: worker, Seed: seed}})
	}
}

func TestAWorkerThatKeepsSendingInvalidAnswersIsSidelinedForAWhile(t *testing.T) {
	r, ref := crew(t, "sound", "laptop")
	r.botch("laptop", ref, 1, 2, 3, 4)
	r.claim(ref, swapped, 8)
	r.botch("laptop", ref, 5, 6, 7, 8, 8, 8)
	r.expectState(api.Working, "laptop")

	r.botch("laptop", ref, 9)
	r.expectState(api.Sidelined, "laptop")
	if reply := r.join("laptop", 1); !reply.Sidelined || reply.Complaint == "" || r.worker("laptop").InvalidAnswers != 11 {
		t.Errorf("it is told %+v, and listed as %+v", reply, r.worker("laptop"))
	}
	r.expectJobs(1)

	r.state.reviewHealth(r.state.workers["laptop"], time.Now().Add(faultLife+time.Second))
	r.expectState(api.Working, "laptop", "sound")
}

func TestADifferenceInScoreIsOnlyCounted(t *testing.T) {
	r, ref := crew(t, "sound", "laptop")
	for range 20 {
		r.claim(ref, swapped, 1)
	}
	r.expectState(api.Working, "laptop")
	if r.worker("laptop").MisscoredAnswers != 20 {
		t.Errorf("it is listed as %+v", r.worker("laptop"))
	}
	if best := r.part().Best(); best.Score != 8 {
		t.Errorf("the best is %+v", best)
	}
}

func TestDriftIsNoDifferenceInScore(t *testing.T) {
	r := newRig(t, toygame.Tour{})
	ref := r.add(street(0, 100_000, 200_000, 300_000))
	r.join("laptop", 1)
	r.offer("laptop", wire.Claim{Problem: ref, Answer: []byte(swapped), Score: 800_040, Origin: population.Origin{Strategy: "anneal", Worker: "laptop"}})
	if best := r.part().Best(); best.Score != 800_000 || r.worker("laptop").MisscoredAnswers != 0 {
		t.Errorf("the best is %+v, and the worker %+v", best, r.worker("laptop"))
	}
	r.offer("laptop", wire.Claim{Problem: ref, Answer: []byte(inOrder), Score: 600_040, Origin: population.Origin{Strategy: "beam", Worker: "laptop"}})
	if r.worker("laptop").MisscoredAnswers != 1 {
		t.Errorf("after a state's score was off, the worker is %+v", r.worker("laptop"))
	}
}

func TestNobodyIsBlamedForAProblemThatTripsMost(t *testing.T) {
	r, ref := crew(t, "a", "b", "c")
	r.botch("a", ref, 1, 2, 3, 4, 5)
	r.expectState(api.Sidelined, "a")
	r.botch("b", ref, 6)
	r.expectState(api.Working, "a", "b", "c")

	alone, ref := crew(t, "a")
	alone.botch("a", ref, 1, 2, 3, 4, 5, 6)
	alone.expectState(api.Working, "a")
}

func TestAnInvalidAnswerTakesItsMembersWithIt(t *testing.T) {
	r, ref := crew(t)
	r.join("laptop", 2)
	r.claim(ref, swapped, 8)
	jobs := r.expectJobs(2)
	// A member counts as its sender's, whichever worker it names.
	unconfirmed := func(hash uint64) wire.Report {
		return wire.Report{Members: []population.Member{{Hash: hash, Score: new(int64(1)), Origin: population.Origin{Worker: "other"}}}}
	}
	r.finish(jobs[0], unconfirmed(1))
	r.botch("laptop", ref, 1)
	r.finish(jobs[1], unconfirmed(2))
	if learnt, _ := r.Population(ref); len(learnt.Members) != 1 {
		t.Errorf("the members are %+v", learnt.Members)
	}
}

func TestAnAnswerThatIsOfferedAgainIsNotHeldAgainstItsWorker(t *testing.T) {
	r, ref := crew(t, "laptop")
	receipt := r.offer("laptop", wire.Claim{Problem: ref, Answer: []byte("0 0"), Origin: searched, Acknowledged: true})
	if !receipt.Settled || len(receipt.Bests) > 0 || r.worker("laptop").InvalidAnswers > 0 {
		t.Errorf("got %+v, and the worker is %+v", receipt, r.worker("laptop"))
	}
}

func TestAClaimOrReportCountsOnlyForItsSender(t *testing.T) {
	r, ref := crew(t, "laptop")
	job := r.nextJob()
	r.join("other", 1)
	r.offer("other", wire.Claim{Problem: ref, Answer: []byte("0 0"), Origin: searched})
	r.offer("other", wire.Claim{Problem: ref, Answer: []byte(swapped), Score: 8, Origin: searched})
	if r.worker("laptop").InvalidAnswers != 0 || r.worker("other").InvalidAnswers != 1 || r.part().Best().Origin.Worker != "other" {
		t.Errorf("the workers are %+v, and the best is %+v", r.Workforce().Workers, r.part().Best())
	}
	if _, err := r.report("other", wire.Report{Job: job.job.JobHeader, Failure: "panic"}); err == nil || r.Workforce().Jobs != (api.JobCounts{Running: 1}) {
		t.Errorf("the report gets %v, and the jobs are %+v", err, r.Workforce().Jobs)
	}

	// An outbox may hold what a worker that has gone found.
	r.offer("other", wire.Claim{Problem: ref, Answer: []byte(inOrder), Score: 6, Origin: population.Origin{Worker: "gone"}})
	if origin := r.part().Best().Origin; origin.Worker != "gone" {
		t.Errorf("the best has the origin %+v", origin)
	}
}

// failAll fails the job of each of some workers in turn.
func (r rig) failAll(workers ...string) {
	inHand := map[string]*outgoing{}
	for _, worker := range workers {
		for _, o := range r.makeJobs(r.random).jobs {
			inHand[o.address] = o
		}
		if o := inHand[worker]; o != nil {
			r.finish(o, wire.Report{Failure: "panic"})
			delete(inHand, worker)
		}
	}
}

func TestOneBrokenWorkerSetsNothingAside(t *testing.T) {
	r, _ := crew(t, "sound", "broken")
	r.failAll("broken", "broken", "broken")
	r.expectState(api.Sidelined, "broken")
	if activity := r.activity(); activity.Rest != "" || len(activity.Failures) > 0 {
		t.Errorf("the activity is %+v", activity)
	}
}

func TestOneBrokenProblemSidelinesNobody(t *testing.T) {
	workers := strings.Split("0123456789", "")
	r, _ := crew(t, workers...)
	r.failAll("0", "0", "0", "1", "1", "1", "2", "2", "2")
	r.expectState(api.Working, workers...)
	if r.activity().Rest != api.SetAside {
		t.Errorf("the activity is %+v", r.activity())
	}
}

func TestAStrategyThatAlwaysFailsIsSetAsideAlone(t *testing.T) {
	g := newRig(t, dial{}, append(evenJobs, "strategy=auto")...).gym(Plan{}, map[string]int64{"a": 1})
	var failed []wire.Job
	for range 50 {
		next := g.nextJob()
		job := next.job
		var report wire.Report
		if job.Origin.Strategy == "anneal" {
			report.Failure = "a flat tyre"
			failed = append(failed, job)
		}
		g.finish(next, report)
	}
	if len(failed) != failureLimit {
		t.Fatalf("it was tried %d times", len(failed))
	}
	origin := failed[failureLimit-1].Origin
	origin.Worker = "laptop"
	if status := g.activity(); status.Rest != "" || len(status.Failures) != 1 || status.Failures[0] != (api.Failure{Origin: origin, Error: "a flat tyre", InARow: failureLimit, SetAside: true}) {
		t.Errorf("the status is %+v", status)
	}
	check(t, g.set("job.time", "40ms"))
	if g.run(10, nil)["anneal"] == 0 {
		t.Error("a changed setting gives it no new chance")
	}
}

func TestAProblemThatHangsHoldsOneSlotWhileItIsRetried(t *testing.T) {
	r, _ := crew(t, "laptop")
	r.finish(r.nextJob(), wire.Report{Failure: "it overran"})
	r.add(toygame.Cities("town", 5, 1))
	r.join("laptop", 4)
	stuck := 0
	for range 10 {
		for _, o := range r.expectJobs(4 - stuck) {
			if o.job.Problem.Name == "street" {
				stuck++
			} else {
				r.finish(o, wire.Report{})
			}
		}
	}
	if stuck != 1 {
		t.Errorf("it holds %d slots", stuck)
	}
}

func TestAnIncompatibleWorkerIsListedAndToldWhy(t *testing.T) {
	r, _ := crew(t)
	for reason, capabilities := range map[string]wire.Capabilities{
		"its tour rules are of version 2, not 1": {Wire: wire.Format.Version, Rules: map[string]int{"tour": 2}},
		"it does not have the game tour":         {Wire: wire.Format.Version},
		"its messages are of version 9, not 1":   {Wire: 9, Rules: map[string]int{"tour": 1}},
	} {
		reply := r.send(wire.Heartbeat{Worker: reason, Threads: 1, Capabilities: capabilities})
		r.expectState(api.Incompatible, reason)
		if reply.Complaint != reason+"; install the same evofarm version as on the coordinator" {
			t.Errorf("it is told %q, want %q", reply.Complaint, reason)
		}
	}
	r.expectJobs(0)
}
