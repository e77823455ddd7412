package dispatch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/plugin/solver"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// A solverRig has one Tour problem with some solvers. Its clock is played by hand too.
type solverRig struct{ rig }

func newSolverRig(t *testing.T, solvers string) solverRig {
	return solverRigFor(t, toygame.Tour{}, solvers, "strategy=auto")
}

func solverRigFor(t *testing.T, game toygame.Tour, solvers string, settings ...string) solverRig {
	r := newRig(t, game, settings...)
	r.pushSolvers(solvers)
	r.add(street(0, 1, 2, 3))
	return solverRig{r.begin(Plan{})}
}

func (r solverRig) host(worker string, threads int, platform string, running ...*outgoing) wire.HeartbeatReply {
	heartbeat := wire.Heartbeat{Worker: worker, Threads: threads, Capabilities: tourCapabilities(1), Megabytes: 16 << 10}
	heartbeat.Capabilities.Platform = platform
	heartbeat.Capabilities.Commands = true
	return r.send(heartbeat, running...)
}

// step ends the strategies' jobs, fills the slots, and returns the new runs.
func (r solverRig) step() []*outgoing {
	for _, j := range r.state.jobs {
		if !j.job.ForSolver() {
			r.finish(&outgoing{address: j.worker.address, job: j.job}, wire.Report{})
		}
	}
	return slices.DeleteFunc(r.makeJobs(r.random).jobs, func(o *outgoing) bool { return !o.job.ForSolver() })
}

func (r solverRig) expectRun(worker string) *outgoing {
	r.t.Helper()
	runs := append(r.step(), r.step()...)
	if len(runs) != 1 || runs[0].address != worker {
		r.t.Fatalf("there are %d new runs, want one on %s", len(runs), worker)
	}
	return runs[0]
}

func (r solverRig) end(run *outgoing, end solver.End) wire.ReportReply {
	return r.finish(run, wire.Report{Solver: &solver.Report{End: end}})
}

func outputOf(run *outgoing, answer string) wire.Claim {
	return wire.Claim{Problem: run.job.Problem, Answer: []byte(answer), Origin: run.job.Origin, Output: &wire.SolverOutput{Job: run.job.ID, Final: true}}
}

func (r solverRig) pass(length time.Duration) {
	r.state.run.balancedAt = r.state.run.balancedAt.Add(-length)
	for _, j := range r.state.jobs {
		j.began = j.began.Add(-length)
	}
}

func TestTimeFollowsGainsAndNeitherSideStarves(t *testing.T) {
	for _, test := range []struct {
		gainer      string
		least, most float64
	}{{"", 0.2, 0.4}, {"mine", 0.7, 0.9}, {"evolve", 0.04, 0.15}} {
		for _, slots := range []int{1, 8} {
			t.Run(fmt.Sprint(test.gainer, slots), func(t *testing.T) {
				const seconds, runSeconds = 1500, 20
				r := newSolverRig(t, `[{name: mine, command: "mine {seed}", time: 20s}]`)
				r.host("a", slots, plugin.Platform)
				p := r.problem()
				held := 0
				for range seconds {
					r.step()
					r.pass(time.Second)
					running := 0
					for _, l := range r.state.jobs {
						if l.job.Origin.Strategy == test.gainer {
							p.stats.Gain(1, population.Origin{Strategy: test.gainer})
						}
						if !l.job.ForSolver() {
							continue
						}
						running++
						if time.Since(l.began) >= runSeconds*time.Second {
							r.end(&outgoing{address: "a", job: l.job}, solver.Finished)
						}
					}
					held += running
					if running == slots && slots > 1 {
						t.Fatal("the solver has every slot")
					}
				}
				if share := float64(held) / seconds / float64(slots); share < test.least || share > test.most {
					t.Errorf("the solver had %.2f of the time, want from %.2f to %.2f", share, test.least, test.most)
				}
			})
		}
	}
}

