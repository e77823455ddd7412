package cli

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

func expectOnlyFiles(t *testing.T, want string) {
	t.Helper()
	entries, _ := os.ReadDir(".")
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if got := strings.Join(names, " "); got != want {
		t.Errorf("the folder has %s, want %s", got, want)
	}
}

func TestBenchMarksEachProblemAgainstItsRecord(t *testing.T) {
	inFolder(t, map[string]string{"p10.cities": pair, "p2.cities": pair, "world.atlas": atlas, "k.csv": "p2,7\nworld.atlas,2.54\n", "c.yaml": "out: real"})
	const bench = "bench p10.cities p2.cities world.atlas --steps 500 --strategy evolve --known k.csv --config c.yaml"
	stdout, _ := expect(t, 0, bench)
	contains(t, stdout, "FOUND BY OUTCOME p2 14 7 0.500", "evolve home p10 14 - -", "world 2.54 2.54 1.000",
		"3 of 3 problems solved; 1 of 2 known scores matched or beaten; mean ratio 0.7500")
	expectOnlyFiles(t, "c.yaml k.csv p10.cities p2.cities world.atlas")

	stdout, stderr := expect(t, 0, bench+" --json --out routes")
	contains(t, stdout, `{ "problems": [ { "name": "p2"`, `"known": 7, "ratio": 0.5, "matched": false, "steps": 500`, `"mean_ratio": 0.75`)
	contains(t, stderr, "p2 14 7 0.500")
	if score, _ := expect(t, 0, "score world.atlas routes/world.tours"); score != "2.54\n" {
		t.Errorf("the saved answer scores %q", score)
	}
}

func TestBenchTakesABudgetOfCPU(t *testing.T) {
	inFolder(t, map[string]string{"pair.cities": pair, "c.yaml": "steps: 1\ntime: 1ms"})
	stdout, stderr := expect(t, 0, "bench pair.cities --cpu 100ms --config c.yaml --threads 1 --json")
	contains(t, stderr, "each for 100ms of CPU on 1 thread")
	var result benchReport
	if err := json.Unmarshal([]byte(stdout), &result); err != nil || result.Problems[0].CPUSeconds < 0.1 {
		t.Errorf("got %s, %v", stdout, err)
	}
	_, stderr = expect(t, 0, "bench pair.cities --cpu 1h --time 10ms")
	contains(t, stderr, "1h0m0s of CPU (at most 10ms by the clock)")
	for args, want := range map[string]string{
		"--cpu 1s --steps 5":     "either --cpu or --steps",
		"--cpu 1s --set steps=5": "either --cpu or --steps",
		"--cpu 0":                "--cpu: 0 is too short",
		"--cpu 5":                "--cpu: 5 has no unit",
	} {
		_, stderr := expect(t, 2, "bench pair.cities "+args)
		contains(t, stderr, want)
	}
}

func TestBenchSaysWhatIsWrongWithTheKnownScores(t *testing.T) {
	inFolder(t, map[string]string{"pair.cities": pair, "broken.tsv": "pair\t1x\n", "other.tsv": "other\t1\n"})
	_, stderr := expect(t, 2, "bench pair.cities --known broken.tsv")
	contains(t, stderr, "broken.tsv:1:")
	_, stderr = expect(t, 2, "bench pair.cities --set target=known")
	contains(t, stderr, "name one with --known")
	stdout, stderr := expect(t, 0, "bench pair.cities --known other.tsv --set paused=true")
	contains(t, stderr, "other.tsv has no score for any of these problems")
	contains(t, stdout, "pair - 0 - (paused) 0 of 1 problem solved")
}

func TestBenchRowNamesTheAncestorAndANearMiss(t *testing.T) {
	row := benchTable{hasKnown: true}.row(benchedProblem{Name: "a", Ratio: new(0.9999), SecondsToBest: new(1.26), Strategy: "anneal", Ancestor: "beam"})
	contains(t, row, "0.999 0 1.3s anneal, from beam")
}

func TestBenchColumnsStayInLine(t *testing.T) {
	table := newBenchTable(nil, nil, nil, []string{"beam", "archive"})
	row := table.row(benchedProblem{Name: "a", Score: new(json.Number("1073741823")), Strategy: "archive", Ancestor: "archive", Outcome: "out of moves"})
	if header := table.header(); strings.Index(row, "out of") != strings.Index(header, "OUTCOME") || strings.Index(row, "archive") != strings.Index(header, "FOUND BY") {
		t.Errorf("out of line:\n%s\n%s", header, row)
	}
}
