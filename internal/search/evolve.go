package search

import (
	"math"
	"math/bits"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/population"
)

// evolve is evobot, from Jed Davis's ICFP 2012 entry: take a position and play
// a chain of links, each a few weighted moves. After every link the position
// goes in the bag, with extra copies for the events of that link.
var evolve = Strategy{
	Name:       "evolve",
	suits:      playable,
	SteeredBy:  []configs.Group{configs.Replicate, configs.Moves},
	candidates: func(d Draw) (population.Population, int) { return d.Members.Open(), d.Tuning.Evolve.BagSize },
	search: func(r *runner) {
		e := evolver{runner: r, bag: newBag(r, r.Tuning.Evolve.BagSize)}
		for r.more() {
			e.chain()
			r.compactTrails(e.bag.liveTrails)
		}
		e.bag.empty()
	},
}

type evolver struct {
	*runner
	bag *bag
	// met holds the events of the link being played.
	met []games.Events
}

func (e *evolver) chain() {
	slot := e.bag.pick(e.bag.size + 1)
	p := e.bag.slots[slot]
	for range 1 + e.rng.below(e.Tuning.Evolve.ChainLength) {
		p = e.bag.copyOf(p)
		if !e.link(&p.position, slot) {
			e.bag.discard(p)
			return
		}
		e.bag.insert(p, 1+e.extraCopies())
	}
}

// link plays a few moves, and reports whether the game and the budget last.
func (e *evolver) link(p *position, slot int) bool {
	e.met = e.met[:0]
	for range 1 + e.rng.below(e.Tuning.Evolve.LinkLength) {
		if !e.more() {
			return false
		}
		move, ok := e.weightedMove(p.state, 1)
		if !ok {
			e.bag.reset(slot)
			e.countTry()
			continue
		}
		if events := e.step(p, move); events != 0 {
			e.met = append(e.met, events)
		}
		if p.state.Done() {
			return false
		}
	}
	return true
}

// extraCopies adds up the replication weights of the link's events. The
// fraction of a weight is the chance of one more copy.
func (e *evolver) extraCopies() int {
	total := 0
	for _, events := range e.met {
		for ; events != 0; events &= events - 1 {
			event := bits.TrailingZeros32(uint32(events))
			whole, fraction := math.Modf(e.Tuning.Replicate[event])
			copies := int(whole)
			if fraction > 0 && float64(e.rng.fraction()) < fraction {
				copies++
			}
			e.copies[event] += int64(copies)
			total += copies
		}
	}
	return total
}
