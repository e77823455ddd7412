package schedule

import (
	"maps"
	"math"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// Ratings compares strategies by their results at equal work, and needs no unit of score. Each is to
// get time in proportion to its rating, of which the highest is 1. One with no score has no rating.
//
// A strategy's speed is the least work with which any of them reached its best score, divided by the
// work that it needed itself. So the leader has nearly all the time for as long as it gains. As it
// stalls, the others get their turn, above all those whose scores are close to its own.
func Ratings(curves map[string]Curve, direction games.Direction, inSteps bool) map[string]float64 {
	const (
		// With this power, a strategy that is half as quick gets a sixteenth of the time.
		sharpness = 4
		// A strategy that equals a leader which has long stalled gets this much of the leader's time.
		rivalRating = 0.5
	)
	ratings := map[string]float64{}
	var leader Curve
	top := 0.0
	// In a fixed order, so that a run in steps repeats exactly.
	for _, name := range slices.Sorted(maps.Keys(curves)) {
		curve := curves[name]
		if len(curve.Points) == 0 {
			continue
		}
		best := curve.last()
		speed := 1.0
		for _, other := range curves {
			if own := best.Cost.in(inSteps); own > 0 {
				speed = min(speed, other.costOf(best.Score, direction, inSteps)/own)
			}
		}
		ratings[name] = math.Pow(speed*math.Sqrt(1-curve.stalled(inSteps)), sharpness)
		top = max(top, ratings[name])
		if speed == 1 && (len(leader.Points) == 0 || direction.Better(best.Score, leader.last().Score)) {
			leader = curve
		}
	}
	if top == 0 || len(leader.Points) == 0 {
		return nil
	}
	stalled := leader.stalled(inSteps)
	for name, rating := range ratings {
		near := closeness(curves[name].last().Score, leader)
		// The longer the leader has stalled, the more it matters how near a strategy has come, and the less how soon.
		least := rivalRating * stalled * stalled * math.Pow(near, 8)
		most := 1 - stalled*(1-math.Pow(near, 4))
		ratings[name] = max(least, min(rating/top, most))
	}
	return ratings
}

// closeness is 1 for the leader's best score, and 0 at the leader's first.
func closeness(score int64, leader Curve) float64 {
	first, best := float64(leader.Points[0].Score), float64(leader.last().Score)
	switch {
	case score == leader.last().Score:
		return 1
	case first == best:
		return 0
	}
	return min(max((float64(score)-first)/(best-first), 0), 1)
}
