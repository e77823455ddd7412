package coordinator

import (
	"fmt"
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

func (r rig) worker(id string) WorkerStatus { return r.workers[id].status() }

func (r rig) expectState(want WorkerState, workers ...string) {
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
		_, err := r.Claim(r.t.Context(), wire.Claim{Problem: ref, Answer: []byte("0 0"), Origin: population.Origin{Worker: worker, Seed: seed}})
		check(r.t, err)
	}
}

// crew is a farm of one problem and some workers with a slot each.
func crew(t *testing.T, workers ...string) (rig, wire.Ref) {
	r := newRig(t, toygame.Tour{})
	for _, id := range workers {
		r.join(id, 1, 1)
	}
	return r, r.add(street(0, 1, 2, 3), New)
}

func TestAWorkerThatKeepsSendingInvalidAnswersIsSidelinedForAWhile(t *testing.T) {
	r, ref := crew(t, "sound", "laptop")
	r.botch("laptop", ref, 1, 2, 3, 4)
	r.claim(ref, swapped, 8)
	r.botch("laptop", ref, 5, 6, 7, 8, 8, 8)
	r.expectState(Working, "laptop")

	r.botch("laptop", ref, 9)
	r.expectState(Sidelined, "laptop")
	if welcome := r.hello("laptop", 1, 1); !welcome.Sidelined || welcome.Complaint == "" || r.worker("laptop").InvalidAnswers != 11 {
		t.Errorf("it is told %+v, and listed as %+v", welcome, r.worker("laptop"))
	}
	r.dispatcher(Plan{}).expectJobs(1)

	r.reviewConduct(time.Now().Add(strikeLife + time.Second))
	r.expectState(Working, "laptop", "sound")
}

func TestADifferenceInScoreIsOnlyCounted(t *testing.T) {
	r, ref := crew(t, "sound", "laptop")
	for range 20 {
		r.claim(ref, swapped, 1)
	}
	r.expectState(Working, "laptop")
	if r.worker("laptop").MisscoredAnswers != 20 {
		t.Errorf("it is listed as %+v", r.worker("laptop"))
	}
	r.expectBest("street", swapped, "8")
}

func TestNobodyIsBlamedForAProblemThatTripsMost(t *testing.T) {
	r, ref := crew(t, "a", "b", "c")
	r.botch("a", ref, 1, 2, 3, 4, 5)
	r.expectState(Sidelined, "a")
	r.botch("b", ref, 6)
	r.expectState(Working, "a", "b", "c")

	alone, ref := crew(t, "a")
	alone.botch("a", ref, 1, 2, 3, 4, 5, 6)
	alone.expectState(Working, "a")
}

func TestAnInvalidAnswerTakesItsMembersWithIt(t *testing.T) {
	r, ref := crew(t, "sound", "laptop")
	r.claim(ref, swapped, 8)
	d := r.dispatcher(Plan{})
	leases := d.expectJobs(2)
	survive := func(l *lease, hash uint64) {
		origin := population.Origin{Worker: "laptop"}
		r.finish(wire.Result{Job: l.job.ID, Worker: "laptop", Survivors: []population.Member{{Hash: hash, Score: new(int64(1)), Origin: origin}}})
	}
	survive(leases[0], 1)
	r.botch("laptop", ref, 1)
	survive(leases[1], 2)
	if r.status().Members != 1 {
		t.Errorf("the members are %+v", r.sortedFiles()[0].problems[0].learnt.Members)
	}
}

// failAll fails each job that is made, in the hands of the workers named in turn.
func (d handDispatcher) failAll(r rig, workers ...string) {
	for _, worker := range workers {
		d.fillSlots()
		for id := range r.jobs {
			r.finish(wire.Result{Job: id, Worker: worker, Failure: "panic"})
			break
		}
	}
}

func TestOneBrokenWorkerSetsNothingAside(t *testing.T) {
	r, _ := crew(t, "sound", "broken")
	r.dispatcher(Plan{}).failAll(r, "broken", "broken", "broken")
	r.expectState(Sidelined, "broken")
	if r.status().Resting || len(r.status().Failures) > 0 {
		t.Errorf("the status is %+v", r.status())
	}
}

func TestOneBrokenProblemSidelinesNobody(t *testing.T) {
	var workers []string
	for i := range 10 {
		workers = append(workers, fmt.Sprint(i))
	}
	r, _ := crew(t, workers...)
	r.dispatcher(Plan{}).failAll(r, "0", "0", "0", "1", "1", "1", "2", "2", "2")
	r.expectState(Working, workers...)
	if r.status().Rest != SetAside {
		t.Errorf("the status is %+v", r.status())
	}
}

func TestAStrategyThatAlwaysFailsIsSetAsideAlone(t *testing.T) {
	g := newRig(t, dial{}, append(evenJobs, "strategy=auto")...).gym(Plan{}, map[string]int64{"a": 1})
	var failed []wire.Job
	for range 50 {
		job := g.d.expectJobs(1)[0].job
		result := wire.Result{Job: job.ID, Worker: "laptop"}
		if job.Origin.Strategy == "anneal" {
			result.Failure = "a flat tyre"
			failed = append(failed, job)
		}
		g.finish(result)
	}
	if len(failed) != failureLimit {
		t.Fatalf("it was tried %d times", len(failed))
	}
	origin := failed[failureLimit-1].Origin
	origin.Worker = "laptop"
	if status := g.status(); status.Resting || len(status.Failures) != 1 || status.Failures[0] != (Failure{Origin: origin, Error: "a flat tyre", InARow: failureLimit, SetAside: true}) {
		t.Errorf("the status is %+v", status)
	}
	g.set("", "job.time=40ms")
	if g.run(10, nil)["anneal"] == 0 {
		t.Error("a changed setting gives it no new chance")
	}
}

func TestAProblemThatHangsHoldsOneSlotWhileItIsRetried(t *testing.T) {
	r, _ := crew(t, "laptop")
	d := r.dispatcher(Plan{})
	r.finish(wire.Result{Job: d.expectJobs(1)[0].job.ID, Worker: "laptop", Failure: "it overran"})
	r.add(toygame.Cities("town", 5, 1), New)
	r.join("laptop", 4, 1)
	stuck := 0
	for range 10 {
		for _, l := range d.expectJobs(4 - stuck) {
			if l.job.Problem.Name == "street" {
				stuck++
			} else {
				r.finish(wire.Result{Job: l.job.ID, Worker: "laptop"})
			}
		}
	}
	if stuck != 1 {
		t.Errorf("it holds %d slots", stuck)
	}
}

func TestAnIncompatibleWorkerIsListedAndToldWhy(t *testing.T) {
	r, _ := crew(t)
	for reason, skills := range map[string]wire.Skills{
		"its tour rules are of version 2, not 1": {Wire: wire.Format.Version, Rules: map[string]int{"tour": 2}},
		"it lacks the game tour":                 {Wire: wire.Format.Version},
		"its messages are of version 9, not 1":   {Wire: 9, Rules: map[string]int{"tour": 1}},
	} {
		welcome, err := r.greet(t.Context(), wire.Hello{Worker: reason, Threads: 1, Skills: skills})
		check(t, err)
		r.expectState(Incompatible, reason)
		if welcome.Complaint != reason+"; give it the coordinator's release" {
			t.Errorf("it is told %q, want %q", welcome.Complaint, reason)
		}
	}
	r.dispatcher(Plan{}).expectJobs(0)
}
