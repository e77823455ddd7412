package games_test

import (
	"slices"
	"testing"

	"github.com/evofarm/evofarm/games"
)

func TestDefaultWeightsKeepTheirOrder(t *testing.T) {
	got := games.Info{
		Moves: []games.Weight{{Name: "up", Default: 3}, {Name: "down", Default: 0.5}},
		Guide: []games.Weight{{Name: "near", Default: 7}},
	}.DefaultWeights()
	if !slices.Equal(got.Moves, []float64{3, 0.5}) || !slices.Equal(got.Guide, []float64{7}) {
		t.Errorf("got %+v", got)
	}
}
