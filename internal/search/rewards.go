package search

import (
	"math"
	"math/bits"
	"slices"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/ability"
)

// rewards are what each event adds to the guide of the positions that follow it. They are the
// replication weights in the guide's own units, and nil if there are none.
type rewards []float64

func (w rewards) of(events games.Events) (sum float64) {
	for ; events != 0; events &= events - 1 {
		if event := bits.TrailingZeros32(uint32(events)); event < len(w) {
			sum += w[event]
		}
	}
	return sum
}

// most is what one move can earn.
func (w rewards) most() float64 { return w.of(math.MaxUint32) }

// drawRewards sets the rewards for one part of a search. Nobody can say how far to trust the weights
// against the game's own guide, so that is drawn. Each event is also left out now and then, so one
// that can be repeated for nothing does not trap every part.
func (r *runner) drawRewards(random *rng) {
	const leftOut = 0.25
	r.rewards = nil
	if !r.hasWeights() {
		return
	}
	if r.guideStep == 0 {
		r.guideStep = r.measureGuideStep()
	}
	// These are powers of two: what a weight of 1 is worth, in steps of the guide.
	least, most := float32(-2), float32(3)
	switch {
	case r.hinted && ability.Of(r.Problem).Paced:
		// There may be time for only one sweep.
		least, most = -6, -6
	case r.hinted:
		least, most = -6, 0
	}
	unit := r.guideStep * math.Exp2(float64(least+(most-least)*random.fraction()))
	r.rewards = make(rewards, len(r.Tuning.Replicate))
	for event, weight := range r.Tuning.Replicate {
		if random.fraction() >= leftOut {
			r.rewards[event] = unit * weight
		}
	}
}

func (r *runner) hasWeights() bool {
	return slices.ContainsFunc(r.Tuning.Replicate, func(weight float64) bool { return weight > 0 })
}

// measureGuideStep returns the mean change of the guide in the moves of a short walk that change it,
// or 1 if none does. The walk is the same in every job.
func (r *runner) measureGuideStep() float64 {
	// A game's own guide changes with nearly every move, and a score more seldom.
	moves := 24
	if r.hinted {
		moves = 8
	}
	defer func(own rng) { r.rng = own }(r.rng)
	r.rng = 0
	state := r.simulator.Start()
	var sum, changes float64
	for i, before := 0, r.guide(state); i < moves && !state.Done() && r.more(); i++ {
		move, ok := r.weightedMove(state, 1)
		if !ok {
			break
		}
		state.Apply(move)
		r.spend(1)
		after := r.guide(state)
		if change := math.Abs(after - before); change > 0 && change < math.MaxFloat32 && !state.Done() {
			sum += change
			changes++
		}
		before = after
	}
	if changes == 0 {
		return 1
	}
	return sum / changes
}

// eventGuide stands for the guide of a member, in a game that gives neither guide nor score. Each
// repeat of an event counts less, so a member that only repeats one does not outrank all others.
func (r *runner) eventGuide(moves []games.Move) (guide float64) {
	var counts [games.MaxEvents]float64
	state := r.simulator.Start()
	for _, move := range moves {
		for events := state.Apply(move); events != 0; events &= events - 1 {
			counts[bits.TrailingZeros32(uint32(events))]++
		}
	}
	for event, weight := range r.Tuning.Replicate {
		guide += weight * math.Log1p(counts[event])
	}
	return guide
}
