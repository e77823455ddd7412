package dispatch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/plugin/solver"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// newLoneSolverRig has the solver mine, no strategy, and one slot.
func newLoneSolverRig(t *testing.T, entry string) solverRig {
	r := solverRigFor(t, toygame.Tour{}, "[{name: mine, "+entry+"}]", "strategy=mine")
	r.host("a", 1, plugin.Platform)
	return r
}

// answer makes the next run, and returns its job and its input.
func (r solverRig) answer(answer string) (wire.Job, solver.Input) {
	r.t.Helper()
	run := r.nextJob()
	input, err := r.solverInput(r.t.Context(), "a", wire.SolverInputRequest{Job: run.job.ID})
	check(r.t, err)
	r.offer("a", outputOf(run, answer))
	r.end(run, solver.Finished)
	return run.job, input.Input
}

func (r solverRig) restartAlone() solverRig {
	check(r.t, r.Save(r.t.Context()))
	r = solverRig{r.restart(toygame.Tour{}, "strategy=mine").begin(Plan{})}
	r.host("a", 1, plugin.Platform)
	return r
}

func TestALesserImportIsAParentAlsoAfterARestart(t *testing.T) {
	r := newLoneSolverRig(t, `command: "mine {parent} {start}"`)
	r.answer(inOrder)
	offer := bests.Offer{Sender: bests.FromUser, Problem: r.part().Ref, Data: []byte(swapped), Origin: population.Origin{Strategy: api.ImportStrategy}}
	_, err := r.bests.Offer(t.Context(), offer)
	check(t, err)
	r = r.restartAlone()
	job, input := r.answer(swapped)
	imported, err := r.store.Answer(t.Context(), r.part().Ref, r.part().Ledger.RunnersUp[0].Hash)
	check(t, err)
	if string(input.Parent) != string(imported) || string(input.Start) != inOrder || job.Origin.Ancestor != api.ImportStrategy {
		t.Errorf("the run has the parent %q and the start %q, and its origin is %+v", input.Parent, input.Start, job.Origin)
	}
	for range search.PolishAttempts - 1 {
		r.answer(swapped)
	}
	if left := r.problem().bySolvers.Offered; len(left) > 0 {
		t.Errorf("after all its attempts, %+v is still owed runs", left)
	}
}

func TestAnOutputThatIsJudgedAfterItsRunStillCounts(t *testing.T) {
	r := newLoneSolverRig(t, `command: "mine {seed}"`)
	run := r.nextJob()
	r.end(run, solver.Stopped)
	_, err := r.Claim(t.Context(), outputOf(run, inOrder))
	check(t, err)
	r = r.restartAlone()
	want := r.part().Info.FormatScore(r.part().Best().Score)
	if runs := r.Runs(api.RunQuery{}); len(runs) != 1 || runs[0].ScoreText != want {
		t.Errorf("the log has %+v, want the score %s", runs, want)
	}
	if tables := r.BuildTables(); len(tables) != 1 || tables[0].Problems[0].Scores[0].Text != want || tables[0].Builds[0].Runs != 1 {
		t.Errorf("the tables of builds are %+v, want the score %s", tables, want)
	}
}

func TestACoolingGoesOnFromAnInvalidState(t *testing.T) {
	r := newLoneSolverRig(t, `command: "mine {parent} {from} {to}"`)
	first, _ := r.answer("1 0")
	second, input := r.answer(inOrder)
	if second.Arguments.From != first.Arguments.To || string(input.Parent) != "1 0" || r.Workforce().Solvers[0].Invalid > 0 {
		t.Errorf("after %+v came %+v, from %q", first.Arguments, second.Arguments, input.Parent)
	}
}

func TestARevokedAnswerIsNoLongerAParent(t *testing.T) {
	r := newLoneSolverRig(t, `command: "mine {parent} {from} {to}"`)
	r.answer(inOrder)
	r.revokeBest()
	if job, input := r.answer(swapped); len(input.Parent) > 0 || job.Arguments.From != 0 {
		t.Errorf("the next run has %+v and the parent %q", job.Arguments, input.Parent)
	}
}

func TestASettingThatCrashesDoesNotSetItsSolverAside(t *testing.T) {
	r := newLoneSolverRig(t, `command: "mine {x}", parameters: {x: {default: 5, min: 0, max: 100}}`)
	if first, _ := r.answer(inOrder); first.Arguments.Parameters["x"] != "5" {
		t.Errorf("the first run has %v", first.Arguments.Parameters)
	}
	for range failureLimit * fullWeight {
		r.end(r.nextJob(), solver.Crashed)
	}
	r.expectJobs(0) // No setting works.
	if r = r.restartAlone(); r.Parameters()[0].Trials != failureLimit*fullWeight {
		t.Errorf("after a restart, the parameters are %+v", r.Parameters())
	}
}

