package halite

// crowdSize is the number of pieces at which the share of pieces that may move has
// fallen to lastShare.
const crowdSize = 2500

// giveOrders chooses an order for each piece, strongest first. Each choice takes the
// earlier orders into account.
func (f *fieldBot) giveOrders(orders []order) {
	clear(f.incoming)
	clear(f.engaged)
	inner := 0
	for _, c := range f.settled {
		if f.flows[c].steps > 1 {
			inner++
		}
	}
	fallen := min(1, float64(len(f.pieces))/crowdSize)
	movesAllowed := int((f.share+float64(fallen*(f.lastShare-f.share)))*float64(inner)) + 1
	randomBits := splitMix(f.seed, f.turn)
	for _, c := range f.strongestFirst() {
		if f.flows[c].steps > 1 {
			movesAllowed--
		}
		o := f.choose(c, movesAllowed >= 0, order(randomBits>>(c%62)))
		orders[c] = o
		f.addIncoming(f.around[c][o], f.strengthAfter(c, o))
	}
}

func (f *fieldBot) strongestFirst() []cell {
	var next [maxStrength + 1]uint16
	for _, c := range f.pieces {
		next[f.sites[c].strength]++
	}
	for strength, stronger := maxStrength, uint16(0); strength >= 0; strength-- {
		next[strength], stronger = stronger, stronger+next[strength]
	}
	for _, c := range f.pieces {
		place := &next[f.sites[c].strength]
		f.ranked[*place] = c
		*place++
	}
	return f.ranked[:len(f.pieces)]
}

func (f *fieldBot) addIncoming(c cell, strength int) {
	f.incoming[c] += int16(strength)
	if f.inRange(c) {
		for _, n := range f.around[c] {
			f.engaged[n] += int16(strength)
		}
	}
}

// choose returns the order for the piece on c. firstDirection breaks ties between
// directions.
func (f *fieldBot) choose(c cell, permitted bool, firstDirection order) order {
	crowded := f.overflows(c, still)
	mustMove := crowded || f.exposes(c, still)
	if !mustMove && !f.ready(c, permitted) || !crowded && f.ambushes(c) {
		return still
	}
	best := still
	lowest := forbidden
	if !crowded {
		lowest = int(f.potential[c]) + f.risk(c, still)
	}
	for i := range order(4) {
		o := north + (i+firstDirection)%4
		cost := int(f.potential[f.around[c][o]])
		if o == f.flows[c].direction && f.flows[c].role == moveInWave {
			cost -= exposureCost / 2
		}
		if crowded && f.terrain[f.around[c][o]] == mine {
			cost = min(cost, forbidden/2)
		}
		if cost < lowest && f.canEnter(c, o) && (mustMove || !f.turnsInwardsEarly(c, o)) {
			cost += f.risk(c, o)
			if cost < lowest {
				best = o
				lowest = cost
			}
		}
	}
	return best
}

// ready reports whether a piece has grown enough to move.
func (f *fieldBot) ready(c cell, permitted bool) bool {
	flow := f.flows[c]
	switch {
	case flow.steps == 0 || f.strength(c) == 0:
		return false
	case flow.role == moveInWave || float64(maxStrength-f.strength(c)) < f.restless:
		return true
	case flow.role == waitInWave:
		return false
	case flow.steps == 1:
		return f.strength(flow.target) > 0 || f.hasGrownFor(c, f.frontHold)
	case f.strength(flow.target) == 0:
		return permitted && f.hasGrownFor(c, f.combatHold) && (float64(flow.steps) > f.parity || f.onParity(c))
	}
	return permitted && f.hasGrownFor(c, f.hold)
}

// turnsInwardsEarly reports whether o moves a border piece into its own territory
// before the piece has grown.
func (f *fieldBot) turnsInwardsEarly(c cell, o order) bool {
	return f.flows[c].steps == 1 && f.terrain[f.around[c][o]] == mine && !f.hasGrownFor(c, f.hold)
}

// canEnter is false for a move that loses strength to the cap, or fails to capture a
// neutral cell.
func (f *fieldBot) canEnter(c cell, o order) bool {
	to := f.around[c][o]
	if f.overflows(c, o) {
		return false
	}
	if f.terrain[to] == mine || f.flows[c].role == moveInWave && o == f.flows[c].direction {
		return true
	}
	// A cell that another piece already captures needs a second piece only for a fight.
	return f.strength(c) > f.strength(to) && (f.terrain[to] == front || int(f.incoming[to]) <= f.strength(to) || f.hasGrownFor(c, f.hold))
}

func (f *fieldBot) overflows(c cell, o order) bool {
	incoming := int(f.incoming[f.around[c][o]])
	return incoming > 0 && float64(incoming+f.strengthAfter(c, o)-maxStrength) > f.waste
}

// exposureCost is larger than any difference of potential between neighbours.
const exposureCost = 1 << 22

func (f *fieldBot) risk(c cell, o order) int {
	if f.exposes(c, o) {
		return exposureCost
	}
	return 0
}

// exposes reports whether o lets one enemy hit both this piece and a piece that already
// has its order, with overkill greater than this piece's production.
func (f *fieldBot) exposes(c cell, o order) bool {
	to := f.around[c][o]
	if f.spacing == 0 || !f.inRange(to) {
		return false
	}
	for _, n := range f.around[to] {
		if f.terrain[n] != front && f.terrain[n] != enemy {
			continue
		}
		damage := int(f.maxEnemyStrength[n])
		others := int(f.engaged[n] - f.incoming[to])
		if min(damage, others)+min(damage, f.strengthAfter(c, o))-damage > f.productionAt(c) {
			return true
		}
	}
	return false
}

// ambushes reports whether enemies are likely to step onto two sides of the piece on c.
// If the piece stays still, the enemies then lose more strength than the piece has.
func (f *fieldBot) ambushes(c cell) bool {
	if f.ambush == 0 || f.flows[c].steps != 1 {
		return false
	}
	damage := 0
	sides := 0
	var attacker cell
	for _, n := range f.neighbours(c) {
		if f.terrain[n] != front {
			continue
		}
		for _, e := range f.neighbours(n) {
			if f.terrain[e] == enemy && f.sites[e].strength == f.maxEnemyStrength[n] && (sides == 0 || e != attacker) {
				damage += min(f.strength(e), f.grownStrength(c))
				sides++
				attacker = e
				break
			}
		}
	}
	return sides > 1 && 2*damage > 3*f.grownStrength(c)
}