func TestASolverTakesItsThreadsOnAWorkerThatSuitsIt(t *testing.T) {
	r := newSolverRig(t, `[{name: mine, command: mine, threads: 3, platform: darwin/arm64}]`)
	r.join("plain", 8)
	reply := r.host("linux", 8, "linux/amd64")
	if runs := r.step(); len(runs) > 0 || reply.Complaint != "the solver mine needs darwin/arm64, not linux/amd64" {
		t.Errorf("there are %d runs, and the worker is told %q", len(runs), reply.Complaint)
	}
	if status := r.Workforce(); status.Solvers[0].Note != "it needs a darwin/arm64 worker with --allow-commands" || status.Workers[1].Note != "solvers need --allow-commands" {
		t.Errorf("the status has %+v and %+v", status.Solvers, status.Workers)
	}
	r.host("small", 2, "darwin/arm64")
	r.host("large", 4, "darwin/arm64")
	if run := r.expectRun("large"); run.job.Threads != 3 || len(r.state.jobs) != 8+8+2+2 {
		t.Errorf("it has %d threads, among %d jobs", run.job.Threads, len(r.state.jobs))
	}
}

func TestSlotsAreKeptForASolverWithSeveralThreads(t *testing.T) {
	r := newSolverRig(t, `[{name: mine, command: mine, threads: 2}]`)
	r.host("a", 2, plugin.Platform)
	first := r.expectJobs(2)
	r.finish(first[0], wire.Report{})
	r.expectJobs(0)
	r.finish(first[1], wire.Report{})
	if next := r.expectJobs(1)[0]; next.job.Threads != 2 {
		t.Errorf("the next job is %+v", next.job)
	}
}

func TestAWorkersSolversFitItsMemoryTogether(t *testing.T) {
	for memory, want := range map[string]int{"1GB": 4, "6GB": 2, "64GB": 1} {
		r := newSolverRig(t, `[{name: mine, command: "mine {seed}", memory: `+memory+`}]`)
		check(t, r.set("strategy", "mine"))
		r.host("a", 4, plugin.Platform)
		if runs := append(r.step(), r.step()...); len(runs) != want {
			t.Errorf("there are %d runs of %s each, want %d", len(runs), memory, want)
		}
		if note := r.host("a", 4, plugin.Platform).Complaint; (note == "") != (want == 4) {
			t.Errorf("with runs of %s, the worker is told %q", memory, note)
		}
	}
}

func TestANewSolverDoesNotWaitForALongRun(t *testing.T) {
	const slow = "{name: slow, command: 'slow {seed}', time: 30m}"
	r := newSolverRig(t, "["+slow+"]")
	r.host("a", 2, plugin.Platform)
	r.expectRun("a")
	r.pass(time.Minute)
	r.pushSolvers("[" + slow + ", {name: quick, command: quick}]")
	if run := r.expectRun("a"); run.job.Origin.Strategy != "quick" {
		t.Errorf("the run is %+v", run.job)
	}
}

func TestACrashIsTriedOnAnotherWorker(t *testing.T) {
	r := newSolverRig(t, `[{name: mine, command: mine}]`)
	r.host("a", 2, plugin.Platform)
	r.end(r.expectRun("a"), solver.Crashed)
	if runs := r.step(); len(runs) > 0 || !r.activity().Failures[0].SetAside {
		t.Errorf("there are %d more runs after %+v", len(runs), r.activity().Failures)
	}
	r.host("b", 2, plugin.Platform)
	r.pass(time.Minute)
	r.end(r.expectRun("b"), solver.Finished)
	r.pass(time.Minute)
	if len(r.step()) > 0 {
		t.Error("it is run again with nothing new")
	}
}