func TestThePinsAndTheTimeOfTheConfigReachTheRun(t *testing.T) {
	r := newLoneSolverRig(t, `command: "mine {x} {milliseconds}", parameters: {x: {default: a, choices: [a, b]}}`)
	check(t, errors.Join(r.set("games.tour.solvers.mine.x", "b"), r.set("games.tour.solvers.mine.time", "1m")))
	if job, _ := r.answer(inOrder); job.Arguments.Parameters["x"] != "b" || job.Arguments.Length.String() != "1m0s" {
		t.Errorf("the run has %+v", job.Arguments)
	}
	r.expectJobs(0) // With no seed, it has nothing new to try.
	check(t, r.set("games.tour.solvers.mine.x", "a"))
	r.expectJobs(1)
}

func TestTheLogIsBoundedAndOutlastsARestartWithNoSeedRepeated(t *testing.T) {
	r := newLoneSolverRig(t, `command: "mine {seed}"`)
	const kept = records.RunPages * records.RunsPerPage
	first, _ := r.answer(swapped)
	r = r.restartAlone()
	run := r.nextJob()
	heartbeat := wire.Heartbeat{Worker: "a", Threads: 1, Capabilities: r.state.groups[0].capabilities, Stderr: map[string]string{run.job.ID: "halfway"}}
	r.send(heartbeat, run)
	runs := r.Runs(api.RunQuery{})
	if len(runs) != 2 || runs[0].Score.String() != "8" || runs[0].Outcome != api.Done || runs[1].Stderr != "halfway" || runs[1].Outcome != api.Running {
		t.Fatalf("the runs are %+v", runs)
	}
	if run.job.Origin.Seed == first.Origin.Seed {
		t.Errorf("the seed %d came again", first.Origin.Seed)
	}
	for range kept + records.RunsPerPage {
		r.end(run, solver.Finished)
		run = r.nextJob()
	}
	runs = r.restartAlone().Runs(api.RunQuery{})
	if last := runs[len(runs)-1].ID; len(runs) > kept || len(runs) <= kept-records.RunsPerPage || last != 1+kept+records.RunsPerPage {
		t.Errorf("the log has %d runs, up to %d", len(runs), last)
	}
}

func TestAnOldBuildsRunFinishesAndCountsInTheTable(t *testing.T) {
	r := newLoneSolverRig(t, `command: "old {seed}"`)
	old := r.nextJob()
	afterPush := r.WatchPush("tour")
	r.pushSolvers(`[{name: mine, command: "new {seed}"}]`)
	if ended, left := afterPush(false); len(ended) > 0 || len(left) != 1 {
		t.Errorf("the push has ended %v, and left %v", ended, left)
	}
	if _, err := r.solverInput(t.Context(), "a", wire.SolverInputRequest{Job: old.job.ID}); err != nil {
		t.Error(err)
	}
	r.offer("a", outputOf(old, swapped))
	r.end(old, solver.Finished)
	r.answer(inOrder)
	builds := r.restartAlone().BuildTables()[0].Builds
	if got := fmt.Sprint(builds[0].Current, builds[0].Relative, builds[0].Unique, builds[1].Relative, builds[1].Wins); got != "true 1 1 0.75 0" {
		t.Errorf("the builds are %+v", builds)
	}

	run := r.nextJob()
	afterPush = r.WatchPush("tour")
	r.pushSolvers(`[{name: mine, command: "newer {seed}"}]`)
	if ended, _ := afterPush(true); len(ended) != 1 || len(r.host("a", 1, plugin.Platform, run).Stop) != 1 {
		t.Errorf("a push that is to end the runs has ended %v", ended)
	}
}

func TestARequestGoesFirstHasNoStartAndIsWithdrawnWithItsCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newSolverRig(t, `[{name: mine, command: "mine {start} {seed}"}]`)
		r.claim(r.part().Ref, inOrder, 6)
		r.host("a", 1, plugin.Platform)
		results := make(chan api.Ran, 1)
		ask := func(ctx context.Context) {
			ran, _ := r.RunSolver(ctx, r.bests.Files()[0], api.RunRequest{Solver: "mine", Seed: 9}, search.SolverParent{})
			results <- ran
		}
		go ask(t.Context())
		synctest.Wait()
		job, input := r.answer(swapped)
		if ran := <-results; job.Origin.Seed != 9 || len(input.Start) > 0 || ran.Score.String() != "8" || ran.Better {
			t.Errorf("the run had the seed %d and the start %q, and gave %+v", job.Origin.Seed, input.Start, ran)
		}

		ctx, cancel := context.WithCancel(t.Context())
		go ask(ctx)
		synctest.Wait()
		run := r.nextJob()
		cancel()
		<-results
		if reply := r.host("a", 1, plugin.Platform, run); !slices.Contains(reply.Stop, run.job.ID) {
			t.Errorf("the worker is told %+v", reply)
		}
	})
}
