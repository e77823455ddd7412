package dispatch

import (
	"maps"
	"slices"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/coordinator/internal/registry"
	"github.com/evofarm/evofarm/internal/api"
)

// This file tells the schedule what has been gained, and what is left to gain. A game
// may count the points itself, so they are never counted under the lock.

// countGains returns what each new best is worth, and counts it for its strategy.
func (d *Dispatcher) countGains(f *file, event bests.Event) map[*problem]float64 {
	points, err := event.File.PointsByPart(d.registry.State(), event.Before)
	if err != nil {
		d.log.Warn("cannot tell what a gain is worth", "problem", event.File.Key.String(), "error", err)
	}
	gains := map[*problem]float64{}
	for i, part := range event.File.Parts {
		if best := part.Best(); best != nil && event.Before.Parts[i].BeatenBy(best.Score) {
			f.problems[i].search.addWork(best.Origin.Strategy, api.Work{Bests: 1})
			gains[f.problems[i]] = points[i]
		}
	}
	return gains
}

// updateAllPointsToGain follows a change of the known scores or of a package.
func (d *Dispatcher) updateAllPointsToGain() {
	var keys []records.FileKey
	d.with(func(s *state) { keys = slices.Collect(maps.Keys(s.files)) })
	for _, key := range keys {
		d.updatePointsToGain(key)
	}
}

// updatePointsToGain must follow every change to a file's snapshot or to the registry. It
// drops its result if another such change comes between, as another call follows that.
func (d *Dispatcher) updatePointsToGain(key records.FileKey) {
	var f *file
	var snapshot *bests.File
	var inForce *registry.State
	d.with(func(s *state) {
		f = s.files[key]
		snapshot, inForce = f.snapshot, s.inForce
	})
	toGain, err := snapshot.PointsToGain(inForce)
	if err != nil {
		d.log.Warn("cannot tell how many points are left to gain", "problem", key.String(), "error", err)
	}
	toClose := 0.0
	// An unsolved part comes first anyway, and its penalty must not take all other points out of scale.
	if toGain != nil && !slices.ContainsFunc(snapshot.Parts, func(p *bests.Part) bool { return p.Best() == nil }) {
		toClose = *toGain
	}
	d.with(func(s *state) {
		if f.snapshot != snapshot || s.inForce != inForce {
			return
		}
		f.toGain = toGain
		if f.toClose != toClose {
			f.toClose = toClose
			s.reviewFile(f)
		}
	})
}

// pointsToGain is weighted. It is nil if the file has no known score.
func (f *file) pointsToGain() *float64 {
	if f.toGain == nil {
		return nil
	}
	return new(*f.toGain * f.tuning.ProblemWeight)
}
