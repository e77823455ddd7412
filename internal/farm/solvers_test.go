//go:build unix

package farm

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func solverOptions(t *testing.T, game games.Game, settings ...string) Options {
	return optionsFor(t, game, append([]string{"allow_commands=true", "strategy=auto"}, settings...)...)
}

// digits is a game with only a judge: an answer is its own score.
const digits = `name: digits
direction: maximise
problems: "*.blank"
answer_ending: .number
judge: [sh, -c, 'read -r n < "$0"; case $n in boom) exit 1;; ""|*[!0-9]*) echo "invalid: no number";; *) echo $n;; esac', "{answer}"]
`

var blank = games.File{Name: "it's.blank", Data: []byte("7\n")}

// pushSolvers pushes a folder with a manifest, and with more files as pairs of name and content.
func pushSolvers(t *testing.T, f *Farm, manifest string, files ...string) {
	t.Helper()
	folder := t.TempDir()
	for files = append(files, plugin.ManifestName, manifest); len(files) > 0; files = files[2:] {
		check(t, os.WriteFile(filepath.Join(folder, files[0]), []byte(files[1]), 0o600))
	}
	p, contents, err := plugin.Read(folder)
	check(t, err)
	push := api.Push{Package: p, Contents: map[string][]byte{}}
	for _, file := range p.Files {
		push.Contents[file.Hash], err = contents(t.Context(), file.Hash)
		check(t, err)
	}
	_, err = f.Push(t.Context(), push)
	check(t, err)
}

// shellSolver is an entry of a manifest's solvers. Its script has the arguments as $0, $1 and so on.
func shellSolver(name, script string, args ...string) string {
	entry := fmt.Sprintf("  - name: %s\n    command: [sh, -c, %q", name, script)
	for _, arg := range args {
		entry += fmt.Sprintf(", %q", arg)
	}
	return entry + "]\n"
}

func solveFully(t *testing.T, f *Farm, threads int, files ...games.File) api.Status {
	t.Helper()
	check(t, f.Solve(t.Context(), add(t, f, files...), Budget{Threads: threads}))
	return status(t, f)
}

// expectScore is about blank.
func expectScore(t *testing.T, f *Farm, want string) api.ProblemStatus {
	t.Helper()
	problem := best(t, f, "it's").Problem
	if problem.Score.String() != want {
		t.Errorf("it scores %s, want %s", problem.Score, want)
	}
	return problem
}

func TestSolversBuildOnEachOtherUntilNothingIsNew(t *testing.T) {
	t.Parallel()
	options := solverOptions(t, toygame.Tour{})
	f := openFarm(t, options)
	pushSolvers(t, f, digits+"solvers:\n"+
		shellSolver("climber", `n=$(cat $0); [ $n -ge 10 ] || echo $((n+1)) > $1`, "{start}", "{answer}")+
		"  - {name: copier, command: cat}\n")
	after := solveFully(t, f, 2, blank)
	if problem := expectScore(t, f, "10"); problem.Origin.Strategy != "climber" || problem.Origin.Ancestor != "copier" || problem.Rest != api.Exhausted {
		t.Errorf("the problem is %+v", problem)
	}
	if climber, copier := after.Solvers[0], after.Solvers[1]; climber.Done != 4 || copier.Done != 1 || after.Jobs.Failed != 0 {
		t.Errorf("the solvers are %+v", after.Solvers)
	}

	check(t, f.Close())
	if again := solveFully(t, openFarm(t, options), 2, blank); again.Jobs != (api.JobCounts{}) {
		t.Errorf("after a restart there were jobs: %+v", again.Jobs)
	}
}

func TestOneRunAnswersEveryPartOfABuiltInGame(t *testing.T) {
	t.Parallel()
	f := openFarm(t, solverOptions(t, toygame.Regions{}, "strategy=plodder"))
	pushSolvers(t, f, "name: regions\nsolvers:\n"+shellSolver("plodder", `sed -n 's/^region \(.*\)/\1: 1 2 3 0/p' "$0"`, "{problem}"))
	after := solveFully(t, f, 2, toygame.Atlas("isle", 4, "north", "south", "west"))
	if problem := best(t, f, "isle").Problem; problem.Solved != 3 || problem.Members != 3 || problem.Steps != 0 || after.Jobs.Done != 1 {
		t.Errorf("after the jobs %+v, the problem is %+v", after.Jobs, problem)
	}
}

func TestASolverGetsOnePieceOfAFileThatIsSplit(t *testing.T) {
	t.Parallel()
	f := openFarm(t, solverOptions(t, toygame.Tour{}))
	pushSolvers(t, f, digits+`split: [sh, -c, 'while IFS=, read id n; do echo $n > "$0/$id"; done', "{parts}"]
join: [sh, -c, 'cd "$0"; for id in *; do echo $id,$(cat $id); done', "{parts}"]
solvers:
`+shellSolver("suffix", `echo $(cat)$0`, "{part}"))
	solveFully(t, f, 2, games.File{Name: blank.Name, Data: []byte("1,40\n2,50\n")})
	if got := best(t, f, "it's"); string(got.Data) != "1,401\n2,502\n" {
		t.Errorf("the submission is %q", got.Data)
	}
}

