package dispatch

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/plugin/solver"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

func TestWhatAutoHasLearntSurvivesARestart(t *testing.T) {
	g := autoGym(t)
	for i := range int64(200) {
		next := g.nextJob()
		found := population.Member{Hash: uint64(i), Score: new(int64(0)), Done: true, Origin: next.job.Origin}
		if found.Origin.Strategy == "walk" {
			found.Score = new(100 + i)
		}
		g.finish(next, wire.Report{Steps: 1000, CPU: next.job.Time, Members: []population.Member{found}})
	}
	check(t, g.Save(t.Context()))
	g.rig = g.restart(dial{}, append(evenJobs, "strategy=auto")...).begin(Plan{})
	g.join("laptop", 1)
	// These jobs find nothing, so they teach nothing.
	var all, walking time.Duration
	g.run(200, func(job wire.Job) {
		all += job.Time
		if job.Origin.Strategy == "walk" {
			walking += job.Time
		}
	})
	if walking <= all*9/10 {
		t.Errorf("the leader has %v of %v", walking, all)
	}
}

var annealing = []string{"strategy=anneal", "job.steps=2000"}

// endless counts steps, so that its rounds are the same each time.
var endless = Plan{Steps: 1 << 40}

func annealRig(t *testing.T, settings ...string) rig {
	r := newRig(t, toygame.Circuit{}, append(settings, annealing...)...).begin(endless)
	r.add(toygame.Cities("town", 30, 1))
	return r
}

func (r rig) joinCircuit(threads int) {
	capabilities := wire.Capabilities{Wire: wire.Format.Version, Rules: map[string]int{"circuit": 1}}
	r.send(wire.Heartbeat{Worker: "laptop", Threads: threads, Capabilities: capabilities})
}

func (r rig) taskOf(o *outgoing) search.Task {
	return search.Task{
		Game: r.part().Info, Problem: r.part().Problem, Tuning: o.job.Tuning, Origin: o.job.Origin,
		Parents: o.job.Parents, Plan: o.job.Plan, Steps: o.job.Steps, Best: o.job.Best,
	}
}

// search does a job of one round, as a worker would.
func (r rig) search(o *outgoing) search.Outcome {
	r.t.Helper()
	task := r.taskOf(o)
	task.Improved = func(find search.Find) {
		r.offer(o.address, wire.Claim{Problem: o.job.Problem, Answer: find.Answer, Score: find.Score, Origin: find.Origin})
	}
	outcome, err := search.Run(r.t.Context(), task)
	check(r.t, err)
	r.finish(o, wire.Report{Steps: outcome.Steps, Members: outcome.Survivors, Results: outcome.Results, Midway: outcome.Midway})
	return outcome
}

func TestARestartResumesACooling(t *testing.T) {
	r := annealRig(t)
	r.joinCircuit(1)
	var last search.Outcome
	for round := 0; round < 10 || !last.Midway; round++ {
		last = r.search(r.nextJob())
	}
	check(t, r.Save(t.Context()))
	before, _ := r.Population(r.part().Ref)

	restarted := r.restart(toygame.Circuit{}, annealing...).begin(endless)
	after, _ := restarted.Population(r.part().Ref)
	if state := before.Strategies["anneal"].Data; len(state) == 0 || !bytes.Equal(after.Strategies["anneal"].Data, state) {
		t.Errorf("the planner's state of %d bytes has not come back", len(state))
	}
	restarted.joinCircuit(1)
	if wanted := r.taskOf(restarted.nextJob()).WantedLive(); !overlap(wanted, last.LiveIDs) {
		t.Errorf("the last round left the annealers %v, and the next has %v", last.LiveIDs, wanted)
	}
}

func TestOnlyASharedPopulationGivesACoolingAnothersMember(t *testing.T) {
	for setting, want := range map[string]bool{"population.shared=true": true, "population.shared=false": false} {
		r := annealRig(t, setting)
		r.joinCircuit(1)
		leader := r.search(r.nextJob()).Survivors[0]
		leader.Hash++
		leader.Score = new(int64(1))
		leader.Origin = searched
		r.finish(r.nextJob(), wire.Report{Members: []population.Member{leader}})
		joined := false
		for range 20 {
			next := r.nextJob()
			joined = joined || slices.ContainsFunc(next.job.Parents, func(p population.Parent) bool { return p.Member.Hash == leader.Hash })
			r.search(next)
		}
		if joined != want {
			t.Errorf("%s: the member has joined: %t", setting, joined)
		}
	}
}

func overlap(a, b []uint64) bool {
	return slices.ContainsFunc(a, func(id uint64) bool { return slices.Contains(b, id) })
}

