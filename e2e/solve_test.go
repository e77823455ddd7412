//go:build unix

package e2e

import (
	"maps"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/testenv"
)

func (s *sandbox) solve(args ...string) farmReport {
	s.t.Helper()
	return decode[farmReport](s.run(append([]string{"solve", "--json"}, args...)...).exits(0))
}

func TestSolveReportsTheJudgesScoresAndResumes(t *testing.T) {
	for name, problems := range map[string]func(*testing.T) (string, int){
		"examples": examples,
		"contest":  func(t *testing.T) (string, int) { return testenv.Shared(t, "games", "lifter", "maps"), 26 },
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			folder, count := problems(t)
			first := s.solve(folder, "--steps", "260000", "--threads", "2")
			if len(first.scores()) != count || first.Workers != 1 || first.Steps != first.RunSteps || first.Steps == 0 || first.Seconds <= 0 {
				t.Fatalf("want %d scores, from one worker's steps in this run; got %+v", count, first)
			}
			var total int64
			for _, score := range first.scores() {
				total += score
			}
			if first.Totals["lifter"] != total || total <= 0 {
				t.Errorf("the total is %d, and the scores add up to %d", first.Totals["lifter"], total)
			}

			second := s.solve(folder, "--time", "300ms")
			if second.Farm != first.Farm || second.Steps != first.Steps+second.RunSteps {
				t.Errorf("the second run does not go on from the first:\n%+v\n%+v", first, second)
			}
			checkNoneFell(t, first.scores(), second.scores())
			s.confirm(folder, second.scores())
		})
	}
}

func TestSolveTouchesOnlyTheProblemsNamed(t *testing.T) {
	s := newSandbox(t)
	s.write("hall.map", hall)
	s.write("other.map", richerHall)
	s.run("add", "other.map").exits(0)
	s.run("solve", "hall.map", "--steps", "20000", "--strategy", "evolve").exits(0).
		prints("PROBLEM GAME SCORE OUTCOME STEPS FOUND BY hall lifter 144 won 20.0k evolve total lifter 144 20.0k")
	if other := s.status().Problems[1]; other.Steps != 0 || other.Score != nil {
		t.Errorf("a problem that was not named was searched: %+v", other)
	}
	s.confirm(".", map[string]int64{"hall": bestScore})
}

func TestStepsRepeatARunByteForByte(t *testing.T) {
	s := newSandbox(t)
	folder, count := examples(t)
	answers := func(name, seed string) map[string]string {
		s.solve(folder, "--steps", "120000", "--set", "job.steps=5000", "--threads", "1", "--seed", seed, "--data", name+"-data", "--out", name)
		return s.answers(name)
	}
	first := answers("first", "7")
	if len(first) != count {
		t.Fatalf("got %d answers to %d problems", len(first), count)
	}
	for _, name := range []string{"second", "third"} {
		if again := answers(name, "7"); !maps.Equal(again, first) {
			t.Errorf("one seed gave both\n%q and\n%q", first, again)
		}
	}
	if maps.Equal(answers("other", "8"), first) {
		t.Error("another seed gave the same answers")
	}
}

func TestReplicationWeightChangesTheCopiesMade(t *testing.T) {
	s := newSandbox(t)
	s.write("hall.map", hall)
	copies := func(weight string) int64 {
		report := s.solve("hall.map", "--steps", "20000", "--strategy", "evolve", "--data", weight, "--set", "games.lifter.replicate.lambda="+weight)
		return report.Problems[0].Copies["lambda"]
	}
	if none, some := copies("0"), copies("5"); none != 0 || some == 0 {
		t.Errorf("the weight 0 made %d copies, and the weight 5 made %d", none, some)
	}
}

func TestTimeFlagBeatsStepsFromElsewhere(t *testing.T) {
	s := newSandbox(t)
	s.write("hall.map", hall)
	s.write("endless.yaml", "steps: 1000000000000000\n")
	for _, variable := range []string{"EVOFARM_STEPS=1000000000000000", "EVOFARM_CONFIG=endless.yaml"} {
		s.with(variable).run("solve", "hall.map", "--time", "50ms").exits(0).says("for 50ms")
	}
}

func TestEditedMapIsJudgedAgain(t *testing.T) {
	s := newSandbox(t)
	s.write("hall.map", hall)
	before := s.solve("hall.map", "--steps", "20000")
	route := s.read("solutions/hall.route")

	s.write("hall.map", richerHall)
	s.run("add", "hall.map").exits(0).says("judged again").prints("PROBLEM GAME SCORE CHANGE hall lifter 219 revised")
	if after := s.status(); len(after.Problems) != 1 || after.Problems[0].Revision == before.Problems[0].Revision {
		t.Errorf("want one problem with a new revision; got %+v", after)
	}
	s.run("pull", "--changed").exits(0).prints("PROBLEM SCORE ACTION FILE hall 219 updated solutions/hall.route")
	if now := s.read("solutions/hall.route"); now != route {
		t.Errorf("the route was %q, and with no search became %q", route, now)
	}
}

func TestContestPrintsARouteAndLeavesNothing(t *testing.T) {
	s := newSandbox(t)
	// The entry must not mind a taken port, or use the user's data folder.
	taken := strings.TrimPrefix(s.coordinator("--data", "busy").api, "http://")
	route := s.with("EVOFARM_LISTEN="+taken, "EVOFARM_DATA=busy").pipe(hall, "contest", "lifter", "--time", "1s").exits(0).stdout
	s.lacks(".evofarm")
	s.lacks("solutions")
	s.leftNoTemporaryFiles()
	if problems := s.status("--data", "busy").Problems; len(problems) > 0 {
		t.Errorf("the entry used the user's farm: %+v", problems)
	}
	s.write("hall.map", hall)
	s.pipe(route, "score", "hall.map", "-").exits(0).prints("144")
}
