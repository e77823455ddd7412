package halite

// merge chooses, for each cell, which of the pieces that want to enter the cell will
// move. A cell is handled after its parent, so it is already known whether the cell's
// own piece leaves.
func (b *claimsBot) merge(orders []order) {
	clear(b.incoming)
	for _, c := range b.assignedCells[len(b.claims):] {
		if b.terrain[c] == mine && b.assignments[c].layer == 1 && b.claims[b.assignments[c].claim].breached {
			b.stepBack(c, orders)
		}
	}
	for _, to := range b.assignedCells {
		var movers [4]cell
		count := 0
		for o := north; o <= west; o++ {
			c := b.around[to][o]
			if b.assignments[c].direction == o.reversed() && b.terrain[c] == mine && orders[c] == still && b.wantsToMove(c, orders) {
				movers[count] = c
				count++
			}
		}
		if count > 0 {
			b.chooseMovers(to, movers[:count], orders)
		}
	}
}

// stepBack moves a piece away from a wall, to avoid the overkill of an enemy that
// breaks the wall.
func (b *claimsBot) stepBack(c cell, orders []order) {
	back := b.assignments[c].direction.reversed()
	if to := b.around[c][back]; b.terrain[to] == mine && b.assignments[to].layer != 1 && b.hasGrownFor(c, b.hold) && b.hasRoom(c, to, orders) {
		b.send(c, back, orders)
	}
}

func (b *claimsBot) wantsToMove(c cell, orders []order) bool {
	assigned := b.assignments[c]
	claim := &b.claims[assigned.claim]
	layer := int(assigned.layer)
	parent := b.around[c][assigned.direction]
	switch {
	case claim.purpose == capture || layer <= claim.capped:
		return layer == claim.launch && b.strength(c) > 0 && (layer == 1 || b.hasGrownFor(c, b.waveHold))
	case claim.purpose == guardWall && (layer == 1 || float64(layer) <= b.wallLayers):
		return false
	case layer == 1:
		return float64(b.strength(c)*int(b.enemyCount[parent])) > b.attackRatio*float64(b.productionAt(c))
	case layer == 2 && b.secondWaits == 1 && b.terrain[parent] == mine && orders[parent] != still:
		return false
	}
	return float64(b.strength(c)) > min(maxStrength-1, b.hold*float64(b.productionAt(c))) && (b.checkerboard == 0 || b.onParity(c))
}

// chooseMovers orders the best subset of movers into the cell to.
func (b *claimsBot) chooseMovers(to cell, movers []cell, orders []order) {
	resident := b.resident(to, orders)
	chosen, lost := b.bestSubset(to, movers, resident)
	if largest := b.largest(movers); (lost || chosen>>largest&1 == 0) && b.swaps(to, movers[largest], orders) {
		b.send(to, b.assignments[movers[largest]].direction.reversed(), orders)
		b.send(movers[largest], b.assignments[movers[largest]].direction, orders)
		movers[largest] = movers[len(movers)-1]
		movers = movers[:len(movers)-1]
		chosen, _ = b.bestSubset(to, movers, 0)
	}
	for i, c := range movers {
		if chosen>>i&1 == 1 {
			b.send(c, b.assignments[c].direction, orders)
		}
	}
	for i, c := range movers {
		if fallback := b.assignments[c].fallback; chosen>>i&1 == 0 && fallback != still && b.hasRoom(c, b.around[c][fallback], orders) {
			b.send(c, fallback, orders)
		}
	}
}

// bestSubset returns a bit for each mover that should move. lost says that the merge
// loses strength to the cap.
func (b *claimsBot) bestSubset(to cell, movers []cell, resident int) (best uint, lost bool) {
	present := resident + int(b.incoming[to])
	highest := 0.0
	for subset := range uint(1) << len(movers) {
		strength := present
		production := 0
		for i, c := range movers {
			if subset>>i&1 == 1 {
				strength += b.strength(c)
				production += b.productionAt(c)
			}
		}
		if value := b.value(to, strength, production); subset == 0 || value > highest {
			best = subset
			highest = value
			lost = strength > maxStrength
		}
	}
	return best, lost
}

// value rates a merge on a cell. production is what the moving pieces lose by not
// staying still.
func (b *claimsBot) value(to cell, strength, production int) float64 {
	kept := min(strength, maxStrength)
	if b.terrain[to] != mine && b.strength(to) > 0 {
		if kept <= b.strength(to) {
			return 0
		}
		if b.terrain[to] == unclaimed {
			return 1 / float64(strength)
		}
	}
	damage := 0
	if b.enemyCount[to] > 0 {
		for _, n := range b.neighbours(to) {
			if b.terrain[n] == enemy {
				damage += min(kept, b.grownStrength(n))
			}
		}
	}
	// A capped claim needs its weak pieces too, so ignore their lost production.
	if b.claims[b.assignments[to].claim].purpose == capture && b.terrain[to] == mine {
		production = 0
	}
	return float64(kept+damage-production) - float64(b.overflowPenalty*max(0, float64(strength-kept)-b.waste))
}

func (b *claimsBot) largest(movers []cell) (index int) {
	for i, c := range movers {
		if b.strength(c) > b.strength(movers[index]) {
			index = i
		}
	}
	return index
}

// swaps reports whether arrival and the weaker piece on the cell to should swap places,
// because merging would pass the cap.
func (b *claimsBot) swaps(to, arrival cell, orders []order) bool {
	resident := b.resident(to, orders)
	return resident > 0 && b.strength(to) < b.strength(arrival) && resident+b.strength(arrival) > maxStrength &&
		b.incoming[to] == 0 && b.incoming[arrival] == 0
}

// resident is the strength of the piece that stays on a cell.
func (b *claimsBot) resident(c cell, orders []order) int {
	if b.terrain[c] == mine && orders[c] == still {
		return b.grownStrength(c)
	}
	return 0
}

func (b *claimsBot) hasRoom(c, to cell, orders []order) bool {
	return float64(b.resident(to, orders)+int(b.incoming[to])+b.strength(c)-maxStrength) <= b.waste
}

func (b *claimsBot) send(c cell, o order, orders []order) {
	orders[c] = o
	b.incoming[b.around[c][o]] += int16(b.strength(c))
}
