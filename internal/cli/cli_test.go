package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

// These tests use games that minimise, have parts and refuse answers. Package
// e2e covers the rest with the real program.

const (
	pair  = "cities\n0 0\n3 4\n"
	atlas = "region east\n0 0\n100 25\nregion west\n0 0\n1 1\n"
)

// inFolder moves a test to a folder of its own with the named files.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// expect runs a command line, checks its exit code, and returns its outputs.
func expect(t *testing.T, code int, line string, all ...games.Game) (stdout, stderr string) {
	t.Helper()
	if all == nil {
		all = []games.Game{toygame.Tour{}, toygame.Regions{}}
	}
	var out, errs strings.Builder
	process := Process{
		Args: strings.Fields(line), Environment: []string{"EVOFARM_LISTEN=127.0.0.1:0", "EVOFARM_THREADS=1"},
		Stdin: strings.NewReader(""), Stdout: &out, Stderr: &errs,
	}
	if got := Run(t.Context(), process, all...); got != code {
		t.Fatalf("%s: exit code %d, want %d\n%s%s", line, got, code, &out, &errs)
	}
	return out.String(), errs.String()
}

func contains(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), phrase) {
			t.Errorf("%q is not in:\n%s", phrase, text)
		}
	}
}

func TestEveryCommandHasHelpAndAnExample(t *testing.T) {
	overview, _ := expect(t, 0, "")
	for name := range strings.FieldsSeq("solve coordinator worker add remove status pull import invite health replay play score contest bench compare init config version") {
		contains(t, overview, " "+name+" ")
		help, _ := expect(t, 0, name+" --help")
		_, examples, _ := strings.Cut(help, "Examples:")
		contains(t, examples, "evofarm "+name)
	}
}

func TestSolveTotalsEachGameApart(t *testing.T) {
	inFolder(t, map[string]string{"pair.cities": pair, "world.atlas": atlas})
	table, _ := expect(t, 0, "solve . --steps 3000")
	contains(t, table, "pair tour 14 home", "world regions 2.54", "2 of 2 parts", "total regions 2.54", "total tour 14")
	if score, _ := expect(t, 0, "score world.atlas solutions/world.tours"); score != "2.54\n" {
		t.Errorf("score prints %q", score)
	}
	report, _ := expect(t, 0, "score world.atlas solutions/world.tours --set games.regions.options.tolls=0-1 --json")
	contains(t, report, `"score": 22.54`)
}

func TestInvalidAnswersAreFailures(t *testing.T) {
	inFolder(t, map[string]string{"pair.cities": pair, "world.atlas": atlas, "pair.tour": "1", "pair.txt": "1 0", "world.tours": "east: 1 0\n"})
	stdout, stderr := expect(t, 1, "score pair.cities pair.tour")
	contains(t, stderr, "pair.tour: invalid answer: the tour is not closed")
	if stdout != "" {
		t.Errorf("an invalid answer has the score %q", stdout)
	}
	_, stderr = expect(t, 1, "score world.atlas world.tours")
	contains(t, stderr, "world.tours: it has no score")

	expect(t, 0, "add .")
	stdout, stderr = expect(t, 1, "import . --json")
	contains(t, stderr, "pair.tour: invalid answer")
	contains(t, stdout, `"file": "pair.txt", "name": "pair", "game": "tour", "score": 14`, `"name": "world", "game": "regions", "score": null, "better": true`,
		`"refused": [ { "file": "pair.tour"`)
	_, stderr = expect(t, 2, "import pair.cities")
	contains(t, stderr, "not an answer")
}

func TestGameFlagSettlesWhatAFileIs(t *testing.T) {
	inFolder(t, map[string]string{"pair.cities": pair, "pair.tour": "1 0"})
	both := []games.Game{toygame.Tour{}, twin{}}
	_, stderr := expect(t, 2, "add .", both...)
	contains(t, stderr, "choose with --game")
	stdout, _ := expect(t, 0, "add . --game twin", both...)
	contains(t, stdout, "pair twin - new")
}

// A twin claims the same files as Tour.
type twin struct{ toygame.Tour }

func (w twin) Info() games.Info {
	info := w.Tour.Info()
	info.Name = "twin"
	return info
}

func TestLaterFlagWins(t *testing.T) {
	for line, want := range map[string]int{"--threads 2 --set threads=3": 3, "--set threads=3 --threads 2": 2, "": 1} {
		var report struct{ Settings struct{ Threads int } }
		stdout, _ := expect(t, 0, "config --json "+line)
		if err := json.Unmarshal([]byte(stdout), &report); err != nil || report.Settings.Threads != want {
			t.Errorf("%q gives %d threads (%v), want %d", line, report.Settings.Threads, err, want)
		}
	}
}

func TestVersionNamesTheRules(t *testing.T) {
	stdout, _ := expect(t, 0, "version", toygame.Tour{Rules: 3})
	contains(t, stdout, "evofarm ", "game tour, rules 3")
}

// An entrant is a game whose contest is the test's function.
type entrant struct {
	toygame.Regions
	enter func(context.Context, games.Entry) error
}

func (e entrant) Enter(ctx context.Context, entry games.Entry) error { return e.enter(ctx, entry) }

func TestContestPassesOnArgumentsAndOptions(t *testing.T) {
	testenv.Slow(t)
	// Either way round costs the same, until a toll is put on one.
	file := games.File{Name: "a.atlas", Data: []byte("region a\n0 0\n1 0\n0 1\n")}
	for toll, want := range map[string]string{"0-1": "a: 2 1 0", "0-2": "a: 1 2 0"} {
		stdout, _ := expect(t, 0, "contest regions -p "+toll, entrant{enter: func(ctx context.Context, entry games.Entry) error {
			task := games.Task{Files: []games.File{file}, Options: games.Options{"tolls": {entry.Args[1], `a, "b"`}}, Time: time.Second}
			answers, err := entry.Solve(ctx, task)
			fmt.Fprintf(entry.Stdout, "%s", answers[0])
			return err
		}})
		contains(t, stdout, want)
	}
}

func TestContestInterruptedDuringStartUp(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	stdout, _ := expect(t, 0, "contest regions", entrant{enter: func(ctx context.Context, entry games.Entry) error {
		ctx, interrupt := context.WithCancel(ctx)
		interrupt()
		answers, err := entry.Solve(ctx, games.Task{Files: []games.File{{Name: "a.atlas", Data: []byte(atlas)}}})
		fmt.Fprintf(entry.Stdout, "%q", answers)
		return err
	}})
	if left, _ := os.ReadDir(temporary); stdout != `[""]` || len(left) > 0 {
		t.Errorf("got the answers %s, and left %v", stdout, left)
	}
}
