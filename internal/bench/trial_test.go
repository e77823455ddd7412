package bench

import (
	"context"
	"encoding/json"
	"log/slog"
	"os"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/known"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/testenv/toygame/toyconfig"
)

// pair has one tour, which is 14 long.
var pair = api.Upload{File: games.File{Name: "pair.cities", Data: []byte("cities\n0 0\n3 4\n")}}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func optionsFor(t *testing.T, game games.Game, settings ...string) farm.Options {
	all := problemfile.Catalogue{game}
	return farm.Options{Games: all, Config: toyconfig.Load(t, all, settings...), Log: slog.New(slog.DiscardHandler)}
}

func scoreOf(text json.Number) *json.Number {
	if text == "" {
		return nil
	}
	return &text
}

func TestRatio(t *testing.T) {
	const up, down = games.Maximise, games.Minimise
	for _, test := range []struct {
		direction    games.Direction
		score, known json.Number
		want         float64
		matched      bool
	}{
		{up, "50", "200", 0.25, false}, {up, "3.00", "1.5", 2, true}, {up, "-200", "-100", 0.5, false},
		{down, "200", "50", 0.25, false}, {down, "50", "100", 2, true}, {down, "-50", "-100", 0.5, false},
		{up, "0", "0", 1, true}, {up, "-5", "10", 0, false}, {up, "5", "0", 1, true}, {up, "", "0", 0, false},
		{down, "5", "0", 0, false}, {down, "0", "5", 1, true},
		{up, "9223372036854775806", "9223372036854775807", 1, false},
	} {
		if got, matched := ratio(test.direction, scoreOf(test.score), test.known); got != test.want || matched != test.matched {
			t.Errorf("%+v: got %v, %t", test, got, matched)
		}
	}
}

func TestSummaryLeavesOutAnInterruptedTrial(t *testing.T) {
	solved := Result{ProblemStatus: api.ProblemStatus{Score: scoreOf("1")}}
	got := Summarise([]Mark{
		{Result: solved, Ratio: new(1.5), Matched: true}, {Ratio: new(0.0)}, {Result: solved},
		{Result: Result{Interrupted: true}, Ratio: new(1.0), Matched: true},
	})
	if *got.MeanRatio != 0.75 || got != (Summary{Problems: 3, Solved: 2, Known: 2, Matched: 1, MeanRatio: got.MeanRatio}) {
		t.Errorf("got %+v, with the mean %v", got, *got.MeanRatio)
	}
}

func TestTheRecordReachesTheSearchOnlyAsATarget(t *testing.T) {
	for target, wantSteps := range map[string]int64{"": 1000, "known": 100} {
		options := optionsFor(t, toygame.Tour{}, "known=unread.tsv", "target="+target, "job.steps=100")
		mark, err := Trial{Options: options, Problem: pair, Budget: farm.Budget{Steps: 1000, Threads: 1}}.Bench(t.Context(), known.Scores{"pair": "21"})
		check(t, err)
		if told := mark.Known != nil; told != (target != "") || mark.Steps != wantSteps || *mark.Ratio != 1.5 || !mark.Matched {
			t.Errorf("with the target %q, got %+v", target, mark)
		}
	}
}

func TestAnInterruptedTrialKeepsItsBestAndLeavesNothing(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	t.Chdir(folder)
	ctx, interrupt := context.WithCancel(t.Context())
	game := toygame.Tour{BeforeJudge: func(context.Context, string, []byte) error {
		interrupt()
		return nil
	}}
	var kept api.Submission
	result, err := Trial{
		Options: optionsFor(t, game), Problem: pair, Budget: farm.Budget{Threads: 1},
		Keep: func(ctx context.Context, f *farm.Farm, problem api.ProblemStatus) (err error) {
			kept, err = f.Submission(ctx, problem.Name)
			return err
		},
	}.Run(ctx)
	check(t, err)
	if !result.Interrupted || *result.Score != "14" || string(kept.Data) != "1 0" {
		t.Errorf("got %+v, and kept %q", result, kept.Data)
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}