func TestOnlyWithExchangeDoMembersPassBetweenSlots(t *testing.T) {
	for setting, want := range map[string]bool{"population.exchange=true": true, "population.exchange=false": false} {
		r := newRig(t, toygame.Tour{}, setting).begin(Plan{})
		r.add(street(0, 1, 2, 3))
		r.join("laptop", 2)
		jobs := r.expectJobs(2)
		var own, passed bool
		for i := range 40 {
			slot := i % 2
			found := population.Member{Hash: uint64(i), Score: new(int64(100 - i)), Origin: jobs[slot].job.Origin}
			r.finish(jobs[slot], wire.Report{Members: []population.Member{found}})
			jobs[slot] = r.nextJob()
			for _, parent := range jobs[slot].job.Parents {
				own = own || int(parent.Member.Hash%2) == slot
				passed = passed || int(parent.Member.Hash%2) != slot
			}
		}
		if !own || passed != want {
			t.Errorf("%s: a slot had its own members: %t, and the other's: %t", setting, own, passed)
		}
	}
}

func TestWithoutExchangeOnlyAnOutsideAnswerJoinsByItsVerdict(t *testing.T) {
	for strategy, want := range map[string]int{"evolve": 0, api.ImportStrategy: 1} {
		r := newRig(t, toygame.Tour{}, "population.exchange=false").begin(Plan{})
		claim := wire.Claim{Problem: r.add(street(0, 1, 2, 3)), Answer: []byte(inOrder), Score: 6, Origin: population.Origin{Strategy: strategy}}
		_, err := r.Claim(t.Context(), claim)
		check(t, err)
		r.join("laptop", 1)
		r.nextJob()
		if members := r.activity().Members; members != want || r.part().Best().Score != 6 {
			t.Errorf("after a best from %s, the first slot has %d members, want %d", strategy, members, want)
		}
	}
}

func TestARevocationReachesEveryIsland(t *testing.T) {
	r := newRig(t, toygame.Tour{}, "population.exchange=false").begin(Plan{})
	ref := r.add(street(0, 1, 2, 3))
	r.join("laptop", 2)
	second := r.expectJobs(2)[1]
	r.claim(ref, swapped, 8)
	r.claim(ref, inOrder, 6)
	r.finish(second, wire.Report{Members: []population.Member{{Hash: 1, Score: new(int64(6)), Origin: second.job.Origin}}})
	r.revokeBest()
	if parents := r.nextJob().job.Parents; len(parents) > 0 {
		t.Errorf("the second slot has the parents %+v", parents)
	}
}

// One slot keeps its first job, while the other works. What the first gets next shows what has reached it.
func TestOnlyWithExchangeDoesOneSlotsWorkReachAnothersPlan(t *testing.T) {
	for setting, want := range map[string]bool{"population.exchange=true": true, "population.exchange=false": false} {
		for idle := range 2 {
			r := annealRig(t, setting)
			r.joinCircuit(2)
			jobs := r.expectJobs(2)
			busy := jobs[1-idle]
			for range 20 {
				r.search(busy)
				busy = r.nextJob()
			}
			r.finish(jobs[idle], wire.Report{})
			next := r.nextJob()
			if passed := len(next.job.Parents)+len(r.taskOf(next).WantedLive()) > 0; passed != want {
				t.Errorf("%s: slot %d has %d parents and the annealers %v", setting, idle, len(next.job.Parents), r.taskOf(next).WantedLive())
			}
		}
	}
}

func TestTheEndOfASolversRunFreesNoIsland(t *testing.T) {
	r := solverRigFor(t, toygame.Tour{}, `[{name: mine, command: mine}]`, "strategy=auto", "population.exchange=false")
	r.host("laptop", 2, "linux/amd64")
	jobs := r.expectJobs(2)
	run := slices.IndexFunc(jobs, func(o *outgoing) bool { return o.job.ForSolver() })
	r.end(jobs[run], solver.Finished)
	if running, next := jobs[1-run], r.nextJob(); next.island == running.island {
		t.Errorf("two jobs run on island %d", next.island)
	}
}

func TestASolverTakesThePlaceOfTheStrategyWithItsName(t *testing.T) {
	for name, want := range map[string]bool{"mine": true, "nrpa": false} {
		r := newSolverRig(t, `[{name: `+name+`, command: mine}]`)
		r.host("laptop", 2, "linux/amd64")
		strategies, solvers := map[string]bool{}, map[string]bool{}
		for range 50 {
			for _, o := range r.makeJobs(r.random).jobs {
				if o.job.ForSolver() {
					solvers[o.job.Origin.Strategy] = true
					continue
				}
				strategies[o.job.Origin.Strategy] = true
				r.finish(o, wire.Report{})
			}
		}
		if !solvers[name] || strategies["nrpa"] != want || !strategies["walk"] {
			t.Errorf("with the solver %s, the strategies %v and the solvers %v have jobs", name, strategies, solvers)
		}
	}
}
