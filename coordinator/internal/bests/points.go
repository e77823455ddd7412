package bests

import (
	"math"
	"math/big"

	"github.com/evofarm/evofarm/coordinator/internal/registry"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// Points are what the contest adds up: those of a games.Ranked, or the raw scores if the manifest says
// so. Otherwise they are relative: a gain is worth its size as a part of the score. None here is weighted.

// PointsGained is what a better score of the file is worth. before is nil for a first answer.
func (f *File) PointsGained(state *registry.State, before *int64, after int64) (points float64, err error) {
	defer problemfile.Contain(&err)
	ranked, isRanked := f.Game.(games.Ranked)
	pushed := state.PushedRules(f.Key.Game)
	switch {
	case isRanked:
		reference := f.knownScore(state)
		points = ranked.Points(after, reference)
		if before != nil {
			points -= ranked.Points(*before, reference)
		}
	case pushed != nil && pushed.Manifest.RawPoints:
		if before == nil {
			before = new(int64(0))
		}
		points = float64(api.Distance(*before, after)) / math.Pow10(f.Loaded.Info.Decimals)
	case before == nil:
		points = 1
	default:
		// The difference of two floats would lose a small gain on a large score.
		points = min(1, float64(api.Distance(*before, after))/max(math.Abs(float64(*before)), math.Abs(float64(after))))
	}
	// This also leaves out NaN, and what could make a sum infinite.
	if points > 0 && points <= math.MaxFloat32 {
		return points, nil
	}
	return 0, nil
}

// PointsGainedIn is what a better version of one solved part is worth.
func (f *File) PointsGainedIn(state *registry.State, better *Part) (float64, error) {
	if after := f.withParts(better).Score; f.Score != nil && after != nil {
		return f.PointsGained(state, f.Score, *after)
	}
	// Other parts have no answer yet.
	points, err := f.PointsGained(state, &f.Part(better.Name).Best().Score, better.Best().Score)
	return points / float64(len(f.Parts)), err
}

// PointsToGain is what reaching the known score is worth. It is nil if there is none.
func (f *File) PointsToGain(state *registry.State) (*float64, error) {
	known := f.knownScore(state)
	switch {
	case known == nil:
		return nil, nil
	case f.Score != nil && !f.Loaded.Info.Direction.Better(*known, *f.Score):
		return new(0.0), nil
	}
	points, err := f.PointsGained(state, f.Score, *known)
	return &points, err
}

// knownScore drops any decimals that the game's scores lack. It is nil if there is none.
func (f *File) knownScore(state *registry.State) *int64 {
	text, _ := state.Known.Of(state.Games, f.Key.Game, f.Loaded.File.Name)
	if score, listed := api.Scaled(f.Loaded.Info, text.String()); listed {
		if whole := new(big.Int).Quo(score.Num(), score.Denom()); whole.IsInt64() {
			return new(whole.Int64())
		}
	}
	return nil
}
