package search

import (
	"math"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/population"
)

func TestAPolicyLearnsFromFinishedGames(t *testing.T) {
	// By chance, a game has a quarter of the digits right.
	task := vaultTask("nrpa", vault{length: 40, graded: true}, 0, 0)
	task.Steps = 600_000
	if _, best := runTask(t, task); best.Score < 38 {
		t.Errorf("the best game has %d of 40 digits right", best.Score)
	}
}

func TestAPolicyLearnsFasterWithNames(t *testing.T) {
	v := vault{length: 200, graded: true}
	task := vaultTask("nrpa", v, 0, 0)
	task.Steps = 100_000
	_, plain := runTask(t, task)
	task.Problem = &namedVault{v}
	if _, named := runTask(t, task); named.Score < 195 || plain.Score > 150 {
		t.Errorf("of 200 digits, %d are right with names and %d without", named.Score, plain.Score)
	}
}

func TestThePolicyOutlastsRoundsAndRestartsAndIsShared(t *testing.T) {
	const slots, steps = 4, 1_000_000
	task := vaultTask("nrpa", vault{length: 60, graded: true}, 0, 0)
	solve := func(between func(*testFarm)) int64 {
		f := newTestFarm(t, task, slots, steps)
		return f.run(func(Task) { between(f) }).Score
	}
	kept := solve(func(*testFarm) {})
	restarted := solve(func(f *testFarm) { f.restart(f.planner.State()) })
	forgotten := solve(func(f *testFarm) { f.planner.(*policyPlanner).Lessons = nil })
	if restarted != kept || kept < forgotten+5 {
		t.Errorf("the score is %d; with restarts it is %d, and with no lessons %d", kept, restarted, forgotten)
	}
}

func TestAPlanHasFewLessonsHoweverLongTheRun(t *testing.T) {
	f := newTestFarm(t, vaultTask("nrpa", vault{length: 150, graded: true}, 0, 0), 8, 1_000_000)
	most := 0
	f.run(func(task Task) {
		plan, err := codec.Decode[nrpaPlan](nrpaFormat, task.Plan)
		if err != nil {
			t.Fatal(err)
		}
		most = max(most, len(plan.Lessons))
	})
	if most < 2 || most > maxLessons {
		t.Errorf("a plan has up to %d lessons", most)
	}
}

func TestAPlayoutGoesOnBeyondTheEndOfALesson(t *testing.T) {
	r := newRunner(vaultTask("nrpa", vault{length: 10, graded: true}, 0, 0))
	n := nestedSearch{player: newPlayer(r, r.start())}
	n.learn([]lesson{{Trace: population.Pack([]games.Move{1, 2}), Rate: totalRate}})
	for range 20 {
		if n.play(); len(n.latest.turns) != 10 {
			t.Fatalf("a game has %d of its 10 moves", len(n.latest.turns))
		}
	}
}

func TestAGuideMovesAFinishedGamesScoreOnlySoFar(t *testing.T) {
	for guide, want := range map[float64]float64{90: 90, 0: 75, 1e9: 125, math.Inf(-1): 75} {
		if got := nearMiss(100, guide); got != want {
			t.Errorf("with the guide %g, a score of 100 counts as %g", guide, got)
		}
	}
}
