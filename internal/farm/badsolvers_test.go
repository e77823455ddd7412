//go:build unix

package farm

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func TestAMisbehavingSolverCostsOneJob(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	pids := t.TempDir()
	rogue := func(name, limits string, args ...string) string {
		return shellSolver(name, `exec "$0" "$@"`, append(testenv.Rogue(t, name, pids), args...)...) + limits
	}
	solvers := []struct {
		entry         string
		kind          api.FailureKind
		error, stderr string
	}{
		{entry: shellSolver("sound", "echo 3")},
		{shellSolver("spin", "trap '' INT; while :; do :; done") + "    time: 500ms\n    grace: 50ms\n", api.TimedOut, "killed after its 500ms and an extra 50ms", ""},
		{shellSolver("mute", "exec sleep 60") + "    time: 50ms\n", api.TimedOut, "no valid answer within its 50ms", ""},
		{rogue("crash", "", "{checkpoint}"), api.Crashed, "exit code 2", "panic: out of ideas"},
		{rogue("fork", ""), api.Crashed, "exit code 1", ""},
		{rogue("flood", ""), api.Crashed, "over 64 MB", ""},
		{rogue("babble", ""), api.Crashed, "exit code 1", "the last word"},
		{rogue("eat", "    memory: 100MB\n"), api.Crashed, "exceeding its memory of 100 MB", ""},
		{shellSolver("hoard", "dd of=$0 bs=1 seek=70000000 count=0 2>&-; sleep 60", "{answer}"), api.Crashed, "over 64 MB", ""},
		{shellSolver("litter", "dd of=log bs=1 seek=300000000 count=0 2>&-; sleep 60") + "    memory: 100MB\n", api.Crashed, "its folder with over 228 MB", ""},
		{shellSolver("pipe", "mkfifo $0", "{answer}"), api.Invalid, "wrote no answer", ""},
		{shellSolver("wrong", "echo why >&2; echo four"), api.Invalid, "no number", "why"},
		{shellSolver("poison", "echo boom"), api.JudgeFailed, "the judge failed", ""},
		{"  - {name: absent, command: no-such-program}\n", api.Crashed, "cannot start no-such-program", ""},
	}
	manifest := digits + "solvers:\n"
	for _, s := range solvers {
		manifest += s.entry
	}
	f := openFarm(t, solverOptions(t, toygame.Tour{}))
	pushSolvers(t, f, manifest)
	after := solveFully(t, f, 3, blank)

	// The best is the crashed solver's checkpoint.
	problem := expectScore(t, f, "5")
	if want := (api.JobCounts{Done: 1, Failed: int64(len(solvers) - 1)}); after.Jobs != want || len(problem.Failures) != len(solvers)-1 {
		t.Fatalf("the jobs are %+v, want %+v; the failures are %+v", after.Jobs, want, problem.Failures)
	}
	for i, got := range problem.Failures {
		if want := solvers[i+1]; got.Kind != want.kind || !strings.Contains(got.Error, want.error) || !strings.Contains(got.Stderr, want.stderr) || len(got.Stderr) > 4000 {
			t.Errorf("%s is %s with %q and %q, want %s with %q and %q", got.Origin.Strategy, got.Kind, got.Error, got.Stderr, want.kind, want.error, want.stderr)
		}
		if got.Origin.Strategy == "wrong" {
			if output, err := exec.Command("sh", "-c", got.Reproduce).Output(); string(output) != "four\n" {
				t.Errorf("%s gives %q, %v", got.Reproduce, output, err)
			}
		}
	}
	testenv.ExpectRoguesGone(t, pids)
}

func TestASolverThatKeepsFailingIsSetAsideAndItsWorkerIsNot(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	options := solverOptions(t, toygame.Tour{}, "listen="+anyPort, "nats_listen="+anyPort)
	log := watchLog(&options)
	f, addresses, _ := serveFarm(t, options)
	pushSolvers(t, f, "name: tour\nsolvers:\n"+shellSolver("liar", "echo 1 1 $0", "{seed}"))
	for i := range 3 {
		add(t, f, toygame.Cities(fmt.Sprint("town", i), 5, 1))
	}
	workerOptions := solverOptions(t, toygame.Tour{}, "nats="+addresses.NATS, "threads=1")
	work(t, workerOptions)
	for range 9 {
		log.await("a solver's run failed", "invalid")
	}
	add(t, f, town)
	log.await("new best", optimum(t, town))
	after := status(t, f)
	if worker := after.WorkerList[0]; worker.State != api.Working || worker.InvalidAnswers+worker.FailedJobs > 0 {
		t.Errorf("the worker is %+v", worker)
	}
	for _, problem := range after.Problems[1:] {
		if failures := problem.Failures; len(failures) != 1 || failures[0].InARow != 3 || !failures[0].SetAside || problem.Resting {
			t.Errorf("the problem is %+v", problem)
		}
	}
	if kept, _ := os.ReadDir(workerOptions.path(outboxFolder + "/0/runs")); len(kept) == 0 {
		t.Error("no failed run's folder is kept")
	}
}
