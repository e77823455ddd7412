package halite

import "math"

// A bond ties a cell to the best claim that reached it.
type bond struct {
	// claim is a place in roots, and layer is 0 for a cell that no claim has reached.
	claim, layer uint16
	// way leads to the parent. Fallback, unless still, follows the next uncapped claim to arrive.
	way, fallback order
}

// spread lets the claim with the highest value take its next layer, until none can.
func (b *claims) spread() {
	clear(b.bonds)
	b.bound = b.bound[:0]
	for i := range b.roots {
		claim := &b.roots[i]
		claim.from = i
		claim.to = i + 1
		b.bound = append(b.bound, claim.root)
		b.enqueue(uint16(i))
	}
	for len(b.queue) > 0 {
		_, i := b.queue.pop()
		claim := &b.roots[i]
		strength, production := b.takeLayer(i)
		if claim.from == claim.to {
			continue
		}
		if claim.purpose != capture {
			claim.value *= b.uncappedDecay
		} else if claim.value *= b.cappedDecay; b.gather(claim, strength, production) {
			if b.spill == 0 {
				continue
			}
			claim.purpose = reinforce
			claim.value = claim.value * b.spill
			claim.capped = claim.layer
		}
		b.enqueue(i)
	}
}

func (b *claims) enqueue(i uint16) {
	claim := &b.roots[i]
	value := claim.value
	if claim.purpose == fight && float64(claim.layer+1) < b.frontLayers {
		value += b.frontBonus
	}
	// Positive floats are in the order of their bits, of which a heap has room for the top ones.
	b.queue.push(-int64(math.Float64bits(value)>>18), i)
}

// takeLayer binds the free cells beside a claim's outermost layer, and sums the pieces among them.
func (b *claims) takeLayer(i uint16) (strength, production int) {
	claim := &b.roots[i]
	outermost := b.bound[claim.from:claim.to]
	claim.layer = claim.layer + 1
	claim.from = len(b.bound)
	for _, parent := range outermost {
		for o := north; o <= west; o++ {
			c := b.around[parent][o]
			tie := &b.bonds[c]
			switch {
			case tie.layer > 0:
				if tie.fallback == still && claim.purpose == fight && int(tie.layer) >= claim.layer {
					tie.fallback = o.reversed()
				}
			case b.terrain[c] == mine:
				if claim.layer == 1 || b.holds(c, b.waveHold) {
					strength += b.strength(c)
				}
				production += b.yield(c)
				fallthrough
			case claim.purpose == fight && b.passable(c):
				*tie, b.bound = bond{claim: i, layer: uint16(claim.layer), way: o.reversed()}, append(b.bound, c)
			}
		}
	}
	claim.to = len(b.bound)
	return strength, production
}

// gather adds a layer to a capped claim, and reports whether the claim is satisfied.
func (b *claims) gather(claim *claim, strength, production int) bool {
	need := b.strength(claim.root)
	claim.gathered += strength
	claim.production += production
	if claim.gathered > need {
		claim.launch = claim.layer
		return true
	}
	// A further layer would arrive a turn later, and by then these may suffice.
	claim.gathered += claim.production
	return claim.gathered+int(b.patience*float64(claim.production)) > need
}
