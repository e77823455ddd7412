package farm

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

var panel = toygame.Panel("panel", 12, 1)

// defaultScore is what the defaults of any Dials problem score.
const defaultScore = 500

func tuningFarm(t *testing.T, game toygame.Dials) *Farm {
	t.Helper()
	return openFarm(t, optionsFor(t, game, "strategy=auto"))
}

func panelScore(t *testing.T, f *Farm) int64 {
	t.Helper()
	score, err := best(t, f, "panel").Problem.Score.Int64()
	check(t, err)
	return score
}

func TestTuneBeatsTheDefaultsWithFewVerdictsAndMeetsPastChampions(t *testing.T) {
	t.Parallel()
	for _, threads := range []int{1, 50} {
		var verdicts, trials, againstChampions atomic.Int64
		f := tuningFarm(t, toygame.Dials{
			BeforeJudge: func(context.Context) error { verdicts.Add(1); return nil },
			BeforeTrial: func(_ context.Context, trial games.Trial) error {
				trials.Add(1)
				if trial.Champion != nil {
					againstChampions.Add(1)
				}
				return nil
			},
		})
		const steps = 8000
		check(t, f.Solve(t.Context(), add(t, f, panel), Budget{Steps: steps, Threads: threads, Seed: 1}))
		if share := float64(againstChampions.Load()) / steps; trials.Load() != steps || verdicts.Load() > 8 || share < 0.1 || share > 0.3 {
			t.Errorf("%d threads: %d trials, %.2f of them against champions, and %d verdicts", threads, trials.Load(), share, verdicts.Load())
		}
		if score := panelScore(t, f); score < 750 {
			t.Errorf("%d threads: the tuned dials score %d", threads, score)
		}
	}
}

func TestTuneIsRepeatableAndResumesItsPopulation(t *testing.T) {
	t.Parallel()
	run := func() (answers []string) {
		options := optionsFor(t, toygame.Dials{}, "strategy=auto")
		for range 2 {
			f := openFarm(t, options)
			solve(t, f, 1500, panel, toygame.Panel("other", 6, 2))
			answers = append(answers, string(best(t, f, "panel").Data), string(best(t, f, "other").Data))
			check(t, f.Close())
		}
		return answers
	}
	if first, second := run(), run(); !slices.Equal(first, second) || first[0] == first[2] {
		t.Errorf("one seed gave both %q and %q", first, second)
	}
}

func TestRunsTooShortForAGenerationAddUp(t *testing.T) {
	t.Parallel()
	options := optionsFor(t, toygame.Dials{}, "strategy=auto")
	var score int64
	for run := 0; run < 20 && score <= defaultScore; run++ {
		f := openFarm(t, options)
		check(t, f.Solve(t.Context(), add(t, f, panel), Budget{Steps: 16, Threads: 1, Seed: uint64(run)}))
		score = panelScore(t, f)
		if score < defaultScore {
			t.Fatalf("the score is %d, which is below the defaults'", score)
		}
		check(t, f.Close())
	}
	if score == defaultScore {
		t.Error("no run built on those before it")
	}
}

func TestTuneStartsAgainFromAnImportedBest(t *testing.T) {
	t.Parallel()
	teacher := tuningFarm(t, toygame.Dials{})
	solve(t, teacher, 6000, panel)
	lesson := best(t, teacher, "panel").Data

	var mu sync.Mutex
	var tried [][]float64
	f := tuningFarm(t, toygame.Dials{BeforeTrial: func(_ context.Context, trial games.Trial) error {
		mu.Lock()
		defer mu.Unlock()
		tried = append(tried, trial.Values)
		return nil
	}})
	solve(t, f, 64, panel)
	_, err := f.Import(t.Context(), "panel", lesson)
	check(t, err)
	solve(t, f, 2, panel)

	problem, err := toygame.Dials{}.Load(t.Context(), games.Source{File: panel})
	check(t, err)
	imported, err := problem.(games.Tunable).Values(lesson)
	check(t, err)
	// Twins lie on either side of the mean.
	if mean := (tried[64][0] + tried[65][0]) / 2; mean < imported[0]-1e-9 || mean > imported[0]+1e-9 {
		t.Errorf("the first dial is tried around %v, want %v", mean, imported[0])
	}
}

func TestAJudgeSlowerThanTheRunStillGivesAnAnswer(t *testing.T) {
	t.Parallel()
	const length = 200 * time.Millisecond
	var first sync.Once
	f := tuningFarm(t, toygame.Dials{BeforeJudge: func(ctx context.Context) error {
		first.Do(func() {
			select {
			case <-ctx.Done():
				t.Error("the first verdict was cut off, only to be begun again")
			case <-time.After(2 * length):
			}
		})
		return ctx.Err()
	}})
	check(t, f.Solve(t.Context(), add(t, f, panel), Budget{Time: length, Threads: 1}))
	if score := panelScore(t, f); score < defaultScore {
		t.Errorf("the score is %d, which is below the defaults'", score)
	}
}

func TestATimedRunSearchesToItsEndAndJudgesBeforeThat(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const length, judgeTime = 4 * time.Second, time.Second
	var verdicts, trialsInLastVerdict atomic.Int64
	f := tuningFarm(t, toygame.Dials{
		BeforeJudge: func(ctx context.Context) error {
			verdicts.Add(1)
			time.Sleep(judgeTime)
			return ctx.Err()
		},
		BeforeTrial: func(context.Context, games.Trial) error {
			if verdicts.Load() > 1 {
				trialsInLastVerdict.Add(1)
			}
			return nil
		},
	})
	problems := add(t, f, panel)
	began := time.Now()
	check(t, f.Solve(t.Context(), problems, Budget{Time: length, Threads: 1}))
	took := time.Since(began)
	// One verdict is for the defaults. A third would come after the deadline.
	if took < length || verdicts.Load() != 2 || trialsInLastVerdict.Load() == 0 || panelScore(t, f) <= defaultScore {
		t.Errorf("after %v, %d verdicts and %d trials beside the last, the score is %d", took, verdicts.Load(), trialsInLastVerdict.Load(), panelScore(t, f))
	}
}

func TestAnInterruptEndsATrialThatOutlastsItsJob(t *testing.T) {
	t.Parallel()
	ctx, interrupt := context.WithCancel(t.Context())
	ended := make(chan error, 1)
	f := tuningFarm(t, toygame.Dials{BeforeTrial: func(trial context.Context, _ games.Trial) error {
		if _, timed := trial.Deadline(); timed {
			t.Error("the job's time can cut a trial short")
		}
		interrupt()
		<-trial.Done()
		ended <- trial.Err()
		return trial.Err()
	}})
	check(t, f.Solve(ctx, add(t, f, panel), Budget{Threads: 1}))
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("the trial ended with %v", err)
	}
}

func TestABrokenTrialOrJudgeIsReported(t *testing.T) {
	t.Parallel()
	broken := errors.New("out of order")
	f := tuningFarm(t, toygame.Dials{BeforeTrial: func(context.Context, games.Trial) error { return broken }})
	solve(t, f, 1000, panel)
	if failures := status(t, f).Problems[0].Failures; len(failures) != 1 || !strings.Contains(failures[0].Error, broken.Error()) || panelScore(t, f) != defaultScore {
		t.Errorf("the failures are %+v", failures)
	}

	f = tuningFarm(t, toygame.Dials{BeforeJudge: func(context.Context) error { return broken }})
	if err := f.Solve(t.Context(), add(t, f, panel), Budget{Steps: 100, Threads: 1}); !errors.Is(err, broken) {
		t.Errorf("with a broken judge, the error is %v", err)
	}
}
