package search

import (
	"math"
	"time"
)

// This file fits coolings to the time that there is.

// A series is some equal coolings that share one horizon.
type series struct {
	// Coolings counts those that have yet to begin.
	Coolings int     `cbor:"1,keyasint"`
	Each     horizon `cbor:"2,keyasint"`
	Width    int     `cbor:"3,keyasint"`
	// PlainWidth replaces Width if crossover turns out not to pay.
	PlainWidth int `cbor:"4,keyasint"`
}

// A childCount counts the children that differed from the parent whose place they could take, and those that were better.
type childCount struct {
	Made   int `cbor:"1,keyasint"`
	Better int `cbor:"2,keyasint"`
}

// pays tells a crossover that passes on good parts from one that is mostly a large, random change.
func (c childCount) pays() bool { return c.Made < 32 || 3*c.Better >= c.Made }

// A candidateCost is what making one candidate takes, and crossing two answers. Memory is an annealer's share of a job's.
type candidateCost struct {
	Time     time.Duration `cbor:"1,keyasint"`
	Crossing time.Duration `cbor:"2,keyasint"`
	Memory   float64       `cbor:"3,keyasint"`
}

// note takes a round's figures. A time is 0 if the round did no such work.
func (c *candidateCost) note(latest candidateCost) {
	follow := func(known, now time.Duration) time.Duration {
		if known <= 0 || now <= 0 {
			return max(known, now)
		}
		// A busy machine makes some work seem far slower than it is.
		return min(now, 2*known)
	}
	*c = candidateCost{follow(c.Time, latest.Time), follow(c.Crossing, latest.Crossing), latest.Memory}
}

// newSeries says how a slot's time is best used. A problem with many parts that can change needs all
// of it for one annealer. A smaller problem gains more from several annealers, and from several coolings.
func newSeries(whole horizon, p profile, cost candidateCost, crossable bool) series {
	const (
		// An annealer needs to keep about lossesNeeded × HeatCapacity² changes that hurt.
		lossesNeeded, minCapacity = 5, 3
		// Annealers that pass on their good parts need this many times less.
		crossoverGain = 50
		// Making its candidate is to take a small part of an annealer's time.
		timePerBuild = 30
		// Time to spare goes to the width and the number of coolings in these powers, and the rest to their length.
		widthPower, countPower = 0.5, 0.2
	)
	surplus := func(needed float64) float64 {
		return max(1, whole.Length.Seconds()/max(needed, timePerBuild*cost.Time.Seconds(), 1e-6))
	}
	needed := lossesNeeded * math.Pow(max(p.HeatCapacity, minCapacity), 2) / p.LossRate
	coolings := math.Floor(math.Pow(surplus(needed), countPower))
	width := func(needed float64) int {
		return int(max(1, min(math.Pow(surplus(needed), widthPower), maxWidth, 1/cost.Memory)))
	}
	s := series{Coolings: int(coolings), Each: horizon{Length: scaled(whole.Length, 1/coolings), Last: whole.Last}, Width: width(needed), PlainWidth: width(needed)}
	if crossable {
		s.Width = width(needed / crossoverGain)
	}
	return s
}

// next is the horizon of the cooling that is due.
func (s series) next(budget Budget) horizon {
	if s.Each.Last && s.Coolings == 1 && budget.Left > 0 {
		return horizon{Length: s.Each.left(0, budget), Last: true}
	}
	return horizon{Length: s.Each.Length}
}

// pace chooses how far the plan's group goes in its next round, and that round's length.
func (plan *annealPlan) pace(budget Budget, cost candidateCost) {
	// Each selection may make a candidate for every annealer.
	const timePerBuild = 20
	g := plan.Group
	left := g.Horizon.left(g.Progress, budget)
	stage := scaled(left, 1/(stages*(1-g.Progress)))
	// Counts are powers of two, so that groups with different counts still stop at the same stages.
	stagesFor := func(wanted time.Duration) (count int) {
		for count = 1; count < stages && scaled(stage, float64(count)) < wanted; {
			count *= 2
		}
		return count
	}
	plan.Stride = stagesFor(scaled(cost.Time+cost.Crossing, timePerBuild*float64(g.Width)))
	plan.To = nextStage(g.Progress, max(plan.Stride, stagesFor(budget.usual())))
	plan.Length = max(1, scaled(left, (plan.To-g.Progress)/(1-g.Progress)))
	if longest := min(budget.Longest, 4*budget.Round); plan.Length > longest {
		parts := math.Ceil(float64(plan.Length) / float64(longest))
		plan.To = g.Progress + (plan.To-g.Progress)/parts
		plan.Length = scaled(plan.Length, 1/parts)
	}
	// However little of a cooling is left, its round must be longer than its set-up.
	plan.Length = max(plan.Length, budget.Shortest/2)
}

// nextStage is the first progress after from at which a multiple of some stages has been done.
func nextStage(from float64, multiple int) float64 {
	return min(1, float64((int(from*stages)/multiple+1)*multiple)/stages)
}

// isMultiple reports whether some progress ends a multiple of some stages.
func isMultiple(progress float64, multiple int) bool {
	return math.Mod(progress*stages, float64(multiple)) == 0
}
