package search

import (
	"math"
	"slices"
	"time"
)

// A stageStats is what a group's annealers did in one stage.
type stageStats struct {
	// Losses counts the kept changes that hurt.
	Losses int           `cbor:"1,keyasint"`
	Time   time.Duration `cbor:"2,keyasint"`
	// Merit is the best annealer's.
	Merit float64 `cbor:"3,keyasint"`
}

// A profile is what a whole cooling has shown about a problem.
type profile struct {
	// Range is Hot / Cold for the next cooling.
	Range float64 `cbor:"1,keyasint"`
	// HeatCapacity is the merit that cooling gains, divided by the temperature. It is about the
	// number of an answer's parts that can change.
	HeatCapacity float64 `cbor:"2,keyasint"`
	// LossRate is the kept changes that hurt, for each second.
	LossRate float64 `cbor:"3,keyasint"`
	// Time is how long the cooling took.
	Time time.Duration `cbor:"4,keyasint"`
}

// firstProfile holds until a cooling has ended. It asks for one annealer.
var firstProfile = profile{Range: 20, HeatCapacity: math.MaxFloat32, LossRate: 1}

// profileOf needs the stats of every stage.
func profileOf(all []stageStats, t temperatures) profile {
	losses, took := 0, time.Duration(1)
	for _, stage := range all {
		losses += stage.Losses
		took += stage.Time
	}
	return profile{Range: rangeOf(all, t), HeatCapacity: heatCapacityOf(all, t), LossRate: float64(losses) / took.Seconds(), Time: took}
}

// rangeOf ends the next cooling where this one had next to nothing left to gain.
func rangeOf(all []stageStats, t temperatures) float64 {
	const (
		// That is this share of all that it gained after warmStage.
		left, warmStage   = 0.02, 2
		narrowest, widest = 4, 100
	)
	final := all[stages-1].Merit
	frozen := warmStage
	for frozen < mainStages && final-all[frozen].Merit > left*(final-all[warmStage].Merit) {
		frozen++
	}
	cold := t.at(float64(frozen+1) / stages)
	if frozen == mainStages {
		cold = t.Cold / 2
	}
	return min(max(t.Hot/cold, narrowest), widest)
}

// heatCapacityOf is the median of several slopes, so that one lucky find does not count as many parts.
func heatCapacityOf(all []stageStats, t temperatures) float64 {
	// A stage's merit is the mean over its second half.
	const span, middle = 4, 0.75
	var slopes []float64
	for i := 0; i < stages/2; i += 2 {
		fall := t.at((float64(i)+middle)/stages) - t.at((float64(i+span)+middle)/stages)
		slope := (all[i+span].Merit - all[i].Merit) / fall
		slopes = append(slopes, min(max(1, nanAsWorst(slope)), math.MaxFloat32))
	}
	return median(slopes)
}

// withProfile keeps the latest few. It passes over a cooling that only filled the end of a run.
func withProfile(all []profile, latest profile) []profile {
	const maxProfiles, shorter = 5, 8
	if len(all) > 0 && latest.Time < all[len(all)-1].Time/shorter {
		return all
	}
	return last(append(all, latest), maxProfiles)
}

// medianProfile takes each figure by itself. Of the rates it takes the highest, since a cooling that
// was too cold has hardly any losses.
func medianProfile(all []profile) profile {
	if len(all) == 0 {
		return firstProfile
	}
	var ranges, capacities, rates []float64
	for _, p := range all {
		ranges = append(ranges, p.Range)
		capacities = append(capacities, p.HeatCapacity)
		rates = append(rates, p.LossRate)
	}
	return profile{Range: median(ranges), HeatCapacity: median(capacities), LossRate: slices.Max(rates)}
}

// median is for values that are not negative. It is 0 if there are none.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	return math.Sqrt(sorted[len(sorted)/2]) * math.Sqrt(sorted[(len(sorted)-1)/2])
}
