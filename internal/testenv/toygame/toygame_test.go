package toygame_test

import (
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/gametest"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
)

func TestContract(t *testing.T) {
	gametest.Run(t, toygame.Tour{}, toygame.Cities("pair", 2, 1), toygame.Cities("most", 32, 2))
	gametest.Run(t, toygame.Circuit{}, toygame.Cities("pair", 2, 1), toygame.Cities("most", 32, 2))
	gametest.Run(t, toygame.Regions{}, toygame.Atlas("isle", 6, "north", "south"))
}

func TestOptimumGoesRoundTheSquare(t *testing.T) {
	square := games.File{Name: "square.atlas", Data: []byte("region all\n0 0\n5 5\n0 5\n5 0\n")}
	for _, test := range []struct {
		rules  int
		tolls  []string
		score  int64
		answer string
	}{
		{rules: 1, score: 20, answer: "2 1 3 0"},
		{rules: 2, score: 40, answer: "2 1 3 0"},
		{rules: 1, tolls: []string{"0-2"}, score: 20, answer: "3 1 2 0"},
	} {
		game := toygame.Regions{Tour: toygame.Tour{Rules: test.rules}}
		score, answer := toygame.Optimum(t, game, games.Source{File: square, Part: "all", Options: games.Options{"tolls": test.tolls}})
		if score != test.score || string(answer) != test.answer {
			t.Errorf("%+v: got %d by %q", test, score, answer)
		}
	}
}
