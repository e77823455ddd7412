// Package examples builds the worked examples, and uses them as a team would.
package examples

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/plugin/wasm/wasmtest"
	"github.com/evofarm/evofarm/internal/testenv"
)

func TestMain(m *testing.M) {
	testenv.SlowPackage()
	os.Exit(testenv.RunWithOwnState(m))
}

// A fault is an edit that breaks a file, with a part of the message that it is to get.
type fault struct{ old, replacement, want string }

type example struct {
	name string
	// sample is a quick problem of the contest. Without one, there is no contest.
	sample        string
	problemFaults []fault
	// invalid has answers to the example's own problem, each with a part of its message.
	invalid map[string]string
}

var examples = []example{
	{"flowshop", "", []fault{{"30 8", "31 8", "JOBS × MACHINES"}, {"30 8", "30 x", "line 1"}}, map[string]string{"0 1": "must have 30"}},
	{"cvrp", "X-n101-k25.vrp", []fault{
		{"EUC_2D", "GEO", "EDGE_WEIGHT_TYPE"}, {"\n9 ", "\n011 ", "is not 9 X Y"}, {": 41", ": 42", "DIMENSION"}, {": 60", ": 6", "CAPACITY"}, {"1 500 500", "1 500", "line 7"}, {"\n1\n-1", "\n2\n-1", "only depot"},
	}, map[string]string{"Route #1: 1 2": "customer 3 is not served", "Route #1: 1 1": "still to be served", "1 2": "line 1", "Route #1: 1 2 3 4 5 6 7 8 9 10 11 12": "capacity is 60"}},
	{"traffic", "e_etoile.txt", []fault{
		{"40 9 24 40", "40 9 24 41", "it ends where"}, {"40 9 24", "40 8 24", "from 0 to 7"}, {"0 1 a-b", "0 1 a-z", `no street "a-b"`}, {"0 1 a-b", "2 1 a-b", "a car cannot go"},
	}, map[string]string{"1 1 1 a-b 0": "time of green", "1 2 1 a-b 1": "does not end at crossing 2", "2 1 1 a-b 1 1 1 c-b 1": "two schedules", "0 0": "after the end"}},
	{"brainwall", "001.json", []fault{
		{`"epsilon"`, `"e"`, "epsilon"}, {"[45, 2]", "[5, 5]", "twice in a row"}, {"[0, 1], ", "[0, 1] ", "line 5"}, {"[6, 7]", "[6, 8]", "edge 8"}, {"[45, 2]", "[45.5, 2]", "whole numbers"},
	}, map[string]string{`{"vertices": [[9, 9]]}`: "must have 8", `{"vertices": [` + strings.Repeat("[9, 9],", 7) + "[9, 9]]}": "squared length 0"}},
	{"spaceship", "spaceship15.txt", []fault{{"\n", " 1\n", "line 1"}}, map[string]string{"550": "move 3", "5": "never ends a move"}},
	{"concert", "85.json", []fault{
		{`"stage_width"`, `"w"`, "stage_width"}, {"2, 2, 2]", "2, 2, 3]", "musician 11"}, {`"musicians":`, `"musicians"`, "line 4"}, {"[80, 120]", "[120, 120]", "off the stage"}, {`"radius": 6`, `"radius": null`, "pillar 0"},
	}, map[string]string{`{"placements": []}`: "0 placements", `{"placements": [` + strings.Repeat(`{"x": 120, "y": 120},`, 11) + `{"x": 120, "y": 120}]}`: "less than 10 apart"}},
}

// A program is a built example. game is the folder of its module, if it has one.
type program struct{ path, game, steps string }

func build(t testing.TB, name string) program {
	folder, source := t.TempDir(), filepath.Join("..", "..", "examples", name)
	p := program{path: filepath.Join(folder, "evofarm.exe")}
	if _, err := os.Stat(filepath.Join(source, "game.yaml")); err == nil {
		game := filepath.Join(folder, name)
		if err := os.CopyFS(game, os.DirFS(source)); err != nil {
			t.Fatal(err)
		}
		_ = os.Remove(filepath.Join(game, name+".wasm")) // It may be from older source.
		wasmtest.Make(t, game, "c")
		source, p.game = filepath.Join("..", "..", "cmd", "evofarm"), game
	}
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", p.path, source).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return p
}

func (p program) command(t testing.TB, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), p.path, args...)
	if args[0] == "game" {
		command.Dir = p.game
	} else if p.game != "" {
		command.Args = append(command.Args, "--game", p.game)
	}
	return command
}

func (p program) try(t *testing.T, args ...string) (stdout, stderr string, err error) {
	var out, messages strings.Builder
	command := p.command(t, args...)
	command.Stdout, command.Stderr = &out, &messages
	err = command.Run()
	return strings.TrimSpace(out.String()), messages.String(), err
}

