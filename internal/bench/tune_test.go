package bench

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/lifter"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func tuningFor(t *testing.T, game games.Game, file games.File, settings ...string) *Tuning {
	t.Helper()
	loaded, err := problemfile.Load(t.Context(), game, file, nil)
	check(t, err)
	tuning, err := NewTuning(optionsFor(t, game, settings...).Config, []*problemfile.Loaded{loaded})
	check(t, err)
	return tuning
}

// field is a mine with lambdas far apart, and nothing else that is an event.
func field() games.File {
	rows := slices.Repeat([]string{strings.Repeat(".", 40), strings.Repeat(`....\`, 8)}, 10)
	return games.File{Name: "field.map", Data: []byte("R\n" + strings.Join(rows, "\n") + "\nL\n")}
}

func TestOnlyTheWeightsThatSteerAStrategyAreTuned(t *testing.T) {
	for strategy, want := range map[string]string{"walk": "moves", "evolve": "replicate moves", "beam": "replicate moves guide", "nrpa": "replicate moves guide", "auto": "replicate moves guide"} {
		var groups []string
		for _, k := range tuningFor(t, lifter.New(), field(), "strategy="+strategy, "games.lifter.moves.wait=0").tunedGames[0].tunedWeights {
			groups = append(groups, strings.Split(k.Key, ".")[2])
			low := k.at(k.parameter.Min).Value
			high := k.at(k.parameter.Max).Value
			if k.Key == "games.lifter.moves.wait" || low < 0 || low > k.Value || high <= k.Value || high > k.Max {
				t.Errorf("%s begins at %v, and goes from %v to %v", k.Key, k.Value, low, high)
			}
		}
		if got := strings.Join(slices.Compact(groups), " "); got != want {
			t.Errorf("%s tunes %q, want %q", strategy, got, want)
		}
	}
}

func TestTuningMendsABadWeightAndLeavesThoseOfEventsNeverMet(t *testing.T) {
	testenv.Slow(t)
	tuning := tuningFor(t, lifter.New(), field(), "games.lifter.moves.reverse=300")
	random := rand.New(rand.NewPCG(1, 0))
	for range 50 {
		check(t, tuning.tryBatch(t.Context(), time.Millisecond, random))
	}
	config, changes, progress, err := tuning.Best()
	check(t, err)
	if progress.Trials != 300 || progress.Informative == 0 {
		t.Errorf("the counts are %+v", progress)
	}
	tuned := config.Tuning("lifter", "field")
	// Only the ratios of move weights matter. These are reverse, repeat and step.
	if moves := tuned.Weights.Moves; moves[0]/(moves[3]+moves[4]) > 300.0/45/2 {
		t.Errorf("stepping back is still too likely after %+v", changes)
	}
	if got, want := tuned.Replicate[1:5], []float64{1, 2, 5, 3}; !slices.Equal(got, want) {
		t.Errorf("events that never happen have the weights %v, want %v", got, want)
	}
}

func TestTuningEndsWithItsContextOrTheGamesFault(t *testing.T) {
	city := toygame.Cities("city", 20, 1)
	ctx, stop := context.WithCancel(t.Context())
	check(t, tuningFor(t, toygame.Tour{BeforeMove: func(string) { stop() }}, city).Run(ctx, time.Hour, 2, 1))

	faulty := toygame.Tour{BeforeMove: func(string) { panic(os.ErrInvalid) }}
	if err := tuningFor(t, faulty, city).Run(t.Context(), time.Hour, 2, 1); !errors.Is(err, problemfile.ErrPanic) || !strings.Contains(err.Error(), "city.cities") {
		t.Errorf("the error is %v", err)
	}
}