func TestALostRunIsToldApartAndTakenBack(t *testing.T) {
	r := newSolverRig(t, `[{name: mine, command: "mine --in={problem}", time: 30m}]`)
	r.host("a", 2, plugin.Platform)
	run := r.expectRun("a")
	age(run)
	r.host("a", 2, plugin.Platform)
	if failure := r.activity().Failures[0]; failure.Kind != api.Lost || failure.Origin.Worker != "a" || failure.Reproduce != "mine --in=input/street.cities" {
		t.Errorf("the failure is %+v", failure)
	}
	if reply := r.host("a", 2, plugin.Platform, run); len(reply.Stop) > 0 || len(r.step()) > 0 {
		t.Errorf("the run is not taken back: %+v", reply)
	}
	r.end(run, solver.Finished)
	r.end(run, solver.Finished)
	r.host("a", 2, plugin.Platform, run)
	if status := r.Workforce(); status.Solvers[0].Running != 0 || status.Solvers[0].Done != 1 || status.Solvers[0].Lost != 1 || len(r.activity().Failures) > 0 {
		t.Errorf("after a doubled end and a late heartbeat, the status is %+v", status)
	}
}

func TestAWorkerThatLeavesLosesNoRun(t *testing.T) {
	r := newSolverRig(t, `[{name: mine, command: mine}]`)
	r.host("a", 2, plugin.Platform)
	age(r.expectRun("a"))
	r.send(wire.Heartbeat{Worker: "a", Leaving: true})
	r.host("b", 2, plugin.Platform)
	r.expectRun("b")
	if len(r.activity().Failures) > 0 {
		t.Errorf("the failures are %+v", r.activity().Failures)
	}
}

func TestALongRunIsStoppedOnlyIfItIsNoLongerWanted(t *testing.T) {
	set := func(key, value string) func(solverRig) error {
		return func(r solverRig) error { return r.set(key, value) }
	}
	for name, test := range map[string]struct {
		change  func(solverRig) error
		stopped bool
		err     error
	}{
		"a weight":        {change: set("priority", "2")},
		"itself":          {change: set("strategy", "mine")},
		"no such solver":  {change: set("strategy", "yours"), err: api.ErrSetting},
		"a strategy":      {change: set("strategy", "walk"), stopped: true},
		"a pause":         {change: set("paused", "true"), stopped: true},
		"another problem": {change: func(r solverRig) error { r.add(street(0, 2, 1, 3)); return nil }, stopped: true},
		"another build":   {change: func(r solverRig) error { r.pushSolvers("[{name: mine, command: mine2}]"); return nil }},
	} {
		t.Run(name, func(t *testing.T) {
			r := newSolverRig(t, `[{name: mine, command: mine, time: 30m}]`)
			r.host("a", 2, plugin.Platform)
			run := r.expectRun("a")
			err := test.change(r)
			if reply := r.host("a", 2, plugin.Platform, run); !errors.Is(err, test.err) || (len(reply.Stop) > 0) != test.stopped {
				t.Errorf("the change gives %v, and the worker is told %+v", err, reply)
			}
		})
	}
}

func TestARunIsTakenOverAndNotRepeatedAfterRestarts(t *testing.T) {
	r := solverRigFor(t, toygame.Tour{}, `[{name: mine, command: mine}]`, "strategy=mine")
	r.host("a", 2, plugin.Platform)
	run := r.expectRun("a")
	r = solverRig{r.restart(toygame.Tour{}, "strategy=mine").begin(Plan{})}
	r.host("a", 2, plugin.Platform, run)
	r.expectJobs(0)
	r.offer("a", outputOf(run, inOrder))
	r.end(run, solver.Finished)
	check(t, r.Save(t.Context()))

	r = solverRig{r.restart(toygame.Tour{}, "strategy=mine").begin(Plan{})}
	r.host("a", 2, plugin.Platform)
	r.expectJobs(0)
	if rest := r.activity().Rest; rest != api.Exhausted {
		t.Errorf("the rest is %q", rest)
	}
}

