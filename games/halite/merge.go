package halite

// merge lets each cell choose which of the pieces that want to enter it do so.
// A cell chooses after its parent, and so knows whether its own piece has left.
func (b *claims) merge(orders []order) {
	clear(b.landing)
	for _, c := range b.bound[len(b.roots):] {
		if b.terrain[c] == mine && b.bonds[c].layer == 1 && b.roots[b.bonds[c].claim].breached {
			b.stepBack(c, orders)
		}
	}
	for _, to := range b.bound {
		var entrants [4]cell
		count := 0
		for o := north; o <= west; o++ {
			c := b.around[to][o]
			if b.bonds[c].way == o.reversed() && b.terrain[c] == mine && orders[c] == still && b.wantsToMove(c, orders) {
				entrants[count] = c
				count = count + 1
			}
		}
		if count > 0 {
			b.admit(to, entrants[:count], orders)
		}
	}
}

// stepBack takes a piece out of the overkill of an enemy that comes through the wall.
func (b *claims) stepBack(c cell, orders []order) {
	back := b.bonds[c].way.reversed()
	if to := b.around[c][back]; b.terrain[to] == mine && b.bonds[to].layer != 1 && b.holds(c, b.hold) && b.hasRoom(c, to, orders) {
		b.send(c, back, orders)
	}
}

func (b *claims) wantsToMove(c cell, orders []order) bool {
	tie := b.bonds[c]
	claim := &b.roots[tie.claim]
	layer := int(tie.layer)
	parent := b.around[c][tie.way]
	switch {
	case claim.purpose == capture || layer <= claim.capped:
		return layer == claim.launch && b.strength(c) > 0 && (layer == 1 || b.holds(c, b.waveHold))
	case claim.purpose == guardWall && (layer == 1 || float64(layer) <= b.wallLayers):
		return false
	case layer == 1:
		return float64(b.strength(c)*int(b.foes[parent])) > b.attackRatio*float64(b.yield(c))
	case layer == 2 && b.secondWaits == 1 && b.terrain[parent] == mine && orders[parent] != still:
		return false
	}
	return float64(b.strength(c)) > min(maxStrength-1, b.hold*float64(b.yield(c))) && (b.checkerboard == 0 || b.onParity(c))
}

// admit sends in the best subset of a cell's entrants.
func (b *claims) admit(to cell, entrants []cell, orders []order) {
	resident := b.resident(to, orders)
	chosen, lost := b.bestSubset(to, entrants, resident)
	if largest := b.largest(entrants); (lost || chosen>>largest&1 == 0) && b.swaps(to, entrants[largest], orders) {
		b.send(to, b.bonds[entrants[largest]].way.reversed(), orders)
		b.send(entrants[largest], b.bonds[entrants[largest]].way, orders)
		entrants[largest] = entrants[len(entrants)-1]
		entrants = entrants[:len(entrants)-1]
		chosen, _ = b.bestSubset(to, entrants, 0)
	}
	for i, c := range entrants {
		if chosen>>i&1 == 1 {
			b.send(c, b.bonds[c].way, orders)
		}
	}
	for i, c := range entrants {
		if fallback := b.bonds[c].fallback; chosen>>i&1 == 0 && fallback != still && b.hasRoom(c, b.around[c][fallback], orders) {
			b.send(c, fallback, orders)
		}
	}
}

// bestSubset has a bit for each entrant that is to come, and says whether the cap then cuts them.
func (b *claims) bestSubset(to cell, entrants []cell, resident int) (best uint, lost bool) {
	present := resident + int(b.landing[to])
	highest := 0.0
	for subset := range uint(1) << len(entrants) {
		strength, production := present, 0
		for i, c := range entrants {
			if subset>>i&1 == 1 {
				strength = strength + b.strength(c)
				production = production + b.yield(c)
			}
		}
		if worth := b.worth(to, strength, production); subset == 0 || worth > highest {
			best = subset
			highest = worth
			lost = strength > maxStrength
		}
	}
	return best, lost
}

// worth rates a merge on a cell, for which some production is given up.
func (b *claims) worth(to cell, strength, production int) float64 {
	kept := min(strength, maxStrength)
	if b.terrain[to] != mine && b.strength(to) > 0 {
		if kept <= b.strength(to) {
			return 0
		}
		if b.terrain[to] == wild {
			return 1 / float64(strength)
		}
	}
	damage := 0
	if b.foes[to] > 0 {
		for _, n := range b.neighbours(to) {
			if b.terrain[n] == hostile {
				damage += min(kept, b.grown(n))
			}
		}
	}
	// A capped claim has counted on its weak pieces too, whatever they give up.
	if b.roots[b.bonds[to].claim].purpose == capture && b.terrain[to] == mine {
		production = 0
	}
	return float64(kept+damage-production) - float64(b.overflowPenalty*max(0, float64(strength-kept)-b.waste))
}

func (b *claims) largest(entrants []cell) (index int) {
	for i, c := range entrants {
		if b.strength(c) > b.strength(entrants[index]) {
			index = i
		}
	}
	return index
}

// swaps reports whether an arrival would overflow a weaker resident, which then changes places with it.
func (b *claims) swaps(to, arrival cell, orders []order) bool {
	resident := b.resident(to, orders)
	return resident > 0 && b.strength(to) < b.strength(arrival) && resident+b.strength(arrival) > maxStrength &&
		b.landing[to] == 0 && b.landing[arrival] == 0
}

// resident is the strength of the piece that stays on a cell.
func (b *claims) resident(c cell, orders []order) int {
	if b.terrain[c] == mine && orders[c] == still {
		return b.grown(c)
	}
	return 0
}

func (b *claims) hasRoom(c, to cell, orders []order) bool {
	return float64(b.resident(to, orders)+int(b.landing[to])+b.strength(c)-maxStrength) <= b.waste
}

func (b *claims) send(c cell, o order, orders []order) {
	orders[c] = o
	b.landing[b.around[c][o]] += int16(b.strength(c))
}
