package halite

import "math"

// An assignment links a cell to the best claim that reached the cell.
type assignment struct {
	// claim is an index into claimsBot.claims. layer is 0 for a cell that no claim has
	// reached.
	claim, layer uint16
	// direction leads to the parent cell. fallback, unless it is still, leads towards the
	// next uncapped claim that reached the cell.
	direction, fallback order
}

// spread repeatedly lets the claim with the highest value take its next layer of cells,
// until no claim can grow.
func (b *claimsBot) spread() {
	clear(b.assignments)
	b.assignedCells = b.assignedCells[:0]
	for i := range b.claims {
		claim := &b.claims[i]
		claim.from = i
		claim.to = i + 1
		b.assignedCells = append(b.assignedCells, claim.root)
		b.enqueue(uint16(i))
	}
	for len(b.queue) > 0 {
		_, i := b.queue.pop()
		claim := &b.claims[i]
		strength, production := b.takeLayer(i)
		if claim.from == claim.to {
			continue
		}
		if claim.purpose != capture {
			claim.value *= b.uncappedDecay
			b.enqueue(i)
			continue
		}
		claim.value *= b.cappedDecay
		if b.gather(claim, strength, production) {
			if b.spill == 0 {
				continue
			}
			claim.purpose = reinforce
			claim.value *= b.spill
			claim.capped = claim.layer
		}
		b.enqueue(i)
	}
}

func (b *claimsBot) enqueue(i uint16) {
	claim := &b.claims[i]
	value := claim.value
	if claim.purpose == fight && float64(claim.layer+1) < b.frontLayers {
		value += b.frontBonus
	}
	// Positive floats sort in the same order as their bits. A heap entry has room for only
	// the top bits.
	b.queue.push(-int64(math.Float64bits(value)>>18), i)
}

// takeLayer assigns the free cells beside a claim's outermost layer, and sums the
// strength and production of their pieces.
func (b *claimsBot) takeLayer(i uint16) (strength, production int) {
	claim := &b.claims[i]
	outermost := b.assignedCells[claim.from:claim.to]
	claim.layer++
	claim.from = len(b.assignedCells)
	for _, parent := range outermost {
		for o := north; o <= west; o++ {
			c := b.around[parent][o]
			assigned := &b.assignments[c]
			switch {
			case assigned.layer > 0:
				if assigned.fallback == still && claim.purpose == fight && int(assigned.layer) >= claim.layer {
					assigned.fallback = o.reversed()
				}
			case b.terrain[c] == mine:
				if claim.layer == 1 || b.hasGrownFor(c, b.waveHold) {
					strength += b.strength(c)
				}
				production += b.productionAt(c)
				fallthrough
			case claim.purpose == fight && b.passable(c):
				*assigned = assignment{claim: i, layer: uint16(claim.layer), direction: o.reversed()}
				b.assignedCells = append(b.assignedCells, c)
			}
		}
	}
	claim.to = len(b.assignedCells)
	return strength, production
}

// gather adds a layer to a capped claim, and reports whether the claim now has enough
// strength.
func (b *claimsBot) gather(claim *claim, strength, production int) bool {
	need := b.strength(claim.root)
	claim.gathered += strength
	claim.production += production
	if claim.gathered > need {
		claim.launch = claim.layer
		return true
	}
	// A further layer would arrive a turn later. By then the current layers may have grown
	// enough.
	claim.gathered += claim.production
	return claim.gathered+int(b.patience*float64(claim.production)) > need
}