func (p program) run(t *testing.T, args ...string) string {
	t.Helper()
	stdout, stderr, err := p.try(t, args...)
	if err != nil {
		t.Fatalf("%s: %v\n%s\n%s", args, err, stdout, stderr)
	}
	return stdout
}

// solve returns the path of the answer.
func (p program) solve(t *testing.T, problem string) string {
	t.Helper()
	out := t.TempDir()
	p.run(t, "solve", problem, "--steps", p.steps, "--threads", "1", "--data", t.TempDir(), "--out", out)
	return only(t, filepath.Join(out, strings.TrimSuffix(filepath.Base(problem), filepath.Ext(problem))+".*"))
}

func only(t *testing.T, pattern string) string {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	if len(paths) != 1 {
		t.Fatalf("%s matches %q", pattern, paths)
	}
	path, _ := filepath.Abs(paths[0]) // The working folder exists.
	return path
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// edited writes a file with the name of another, in a new folder.
func edited(t *testing.T, path, text string) string {
	t.Helper()
	path = filepath.Join(t.TempDir(), filepath.Base(path))
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestExamples(t *testing.T) {
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			p := build(t, e.name)
			p.steps = "300000"
			if e.name == "brainwall" {
				p.steps = "5000000" // Its start is invalid, so it needs a whole cooling to have any answer.
			}
			t.Run("own problem", func(t *testing.T) { e.tryOwnProblem(t, p) })
			if e.sample != "" {
				t.Run("recorded answers", func(t *testing.T) { e.judgeRecordedAnswers(t, p) })
				t.Run("referee", func(t *testing.T) { e.askReferee(t, p) })
			}
		})
	}
}

func (e example) tryOwnProblem(t *testing.T, p program) {
	problem := only(t, filepath.Join("..", "..", "examples", e.name, "problems", "*"))
	p.run(t, "game", "check", problem)
	answer := p.solve(t, problem)
	if e.name != "flowshop" {
		if picture := p.run(t, "render", problem, answer); !strings.HasPrefix(picture, "<svg") || strings.Contains(picture, "NaN") || strings.Contains(picture, "%!") {
			t.Errorf("its picture is %s", picture)
		}
	}
	asOnWindows := func(path string) string {
		return edited(t, strings.ToUpper(path), "\uFEFF"+strings.ReplaceAll(string(read(t, path)), "\n", " \r\n")+"\r\n")
	}
	if got, want := p.run(t, "score", asOnWindows(problem), asOnWindows(answer)), p.run(t, "score", problem, answer); got != want {
		t.Errorf("as Windows saves them, the files score %s, not %s", got, want)
	}
	refuses := func(problem, answer, want string) {
		if stdout, stderr, err := p.try(t, "score", problem, answer); err == nil || !strings.Contains(stdout+stderr, want) {
			t.Errorf("it says %q and %q, not %s", stdout, stderr, want)
		}
	}
	for _, f := range e.problemFaults {
		refuses(edited(t, problem, strings.Replace(string(read(t, problem)), f.old, f.replacement, 1)), answer, f.want)
	}
	for text, want := range e.invalid {
		refuses(problem, edited(t, answer, text), want)
	}
}

func (e example) judgeRecordedAnswers(t *testing.T, p program) {
	contest := testenv.Shared(t, "contests", e.name)
	table := csv.NewReader(bytes.NewReader(read(t, filepath.Join(contest, "answers", "scores.tsv"))))
	table.Comma, table.LazyQuotes = '\t', true
	rows, err := table.ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatalf("%d rows: %v", len(rows), err)
	}
	for _, row := range rows[1:] {
		if got := p.run(t, "score", only(t, filepath.Join(contest, "problems", row[1]+".*")), filepath.Join(contest, "answers", row[0])); got != row[2] {
			t.Errorf("%s scores %s, not %s", row[0], got, row[2])
		}
	}
}

func (e example) askReferee(t *testing.T, p program) {
	contest := testenv.Shared(t, "contests", e.name)
	if _, err := exec.LookPath("python3"); err != nil {
		testenv.Missing(t, "python3")
	}
	problem := filepath.Join(contest, "problems", e.sample)
	answer := p.solve(t, problem)
	want, err := exec.CommandContext(t.Context(), "python3", filepath.Join(contest, "referee.py"), problem, answer).CombinedOutput()
	if got := fmt.Sprintln(p.run(t, "score", problem, answer)); err != nil || got != string(want) {
		t.Errorf("the judge gives %q, and the referee %q: %v", got, want, err)
	}
}

func TestConcertHasTheTemplatesHeader(t *testing.T) {
	if !bytes.Equal(read(t, "../../examples/concert/evofarm.h"), read(t, filepath.Join(wasmtest.Templates(), "c", "evofarm.h"))) {
		t.Error("copy evofarm.h from the C template to examples/concert")
	}
}
