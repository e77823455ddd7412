package bests

import (
	"math"
	"math/big"

	"github.com/evofarm/evofarm/coordinator/internal/registry"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// PointsGained is what a better score is worth: the game's points if it is games.Ranked, and else the
// gain relative to the score. before is nil for a first answer.
func (f *File) PointsGained(state *registry.State, before *int64, after int64) (points float64, err error) {
	defer problemfile.Contain(&err)
	ranked, isRanked := f.Game.(games.Ranked)
	switch {
	case !isRanked && before == nil:
		return 1, nil
	case !isRanked:
		// The difference of two floats would lose a small gain on a large score.
		return float64(api.Distance(*before, after)) / max(math.Abs(float64(*before)), math.Abs(float64(after))), nil
	}
	var reference *int64
	text, _ := state.Known.Of(state.Games, f.Key.Game, f.Loaded.File.Name)
	if score, listed := api.Scaled(f.Loaded.Info, text.String()); listed {
		if whole := new(big.Int).Quo(score.Num(), score.Denom()); whole.IsInt64() {
			reference = new(whole.Int64())
		}
	}
	points = ranked.Points(after, reference)
	if before != nil {
		points -= ranked.Points(*before, reference)
	}
	return points, nil
}
