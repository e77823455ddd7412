package dispatch

import (
	"testing"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
)

func tuningRig(t *testing.T) (rig, wire.Ref) {
	r := newRig(t, toygame.Dials{}, "strategy=tune")
	return r, r.add(toygame.Panel("panel", 4, 1))
}

func TestATimedSearchLeavesRoomForTheLastVerdict(t *testing.T) {
	for _, c := range []struct {
		tuned            bool
		left, took, open time.Duration // in minutes
		want             bool
	}{
		{true, 10, 5, 0, false},
		{true, 4, 5, 0, true},
		{true, 4, 0, 5, true},
		{true, 6, 5, 0, true},
		{true, 31, 100, 0, false},
		{true, 29, 100, 0, true},
		{false, 4, 5, 0, false},
	} {
		r, _ := crew(t)
		if c.tuned {
			r, _ = tuningRig(t)
		}
		r.state.setRun(newRun(Plan{Time: time.Hour}, time.Now().Add(c.left*time.Minute)))
		learnt := r.problem().search
		learnt.learnt.Strategies["tune"] = records.StrategyState{JudgeTime: c.took * time.Minute}
		if c.open > 0 {
			learnt.evaluation.began = time.Now().Add(-c.open * time.Minute)
		}
		if closed := !r.closeIfDue().IsZero(); closed != c.want || r.state.run.spent() {
			t.Errorf("%+v: closed is %v, and spent is %v", c, closed, r.state.run.spent())
		}
	}
}

func TestAnInvalidAnswerDoesNotCostItsWorkersTrialResults(t *testing.T) {
	r, ref := tuningRig(t)
	r.begin(Plan{Steps: 1000})
	r.send(wire.Heartbeat{Worker: "laptop", Threads: 1, Capabilities: wire.CapabilitiesFor(r.registry.State().Games.Infos())})
	r.claim(ref, "no dials", 1)
	next := r.nextJob()
	job := next.job
	outcome, err := search.Run(t.Context(), search.Task{Game: r.part().Info, Problem: r.part().Problem, Tuning: job.Tuning, Origin: job.Origin, Steps: job.Steps})
	check(t, err)
	r.finish(next, wire.Report{Steps: outcome.Steps, Results: outcome.Results})
	if learnt := r.nextJob().job.Plan; len(learnt) == 0 || r.worker("laptop").InvalidAnswers != 1 {
		t.Errorf("the next job has a tuner state of %d bytes, and the worker is %+v", len(learnt), r.worker("laptop"))
	}
	check(t, r.JudgeCandidates(t.Context()))
	if best := r.part().Best(); best == nil || best.Origin.Strategy != "tune" {
		t.Errorf("the best is %+v", best)
	}
}
