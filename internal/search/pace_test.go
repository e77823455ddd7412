package search

import (
	"os"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/honeycomb"
	"github.com/evofarm/evofarm/internal/testenv"
)

func pacedTask(t *testing.T, steps int64) Task {
	data, err := os.ReadFile("../../examples/honeycomb/apiary.json")
	if err != nil {
		t.Fatal(err)
	}
	task := lifterTask(t, busyMine, "beam", steps)
	task.Game = honeycomb.New().Info()
	task.Tuning.Weights = task.Game.DefaultWeights()
	if task.Problem, err = honeycomb.New().Load(t.Context(), games.Source{File: games.File{Data: data}, Part: "7"}); err != nil {
		t.Fatal(err)
	}
	return task
}

func outcomeOf(t *testing.T, task Task, find Find) string {
	t.Helper()
	verdict, err := task.Problem.Judge(t.Context(), find.Answer)
	if err != nil || verdict.Score != find.Score {
		t.Fatalf("%d is claimed, and the judge gives %+v, %v", find.Score, verdict, err)
	}
	return verdict.Outcome
}

func TestAPacedBeamFinishesOneCheapGameOverSeveralJobs(t *testing.T) {
	task := pacedTask(t, 250)
	for job := 1; ; job++ {
		outcome, best := runTask(t, task)
		if !strings.HasPrefix(outcomeOf(t, task, best), "stopped") {
			// It has 60 units, and 12 choices for each.
			if job != 3 {
				t.Errorf("it took %d jobs", job)
			}
			return
		}
		task.Parents = asParents(outcome.Survivors[len(outcome.Survivors)-1:])
	}
}

func TestAPacedBeamTurnsItsBudgetIntoWidth(t *testing.T) {
	testenv.Slow(t)
	var scores []int64
	for _, steps := range []int64{750, 30_000} {
		task := pacedTask(t, steps)
		_, best := runTask(t, task)
		scores = append(scores, best.Score)
		if outcomeOf(t, task, best) != "finished" {
			t.Errorf("%d steps leave the game %s", steps, outcomeOf(t, task, best))
		}
	}
	if scores[1] <= scores[0] {
		t.Errorf("the scores are %v", scores)
	}
}

type countdown struct{ left int }

func (c *countdown) MovesLeft(games.State) int { return c.left }

func TestThePacerEndsJustInTimeAsCostsChange(t *testing.T) {
	game := &countdown{left: 200}
	p := &pacer{game: game, maxWidth: 1 << 20, length: game.left, end: 0.9}
	now, width := 0.0, 1
	for ; game.left > 0; game.left-- {
		now += float64(width) * 1e-5 * (1 + float64(game.left%50)/50)
		width = p.nextWidth(make([]position, width), now)
	}
	if now < 0.85 || now > 0.9 {
		t.Errorf("it ends at %.3f of the budget", now)
	}
}
