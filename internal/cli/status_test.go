package cli

import (
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func lacks(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			t.Errorf("%q is in:\n%s", phrase, text)
		}
	}
}

func TestSolveEndsAndSaysWhyWhenEveryProblemRests(t *testing.T) {
	inFolder(t, map[string]string{
		"a.cities": pair, "b.cities": pair, "cursed.cities": pair, "known.tsv": "a\t14\n", "broken.tsv": "a\t1\nb\t1,234\n",
		"farm.yaml": "target: known\nproblems: [{match: b, paused: true}]",
	})
	game := toygame.Tour{BeforeMove: func(file string) {
		if file == "cursed.cities" {
			panic("a curse")
		}
	}}
	stdout, stderr := expect(t, 1, "solve . --time 1h --config farm.yaml --known known.tsv", game)
	contains(t, stdout, "SCORE KNOWN TO GAIN OUTCOME", "a tour 14 14 0 home", "target reached b tour - 0 paused cursed tour - 0 set aside after failures")
	contains(t, stderr, "no work is left: paused (1 problem), set aside after failures (1 problem), target reached (1 problem)", "the search failed on 1 problem")

	_, stderr = expect(t, 0, "solve b.cities --time 1h --strategy anneal")
	contains(t, stderr, "no work is left: no strategy or solver can search it (1 problem)")
	stdout, stderr = expect(t, 0, "solve a.cities b.cities --steps 100 --set target=13")
	lacks(t, stdout+stderr, "no work is left", "KNOWN", "NOTE")

	for _, command := range []string{"solve", "coordinator --nats-listen 127.0.0.1:0"} {
		_, stderr = expect(t, 2, command+" a.cities --known broken.tsv")
		contains(t, stderr, "broken.tsv:2:", "ambiguous")
		_, stderr = expect(t, 2, command+" a.cities --config farm.yaml")
		contains(t, stderr, "name one with --known")
	}
}

func TestStatusSumsTheProblemsNamed(t *testing.T) {
	inFolder(t, map[string]string{"a.cities": pair, "b.cities": pair})
	expect(t, 0, "solve . --steps 600 --strategy evolve")
	stdout, _ := expect(t, 0, "status")
	contains(t, stdout, "2 of 2 problems solved", "NEW BESTS evolve 600", "PARENTS nearest tour")
	stdout, stderr := expect(t, 2, "status tour/b nosuch b")
	contains(t, stdout, "1 of 1 problem solved", "NEW BESTS evolve 300")
	contains(t, stderr, `unknown problem "nosuch"`)
	stdout, _ = expect(t, 0, "status a --json")
	contains(t, stdout, `], "steps": 300`)
	lacks(t, stdout, `"b"`)
}

func TestWorkAndReplicationAreSummed(t *testing.T) {
	type counts = map[string]int64
	problems := standings{
		{Game: "maze", Parents: 10, Copies: counts{"coin": 5, "idle": 0}, ParentsMet: counts{"coin": 1, "door": 4},
			Strategies: map[string]api.Work{"anneal": {Steps: 10, CPUSeconds: 1, Bests: 2}, "beam": {Steps: 1000, CPUSeconds: 1}}},
		{Game: "maze", Parents: 30, Copies: counts{"coin": 2}, ParentsMet: counts{"coin": 9},
			Strategies: map[string]api.Work{"beam": {Steps: 500, CPUSeconds: 2, Bests: 1}}},
		{Game: "sums", Copies: counts{"coin": 3}},
	}
	contains(t, strings.Join(problems.strategyTable(), "\n"), "BESTS beam 1.5k 3.0s 75.0% 1 anneal 10 1.0s 25.0% 2")
	contains(t, strings.Join(problems.eventTable(), "\n"), "PARENTS coin maze 7 10 of 40 door maze 0 4 of 40 coin sums 3 0 of 0")
	if lines := (standings{{Game: "maze", Parents: 10}}).eventTable(); lines != nil {
		t.Errorf("with no events, there are the lines %q", lines)
	}
}

func TestStatusWarnsOfKnownScoresThatMatchNoProblem(t *testing.T) {
	inFolder(t, map[string]string{"pair.cities": pair, "other.json": `{"twin": 14}`, "ours.json": `{"maps/pair.cities": 14}`})
	expect(t, 0, "add pair.cities")
	_, stderr := expect(t, 0, "status --set known=other.json")
	contains(t, stderr, "other.json has no score for any")
	stdout, stderr := expect(t, 0, "status --set known=ours.json --json")
	contains(t, stdout, `"known": 14`)
	if strings.Contains(stderr, "ours.json") {
		t.Errorf("a file that matches gets a warning: %s", stderr)
	}
}
