package coordinator

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/plugin/solver"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// A solverRig has one Tour problem with some solvers. Its workers and its clock are played by hand.
type solverRig struct {
	rig
	d handDispatcher
}

func newSolverRig(t *testing.T, solvers string) solverRig {
	r := newRig(t, toygame.Tour{}).withHost(false, "strategy=auto")
	r.push(packageOf(t, map[string]string{plugin.ManifestName: "name: tour\nsolvers: " + solvers}), New)
	r.add(street(0, 1, 2, 3), New)
	return solverRig{r, r.dispatcher(Plan{})}
}

func (r solverRig) host(worker string, threads int, platform string, solving ...*lease) wire.Welcome {
	hello := wire.Hello{Worker: worker, Threads: threads, Skills: tourSkills(1), Megabytes: 16 << 10}
	hello.Skills.Platform = platform
	hello.Skills.Commands = true
	for _, l := range solving {
		hello.Running, hello.Solving = append(hello.Running, l.job.ID), append(hello.Solving, l.job.Run())
	}
	welcome, err := r.greet(r.t.Context(), hello)
	check(r.t, err)
	return welcome
}

// step ends the strategies' jobs, fills the slots, and returns the new runs.
func (r solverRig) step() []*lease {
	for id, l := range r.jobs {
		if l.run == nil {
			r.finish(wire.Result{Job: id})
		}
	}
	leases, _ := r.d.fillSlots()
	return slices.DeleteFunc(leases, func(l *lease) bool { return l.run == nil })
}

func (r solverRig) expectRun(worker string) *lease {
	r.t.Helper()
	runs := append(r.step(), r.step()...)
	if len(runs) != 1 || runs[0].worker != worker {
		r.t.Fatalf("there are %d new runs, want one on %s", len(runs), worker)
	}
	return runs[0]
}

func (r solverRig) end(l *lease, end solver.End) {
	run := l.job.Run()
	run.Origin.Worker = l.worker
	_, err := r.solved(r.t.Context(), wire.Solved{Run: run, Report: solver.Report{End: end}})
	check(r.t, err)
}

// answerInOrder ends a run well.
func (r solverRig) answerInOrder(l *lease) {
	_, err := r.Claim(r.t.Context(), wire.Claim{Problem: l.job.Problem, Answer: []byte(inOrder), Origin: l.job.Origin, Draft: &wire.Draft{Job: l.job.ID, Final: true}})
	check(r.t, err)
	r.end(l, solver.Finished)
}

