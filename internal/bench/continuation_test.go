package bench

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/honeycomb"
	"github.com/evofarm/evofarm/games/lifter"
	"github.com/evofarm/evofarm/internal/ability"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func onward(t *testing.T, game games.Game, file games.File, settings ...string) Continuation {
	loaded, err := problemfile.Load(t.Context(), game, file, nil)
	check(t, err)
	return Continuation{Options: optionsFor(t, game, settings...), Budget: farm.Budget{Steps: 40_000, Threads: 1}, Loaded: loaded, Problem: loaded.Parts[0].Problem}
}

func TestASearchFromAPositionKeepsItsWastefulMoves(t *testing.T) {
	data, err := os.ReadFile("../../examples/lifter/cistern.map")
	check(t, err)
	for _, strategy := range []string{"anneal", "beam"} {
		// The first has taken no lambda, so that its best answer is the empty one.
		for _, start := range []string{"RLRL", "RLRLLLDRL"} {
			o := onward(t, lifter.New(), games.File{Name: "cistern.map", Data: data}, "strategy="+strategy)
			found, err := o.From(t.Context(), []byte(start))
			check(t, err)
			verdict, err := o.Problem.Judge(t.Context(), found)
			if err != nil || !strings.HasPrefix(string(found), start) || verdict.Score < 800 {
				t.Errorf("from %s, %s finds %q: %+v, %v", start, strategy, found, verdict, err)
			}
		}
	}
}

func TestASearchFromTheMiddleOfAFallIsPaced(t *testing.T) {
	testenv.Slow(t)
	data, err := os.ReadFile("../../examples/honeycomb/apiary.json")
	check(t, err)
	const start = "ia! i"
	o := onward(t, honeycomb.New(), games.File{Name: "apiary.json", Data: data})
	game, err := anchor(o.Loaded.Info, o.Problem, []byte(start), nil)
	check(t, err)
	if !ability.Of(game.(anchoredGame).problem).Paced {
		t.Error("the beam would not pace itself")
	}
	o.Budget.Steps = 3000
	found, err := o.From(t.Context(), []byte(start))
	check(t, err)
	if verdict, err := o.Problem.Judge(t.Context(), found); err != nil || !strings.HasPrefix(string(found), start) || verdict.Outcome != "finished" {
		t.Errorf("it finds %q: %+v, %v", found, verdict, err)
	}
}

func TestASearchFinishesAPartOfAGameThatMinimises(t *testing.T) {
	o := onward(t, toygame.Regions{}, games.File{Name: "isle.atlas", Data: []byte("region all\n0 0\n1 0\n2 0\n3 0\n4 0\n")})
	o.Budget.Steps = 2000
	var heard int64
	o.Judged = func(score int64) { heard = score }
	if found, err := o.From(t.Context(), []byte("3 1")); err != nil || !strings.HasPrefix(string(found), "3 1 ") || heard != 12 {
		t.Errorf("found %q with %d, and the error %v", found, heard, err)
	}
	if _, err := o.From(t.Context(), []byte("3 3")); !errors.Is(err, games.ErrInvalid) {
		t.Errorf("from a broken answer: %v", err)
	}
	ctx, stop := context.WithCancel(t.Context())
	stop()
	if _, err := o.From(ctx, nil); !errors.Is(err, api.ErrUnsolved) {
		t.Errorf("stopped at once: %v", err)
	}
}

func TestASearchThatTheSettingsForbidSaysSo(t *testing.T) {
	_, err := onward(t, toygame.Tour{}, pair.File, "paused=true").From(t.Context(), nil)
	if err == nil || !strings.Contains(err.Error(), "paused") {
		t.Errorf("got %v", err)
	}
}