func TestOneRunAnswersAllPartsUnlessItNamesOne(t *testing.T) {
	for command, want := range map[string]int{"mine": 1, "mine {part}": 2} {
		r := solverRig{newRig(t, renamed{toygame.Regions{}}, "strategy=mine").begin(Plan{})}
		r.pushSolvers(`[{name: mine, command: "` + command + `"}]`)
		r.add(isle)
		r.host("a", 4, plugin.Platform)
		for _, run := range r.expectJobs(want) {
			r.end(run, solver.Finished)
		}
		r.expectJobs(0)
		if rest := r.activity().Rest; rest != api.Exhausted || r.state.demand.priority != 0 {
			t.Errorf("%s: the rest is %q, and the demand %+v", command, rest, r.state.demand)
		}
	}
}

// renamed is Regions under the name tour.
type renamed struct{ toygame.Regions }

func (r renamed) Info() games.Info {
	info := r.Regions.Info()
	info.Name = "tour"
	return info
}

func TestASolverThatAlwaysHangsTheJudgeIsSetAside(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := toygame.Tour{BeforeJudge: func(ctx context.Context, _ string, answer []byte) error {
			if string(answer) != swapped {
				<-ctx.Done()
			}
			return ctx.Err()
		}}
		r := solverRigFor(t, game, `[{name: mine, command: "mine {seed}"}]`, "strategy=mine")
		r.claim(r.part().Ref, swapped, 8)
		r.host("a", 1, plugin.Platform)
		for i := range failureLimit {
			run := r.nextJob()
			var judged sync.WaitGroup
			judged.Go(func() { r.offer("a", outputOf(run, inOrder+strings.Repeat(" ", i))) })
			synctest.Wait()
			// The run ends before its verdict comes.
			r.finish(run, wire.Report{Solver: &solver.Report{End: solver.Finished}, Unjudged: true})
			judged.Wait()
		}
		r.expectJobs(0)
		failure := r.activity().Failures[0]
		if failure.Kind != api.JudgeFailed || !failure.SetAside || !strings.Contains(failure.Error, "the judge failed") {
			t.Errorf("the failure is %+v", failure)
		}
		if status := r.Workforce().Solvers[0]; status.JudgeFailed != failureLimit || status.Invalid+status.Done != 0 || len(r.part().Ledger.Rejects) != failureLimit {
			t.Errorf("the solver is %+v, and the ledger %+v", status, r.part().Ledger)
		}
	})
}

func TestAnInvalidOutputIsTheSolversFaultAndNotItsWorkers(t *testing.T) {
	r := solverRigFor(t, toygame.Tour{}, `[{name: mine, command: mine}]`, "strategy=mine")
	r.host("a", 1, plugin.Platform)
	run := r.nextJob()
	r.offer("a", outputOf(run, "1 0"))
	reply := r.end(run, solver.Finished)
	if !strings.Contains(reply.Failure, "not closed") || r.activity().Failures[0].Kind != api.Invalid || r.worker("a").InvalidAnswers > 0 {
		t.Errorf("the run is told %+v, and the failures are %+v", reply, r.activity().Failures)
	}
}

func TestHandingBackARevokedStartIsNoFault(t *testing.T) {
	for _, end := range []solver.End{solver.Finished, solver.Interrupted} {
		r := solverRigFor(t, toygame.Tour{}, `[{name: mine, command: "mine {start}"}]`, "strategy=mine")
		r.claim(r.part().Ref, inOrder, 6)
		r.host("a", 1, plugin.Platform)
		run := r.nextJob()
		input, err := r.solverInput(t.Context(), "a", wire.SolverInputRequest{Job: run.job.ID})
		check(t, err)
		r.revokeBest()
		r.offer("a", outputOf(run, string(input.Input.Start)))
		if reply := r.end(run, end); string(input.Input.Start) != inOrder || reply.Failure != "" || r.part().Best() != nil {
			t.Errorf("%s: the run had %q and is told %+v, and the best is %+v", end, input.Input.Start, reply, r.part().Best())
		}
	}
}