func (r solverRig) pass(length time.Duration) {
	r.d.solving.settled = r.d.solving.settled.Add(-length)
	for _, l := range r.jobs {
		l.made = l.made.Add(-length)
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
				p := r.sortedFiles()[0].problems[0]
				held := 0
				for range seconds {
					r.step()
					r.pass(time.Second)
					running := 0
					for _, l := range r.jobs {
						if l.job.Origin.Strategy == test.gainer {
							p.account.gain(1, population.Origin{Strategy: test.gainer})
						}
						if l.run == nil {
							continue
						}
						running++
						if time.Since(l.made) >= runSeconds*time.Second {
							r.end(l, solver.Finished)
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
	r.join("plain", 8, 1)
	welcome := r.host("linux", 8, "linux/amd64")
	if runs := r.step(); len(runs) > 0 || welcome.Complaint != "the solver mine needs darwin/arm64, not linux/amd64" {
		t.Errorf("there are %d runs, and the worker is told %q", len(runs), welcome.Complaint)
	}
	if status, _ := r.Status(t.Context()); status.Solvers[0].Note != "it needs a darwin/arm64 worker with --allow-commands" || status.WorkerList[1].Note != "solvers need --allow-commands" {
		t.Errorf("the status has %+v and %+v", status.Solvers, status.WorkerList)
	}
	r.host("small", 2, "darwin/arm64")
	r.host("large", 4, "darwin/arm64")
	if run := r.expectRun("large"); run.job.Threads != 3 || len(r.jobs) != 8+8+2+2 {
		t.Errorf("it has %d threads, among %d jobs", run.job.Threads, len(r.jobs))
	}
}

func TestSlotsAreKeptForASolverWithSeveralThreads(t *testing.T) {
	r := newSolverRig(t, `[{name: mine, command: mine, threads: 2}]`)
	r.host("a", 2, plugin.Platform)
	first := r.d.expectJobs(2)
	r.finish(wire.Result{Job: first[0].job.ID})
	r.d.expectJobs(0)
	r.finish(wire.Result{Job: first[1].job.ID})
	if next := r.d.expectJobs(1)[0]; next.job.Threads != 2 {
		t.Errorf("the next job is %+v", next.job)
	}
}

func TestAWorkersSolversFitItsMemoryTogether(t *testing.T) {
	for memory, want := range map[string]int{"1GB": 4, "6GB": 2, "64GB": 1} {
		r := newSolverRig(t, `[{name: mine, command: "mine {seed}", memory: `+memory+`}]`)
		_, err := r.Amend(t.Context(), SettingsChange{Set: []KeyValue{{"strategy", "mine"}}})
		check(t, err)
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
	r.push(packageOf(t, map[string]string{plugin.ManifestName: "name: tour\nsolvers: [" + slow + ", {name: quick, command: quick}]"}), Updated)
	if run := r.expectRun("a"); run.job.Origin.Strategy != "quick" {
		t.Errorf("the run is %+v", run.job)
	}
}

func TestACrashIsTriedOnAnotherWorker(t *testing.T) {
	r := newSolverRig(t, `[{name: mine, command: mine}]`)
	r.host("a", 2, plugin.Platform)
	r.end(r.expectRun("a"), solver.Crashed)
	if runs := r.step(); len(runs) > 0 || !r.status().Failures[0].SetAside {
		t.Errorf("there are %d more runs after %+v", len(runs), r.status().Failures)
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
	r.d.sweep(time.Now())
	if failure := r.status().Failures[0]; failure.Kind != Lost || failure.Origin.Worker != "a" || failure.Reproduce != "mine --in=input/street.cities" {
		t.Errorf("the failure is %+v", failure)
	}
	if welcome := r.host("a", 2, plugin.Platform, run); len(welcome.Recalled) > 0 || len(r.step()) > 0 {
		t.Errorf("the run is not taken back: %+v", welcome)
	}
	r.end(run, solver.Finished)
	r.end(run, solver.Finished)
	r.host("a", 2, plugin.Platform, run)
	if status, _ := r.Status(t.Context()); status.Solvers[0].Running != 0 || status.Solvers[0].Done != 1 || status.Solvers[0].Lost != 1 || len(status.Problems[0].Failures) > 0 {
		t.Errorf("after a doubled end and a late hello, the status is %+v", status)
	}
}

func TestAWorkerThatLeavesLosesNoRun(t *testing.T) {
	r := newSolverRig(t, `[{name: mine, command: mine}]`)
	r.host("a", 2, plugin.Platform)
	age(r.expectRun("a"))
	_, err := r.greet(t.Context(), wire.Hello{Worker: "a", Leaving: true})
	check(t, err)
	r.d.sweep(time.Now())
	r.host("b", 2, plugin.Platform)
	r.expectRun("b")
	if len(r.status().Failures) > 0 {
		t.Errorf("the failures are %+v", r.status().Failures)
	}
}

func TestALongRunIsRecalledOnlyIfItIsNoLongerWanted(t *testing.T) {
	set := func(key, value string) func(solverRig) error {
		return func(r solverRig) error {
			_, err := r.Amend(r.t.Context(), SettingsChange{Set: []KeyValue{{key, value}}})
			return err
		}
	}
	for name, test := range map[string]struct {
		change   func(solverRig) error
		recalled bool
		err      error
	}{
		"a weight":        {change: set("priority", "2")},
		"itself":          {change: set("strategy", "mine")},
		"no such solver":  {change: set("strategy", "yours"), err: ErrSetting},
		"a strategy":      {change: set("strategy", "walk"), recalled: true},
		"a pause":         {change: set("paused", "true"), recalled: true},
		"another problem": {change: func(r solverRig) error { r.add(street(0, 2, 1, 3), Revised); return nil }, recalled: true},
		"another build":   {change: func(r solverRig) error { r.push(solversFor(r.t, "tour", "mine", "2"), Updated); return nil }, recalled: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newSolverRig(t, `[{name: mine, command: mine, time: 30m}]`)
			r.host("a", 2, plugin.Platform)
			run := r.expectRun("a")
			err := test.change(r)
			if welcome := r.host("a", 2, plugin.Platform, run); !errors.Is(err, test.err) || (len(welcome.Recalled) > 0) != test.recalled {
				t.Errorf("the change gives %v, and the worker is told %+v", err, welcome)
			}
		})
	}
}
