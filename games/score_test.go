package games_test

import (
	"errors"
	"math"
	"testing"

	"github.com/evofarm/evofarm/games"
)

func TestFormatScore(t *testing.T) {
	for _, test := range []struct {
		score    int64
		decimals int
		want     string
	}{
		{0, 0, "0"},
		{-12, 0, "-12"},
		{1234, 2, "12.34"},
		{100, 2, "1.00"},
		{34, 2, "0.34"},
		{0, 2, "0.00"},
		{-5, 3, "-0.005"},
		{math.MinInt64, 18, "-9.223372036854775808"},
	} {
		if got := (games.Info{Decimals: test.decimals}).FormatScore(test.score); got != test.want {
			t.Errorf("%d with %d decimals reads %q, want %q", test.score, test.decimals, got, test.want)
		}
	}
}

func TestBetterIsStrict(t *testing.T) {
	for _, test := range []struct {
		a, b               int64
		maximise, minimise bool
	}{
		{2, 1, true, false},
		{1, 1, false, false},
		{math.MinInt64, math.MaxInt64, false, true},
	} {
		if got := games.Maximise.Better(test.a, test.b); got != test.maximise {
			t.Errorf("Maximise.Better(%d, %d) = %v", test.a, test.b, got)
		}
		if got := games.Minimise.Better(test.a, test.b); got != test.minimise {
			t.Errorf("Minimise.Better(%d, %d) = %v", test.a, test.b, got)
		}
	}
}

func TestInvalidKeepsItsReason(t *testing.T) {
	err := games.Invalid("move %d is off the board", 3)
	if !errors.Is(err, games.ErrInvalid) || err.Error() != "invalid answer: move 3 is off the board" {
		t.Errorf("got %v", err)
	}
}
