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

// PointsByPart divides what the file has gained since an earlier snapshot among its parts, by their index.
// A first answer is worth nothing here: it says little of what more time will bring.
func (f *File) PointsByPart(state *registry.State, before *File) (map[int]float64, error) {
	distances := map[int]float64{}
	total := 0.0
	fileTells := before.Score != nil && f.Score != nil && *before.Score != *f.Score
	for i, part := range f.Parts {
		switch earlier, best := before.Parts[i].Best(), part.Best(); {
		case best == nil || !before.Parts[i].BeatenBy(best.Score):
		case earlier == nil:
			fileTells = false
		default:
			distances[i] = float64(api.Distance(earlier.Score, best.Score))
			total += distances[i]
		}
	}
	points := map[int]float64{}
	for i, distance := range distances {
		from, to, scale := before.Score, f.Score, distance/total
		if !fileTells {
			// Some part has no answer, or a mean has rounded the gain away.
			from, to, scale = &before.Parts[i].Best().Score, &f.Parts[i].Best().Score, 1/float64(len(f.Parts))
		}
		gained, err := f.PointsGained(state, from, *to)
		if err != nil {
			return nil, err
		}
		points[i] = scale * gained
	}
	return points, nil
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
