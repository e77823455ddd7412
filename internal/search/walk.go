package search

import (
	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/population"
)

// walk is randbot, from Jed Davis's ICFP 2012 entry: take a position, make one
// weighted move, and put the result in the bag.
var walk = Strategy{
	Name:       "walk",
	suits:      playable,
	SteeredBy:  []configs.Group{configs.Moves},
	candidates: func(d Draw) (population.Population, int) { return d.Members.Open(), d.Tuning.Walk.BagSize },
	search: func(r *runner) {
		b := newBag(r, r.Tuning.Walk.BagSize)
		for r.more() {
			walkOnce(r, b)
			r.compactTrails(b.liveTrails)
		}
		b.empty()
	},
}

func walkOnce(r *runner, b *bag) {
	// Randbot never draws the last slot.
	slot := b.pick(b.size)
	move, ok := r.weightedMove(b.slots[slot].state, 0)
	if !ok {
		b.reset(slot)
		r.countTry()
		return
	}
	p := b.copyOf(b.slots[slot])
	r.step(&p.position, move)
	if p.state.Done() {
		b.discard(p)
		return
	}
	b.insert(p, 1)
}