func TestASolverStartsFromOurAnswerAndIsLeftOutOfSteps(t *testing.T) {
	t.Parallel()
	options := solverOptions(t, toygame.Tour{})
	log := watchLog(&options)
	f := openFarm(t, options)
	pushSolvers(t, f, "name: tour\nsolvers:\n"+shellSolver("tattler", `cat $0 >&2; exit 1`, "{start}"))
	solve(t, f, 20_000, town)
	if after := status(t, f); after.Jobs.Failed != 0 {
		t.Errorf("a run in steps had the jobs %+v", after.Jobs)
	}
	problems := add(t, f, town)
	stop := background(t, func(ctx context.Context) error { return f.Solve(ctx, problems, Budget{Threads: 1}) })
	log.await("a solver's run failed", strings.TrimSpace(string(best(t, f, "town").Data)))
	stop()
}

func TestAnInterruptEndsALongSolverAndKeepsItsLastWord(t *testing.T) {
	t.Parallel()
	options := solverOptions(t, toygame.Tour{})
	log := watchLog(&options)
	f := openFarm(t, options)
	script := `trap 'echo 2 > $0' INT; echo 1 > $0; while :; do sleep 1; done`
	pushSolvers(t, f, digits+"solvers:\n"+shellSolver("stubborn", script, "{checkpoint}")+"    time: 30m\n    grace: 10m\n")
	problems := add(t, f, blank)
	stop := background(t, func(ctx context.Context) error { return f.Solve(ctx, problems, Budget{Threads: 1}) })
	log.await("new best", "1")
	stop()
	check(t, f.Close())
	expectScore(t, openFarm(t, options), "2")
}

func TestASolverIsToldOnlyTheTimeThatIsLeft(t *testing.T) {
	t.Parallel()
	f := openFarm(t, solverOptions(t, toygame.Tour{}))
	pushSolvers(t, f, digits+"solvers:\n"+shellSolver("clock", `echo $(($0 / 60))0$1`, "{seconds}", "{threads}")+"    time: 30m\n    threads: 8\n")
	check(t, f.Solve(t.Context(), add(t, f, blank), Budget{Time: 5 * time.Minute, Threads: 3}))
	expectScore(t, f, "403")
}

func TestABudgetOfCPUWaitsForASolverThatGetsNone(t *testing.T) {
	f := openFarm(t, solverOptions(t, toygame.Tour{}))
	// The sleep stands for a busy machine.
	pushSolvers(t, f, digits+"solvers:\n"+shellSolver("starved", `sleep 0.5; echo 1`)+"    time: 200ms\n")
	check(t, f.Solve(t.Context(), add(t, f, blank), Budget{CPU: time.Hour, Threads: 1}))
	expectScore(t, f, "1")
}

func TestABudgetOfCPUEndsASolverThatIgnoresItsInterrupt(t *testing.T) {
	f := openFarm(t, solverOptions(t, toygame.Tour{}))
	script := `trap '' INT; echo 1 > $0; while :; do :; done`
	pushSolvers(t, f, digits+"solvers:\n"+shellSolver("deaf", script, "{checkpoint}")+"    time: 30m\n    grace: 10m\n")
	check(t, f.Solve(t.Context(), add(t, f, blank), Budget{CPU: 500 * time.Millisecond, Threads: 1}))
	expectScore(t, f, "1")
}

func TestALoneSolverIsOfferedTheCPUOfTheEmptySlots(t *testing.T) {
	f := openFarm(t, solverOptions(t, toygame.Tour{}))
	pushSolvers(t, f, digits+"solvers:\n"+shellSolver("clock", `echo $(($0 / 60))`, "{seconds}")+"    time: 30m\n")
	check(t, f.Solve(t.Context(), add(t, f, blank), Budget{CPU: 10 * time.Minute, Threads: 2}))
	expectScore(t, f, "9")
}

func TestALongRunOutlastsItsCoordinator(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	options := solverOptions(t, toygame.Tour{}, "listen="+anyPort, "nats_listen="+anyPort)
	log := watchLog(&options)
	f, addresses, stop := serveFarm(t, options)
	gate := filepath.Join(t.TempDir(), "gate")
	script := `cmp -s big big || exit 1; echo 1 > $0; until [ -e ` + gate + ` ]; do sleep 0.05; done; wc -c < big | tr -d ' ' > $0`
	pushSolvers(t, f, digits+"assets: big\nsolvers:\n"+shellSolver("patient", script, "{checkpoint}")+"    time: 30m\n    threads: 2\n", "big", strings.Repeat("123456789\n", 100_000))
	add(t, f, blank)

	refuser := optionsFor(t, toygame.Tour{}, "nats="+addresses.NATS, "threads=1")
	refuserLog := watchLog(&refuser)
	stopRefuser := work(t, refuser)
	refuserLog.await("the farm holds jobs back from this worker", "the game digits needs --allow-commands")
	stopRefuser()

	work(t, solverOptions(t, toygame.Tour{}, "nats="+addresses.NATS, "threads=2"))
	log.await("new best", "1")
	stop()
	options = solverOptions(t, toygame.Tour{}, sameData(options), "listen="+anyPort, "nats_listen="+strings.TrimPrefix(addresses.NATS, "nats://"))
	log = watchLog(&options)
	f, _, _ = serveFarm(t, options)
	log.await("worker joined", "")
	if after := status(t, f); after.Jobs.Running != 1 || after.Solvers[0].Running != 1 || after.WorkerList[0].Busy != 2 {
		t.Errorf("the next coordinator has the jobs %+v and the workers %+v", after.Jobs, after.WorkerList)
	}
	check(t, os.WriteFile(gate, nil, 0o600))
	log.await("new best", "1000000")
}
