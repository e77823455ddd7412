package farm

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func TestEachStrategyFindsTheOptimum(t *testing.T) {
	t.Parallel()
	for _, strategy := range []string{"walk", "evolve"} {
		f := openFarm(t, optionsFor(t, toygame.Tour{}, "strategy="+strategy))
		solve(t, f, 100_001, town)
		expectOptimum(t, f, town)
		if after := status(t, f); after.Steps != 100_001 || after.Workers != 0 || after.Problems[0].Origin.Strategy != strategy {
			t.Errorf("%s: the status is %+v", strategy, after)
		}
	}
}

func TestATimeBudgetEndsTheRunAndSparesOtherProblems(t *testing.T) {
	t.Parallel()
	f := openFarm(t, optionsFor(t, toygame.Tour{}))
	problems := add(t, f, town, toygame.Cities("village", 5, 1))
	// On a busy machine a short run may end before its first job.
	for status(t, f).Steps == 0 {
		check(t, f.Solve(t.Context(), problems[:1], Budget{Time: 100 * time.Millisecond, Threads: 2}))
	}
	if village := status(t, f).Problems[1]; village.Steps != 0 || village.Score != nil {
		t.Errorf("a problem that was not named has %+v", village)
	}
}

func TestAnOverclaimingSearchGetsTheJudgesScore(t *testing.T) {
	t.Parallel()
	f := openFarm(t, optionsFor(t, toygame.Tour{Overclaim: 1000}))
	solve(t, f, 100_000, town)
	expectOptimum(t, f, town)
}

func TestAClaimUnjudgedAtAnInterruptIsJudgedAtTheNextStart(t *testing.T) {
	t.Parallel()
	ctx, interrupt := context.WithCancel(t.Context())
	interrupted := make(chan time.Time, 1)
	options := optionsFor(t, toygame.Tour{BeforeJudge: func(context.Context, string, []byte) error {
		if ctx.Err() == nil {
			interrupted <- time.Now()
			interrupt()
		}
		<-t.Context().Done()
		return nil
	}}, "job.steps=100000")
	f := openFarm(t, options)
	check(t, f.Solve(ctx, add(t, f, town), Budget{Steps: 1 << 40, Threads: 1}))
	if score := status(t, f).Problems[0].Score; score != nil {
		t.Errorf("a claim shows as %s before it is judged", score)
	}
	check(t, f.Close())
	if took := time.Since(<-interrupted); took > 2*time.Second {
		t.Errorf("stopping took %v", took)
	}

	expectOptimum(t, openFarm(t, optionsFor(t, toygame.Tour{}, sameData(options))), town)
	if left, _ := filepath.Glob(filepath.Join(options.path(outboxFolder), "*", "*.claim")); len(left) > 0 {
		t.Errorf("still pending: %q", left)
	}
}

func TestARunInStepsIsRepeatable(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	files := []games.File{toygame.Cities("a", 20, 1), toygame.Cities("b", 25, 2), toygame.Cities("c", 30, 3)}
	run := func(game toygame.Tour, seed uint64) (outcome []string) {
		f := openFarm(t, optionsFor(t, game, "job.steps=2000", "population.size=16"))
		check(t, f.Solve(t.Context(), add(t, f, files...), Budget{Steps: 40_000, Threads: 1, Seed: seed}))
		for _, problem := range status(t, f).Problems {
			outcome = append(outcome, fmt.Sprint(string(best(t, f, problem.Name).Data), problem.Steps, problem.Copies, problem.Origin.Seed))
		}
		return outcome
	}
	want := run(toygame.Tour{}, 1)
	if other := run(toygame.Tour{}, 2); slices.Equal(other, want) {
		t.Error("the seed makes no difference")
	}

	// A judge that dawdles among busy goroutines changes who is first at every turn.
	for range runtime.GOMAXPROCS(0) {
		background(t, func(ctx context.Context) error {
			for ctx.Err() == nil {
				runtime.Gosched()
			}
			return nil
		})
	}
	dawdling := toygame.Tour{BeforeJudge: func(context.Context, string, []byte) error {
		for range 5000 {
			runtime.Gosched()
		}
		return nil
	}}
	slices.Reverse(files)
	if got := run(dawdling, 1); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestARestartResumes(t *testing.T) {
	t.Parallel()
	city := toygame.Cities("city", 25, 1)
	options := optionsFor(t, toygame.Tour{}, "population.size=20")
	f := openFarm(t, options)
	solve(t, f, 20_000, city)
	before := status(t, f).Problems[0]
	check(t, f.Close())

	f = openFarm(t, options)
	after := status(t, f).Problems[0]
	if after.Improved.Equal(before.Improved) {
		after.Improved = before.Improved
	}
	if before.Members != 20 || !reflect.DeepEqual(after, before) {
		t.Errorf("%+v resumes as %+v", before, after)
	}
	solve(t, f, 1000, city)
	after = best(t, f, "city").Problem
	old, _ := before.Score.Int64()
	if score, _ := after.Score.Int64(); score > old || after.Steps != 21_000 || after.Members != 20 {
		t.Errorf("%+v goes on to %+v", before, after)
	}
}

func TestAFaultyGameCostsOnlyItsOwnProblem(t *testing.T) {
	t.Parallel()
	cursed := toygame.Cities("cursed", 5, 1)
	curse := func(file string) {
		if file == cursed.Name {
			panic("a curse")
		}
	}
	for name, game := range map[string]toygame.Tour{
		"simulator": {BeforeMove: curse},
		"judge": {BeforeJudge: func(_ context.Context, file string, _ []byte) error {
			curse(file)
			return nil
		}},
	} {
		f := openFarm(t, optionsFor(t, game))
		solve(t, f, 120_000, cursed, town)
		expectOptimum(t, f, town)
		if _, err := f.Submission(t.Context(), "cursed"); !errors.Is(err, api.ErrUnsolved) {
			t.Errorf("%s: got %v", name, err)
		}
		if steps := status(t, f).Problems[1].Steps; steps < 100_000 {
			t.Errorf("%s: the sound problem got only %d steps", name, steps)
		}
	}
}

func TestAReplicationWeightChangesTheCopies(t *testing.T) {
	t.Parallel()
	copies := func(weight string) int64 {
		f := openFarm(t, optionsFor(t, toygame.Tour{}, "games.tour.replicate.nearest="+weight))
		solve(t, f, 10_000, town)
		return status(t, f).Problems[0].Copies["nearest"]
	}
	if none, few, many := copies("0"), copies("1"), copies("7"); none != 0 || few == 0 || many < 4*few || many%7 != 0 {
		t.Errorf("the weights 0, 1 and 7 make %d, %d and %d copies", none, few, many)
	}
}

func TestEveryPartOfAFileIsSolved(t *testing.T) {
	t.Parallel()
	game := toygame.Regions{}
	regions := []string{"east", "north", "west"}
	atlas := toygame.Atlas("isle", 5, regions...)
	var total int64
	for _, region := range regions {
		score, _ := toygame.Optimum(t, game, games.Source{File: atlas, Part: region, Options: games.Options{"tolls": {"0-1", "0-2", "0-3", "0-4"}}})
		total += score
	}
	f := openFarm(t, optionsFor(t, game, "games.regions.options.tolls=0-1,0-2,0-3,0-4"))
	solve(t, f, 30_000, atlas)
	got := best(t, f, "isle")
	if want := game.Info().FormatScore(total); got.Problem.Score.String() != want || got.Problem.Solved != 3 || got.FileName != "isle.tours" {
		t.Errorf("got %+v, want the score %s", got, want)
	}
}
