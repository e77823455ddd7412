package bench

import (
	"context"
	"encoding/json"
	"errors"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/farm"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func TestLead(t *testing.T) {
	const up, down = games.Maximise, games.Minimise
	for _, test := range []struct {
		direction games.Direction
		a, b      json.Number
		want      float64
	}{
		{up, "200", "150", 25}, {down, "1.50", "2.00", 25}, {up, "-150", "-200", 25}, {down, "-200", "-150", 25},
		{up, "0", "0", 0}, {up, "1", "0", 100}, {down, "0", "9", 100}, {up, "5", "-5", 100}, {up, "-5", "", 100}, {down, "", "", 0},
		{up, "4611686018427387904", "4611686018427387903", 100.0 / (1 << 62)},
	} {
		a := scoreOf(test.a)
		b := scoreOf(test.b)
		if got, back := lead(test.direction, a, b), lead(test.direction, b, a); got != test.want || back != -test.want {
			t.Errorf("%+v: got %v, and %v the other way", test, got, back)
		}
	}
}

// twoSided compares two equal configs, and calls judged with the side of each claim.
func twoSided(t *testing.T, judged func(side string)) Comparison {
	c := Comparison{Problems: []api.Upload{pair, pair}, Budget: farm.Budget{Steps: 100, Threads: 1, Seed: 5}, Runs: 2}
	for i, side := range []string{"A", "B"} {
		c.Sides[i] = optionsFor(t, toygame.Tour{BeforeJudge: func(context.Context, string, []byte) error {
			judged(side)
			return nil
		}})
	}
	return c
}

func TestSidesShareSeedsAndTakeTurnsToGoFirst(t *testing.T) {
	order := make(chan string, 100)
	all, err := twoSided(t, func(side string) { order <- side }).Run(t.Context())
	check(t, err)
	got := ""
	for len(order) > 0 {
		got += <-order
	}
	if got != "ABBABAAB" {
		t.Errorf("the order is %s", got)
	}
	seeds := map[uint64]bool{}
	for _, series := range all {
		for _, p := range series {
			a, b := p.Sides[0].Origin.Seed, p.Sides[1].Origin.Seed
			if a != b || seeds[a] || p.Sides[0].Steps != 100 {
				t.Errorf("a pair's seed is not its own, or its farm is not fresh: %+v", p)
			}
			seeds[a] = true
		}
	}
	if e := EstimateOf(all...); e.Ties != 4 || e.Verdict() != Unclear {
		t.Errorf("got %+v", e)
	}
}

func TestAnInterruptDropsOnlyThePairInHand(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	claims := make(chan string, 100)
	all, err := twoSided(t, func(side string) {
		if claims <- side; len(claims) == 4 {
			interrupt()
		}
	}).Run(ctx)
	if !errors.Is(err, context.Canceled) || len(all[0]) != 1 || len(all[1]) != 0 || EstimateOf(all...).Pairs() != 1 {
		t.Errorf("got %+v, %v", all, err)
	}
}
