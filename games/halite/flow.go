package halite

// crowd is the number of pieces at which a field's share has fallen to its last.
const crowd = 2500

// giveOrders lets the pieces choose, strongest first, each knowing what the others chose.
func (f *field) giveOrders(orders []order) {
	clear(f.landing)
	clear(f.engaged)
	inner := 0
	for _, c := range f.settled {
		if f.flows[c].steps > 1 {
			inner++
		}
	}
	fallen := min(1, float64(len(f.pieces))/crowd)
	permits := int((f.share+float64(fallen*(f.lastShare-f.share)))*float64(inner)) + 1
	dice := scramble(f.seed, f.turn)
	for _, c := range f.strongestFirst() {
		if f.flows[c].steps > 1 {
			permits--
		}
		o := f.choose(c, permits >= 0, order(dice>>(c%62)))
		orders[c] = o
		f.land(f.around[c][o], f.brings(c, o))
	}
}

func (f *field) strongestFirst() []cell {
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

func (f *field) land(c cell, strength int) {
	f.landing[c] += int16(strength)
	if f.inRange(c) {
		for _, n := range f.around[c] {
			f.engaged[n] += int16(strength)
		}
	}
}

// choose breaks ties between directions by starting from the one that tilt picks.
func (f *field) choose(c cell, permitted bool, tilt order) order {
	crowded := f.overflows(c, still)
	pressed := crowded || f.exposes(c, still)
	if !pressed && !f.ready(c, permitted) || !crowded && f.ambushes(c) {
		return still
	}
	best, lowest := still, barred
	if !crowded {
		lowest = int(f.potential[c]) + f.risk(c, still)
	}
	for i := range order(4) {
		o := north + (i+tilt)%4
		cost := int(f.potential[f.around[c][o]])
		if o == f.flows[c].way && f.flows[c].cue == launch {
			cost -= exposure / 2
		}
		if crowded && f.terrain[f.around[c][o]] == mine {
			cost = min(cost, barred/2)
		}
		if cost < lowest && f.canEnter(c, o) && (pressed || !f.strays(c, o)) {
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
func (f *field) ready(c cell, permitted bool) bool {
	flow := f.flows[c]
	switch {
	case flow.steps == 0 || f.strength(c) == 0:
		return false
	case flow.cue == launch || float64(maxStrength-f.strength(c)) < f.restless:
		return true
	case flow.cue == wait:
		return false
	case flow.steps == 1:
		return f.strength(flow.target) > 0 || f.holds(c, f.frontHold)
	case f.strength(flow.target) == 0:
		return permitted && f.holds(c, f.combatHold) && (float64(flow.steps) > f.parity || f.onParity(c))
	}
	return permitted && f.holds(c, f.hold)
}

// strays reports whether a piece on the border would turn inwards before it has grown.
func (f *field) strays(c cell, o order) bool {
	return f.flows[c].steps == 1 && f.terrain[f.around[c][o]] == mine && !f.holds(c, f.hold)
}

// canEnter refuses a move that overflows the cap, or fails to take a neutral cell.
func (f *field) canEnter(c cell, o order) bool {
	to := f.around[c][o]
	if f.overflows(c, o) {
		return false
	}
	if f.terrain[to] == mine || f.flows[c].cue == launch && o == f.flows[c].way {
		return true
	}
	// A cell that is taken already needs no second piece, unless to fight.
	return f.strength(c) > f.strength(to) && (f.terrain[to] == front || int(f.landing[to]) <= f.strength(to) || f.holds(c, f.hold))
}

func (f *field) overflows(c cell, o order) bool {
	landing := int(f.landing[f.around[c][o]])
	return landing > 0 && float64(landing+f.brings(c, o)-maxStrength) > f.waste
}

// exposure outweighs any difference of potential between neighbours.
const exposure = 1 << 22

func (f *field) risk(c cell, o order) int {
	if f.exposes(c, o) {
		return exposure
	}
	return 0
}

// exposes reports whether an order lets one enemy hit this piece and an earlier
// one, for more than its own strength and more than this piece would produce.
func (f *field) exposes(c cell, o order) bool {
	to := f.around[c][o]
	if f.spacing == 0 || !f.inRange(to) {
		return false
	}
	for _, n := range f.around[to] {
		if f.terrain[n] != front && f.terrain[n] != hostile {
			continue
		}
		blow := int(f.menace[n])
		others := int(f.engaged[n] - f.landing[to])
		if min(blow, others)+min(blow, f.brings(c, o))-blow > f.yield(c) {
			return true
		}
	}
	return false
}

// ambushes reports whether enemies are likely to step onto two sides of a piece,
// and so lose more than it has.
func (f *field) ambushes(c cell) bool {
	if f.ambush == 0 || f.flows[c].steps != 1 {
		return false
	}
	damage, sides := 0, 0
	var attacker cell
	for _, n := range f.neighbours(c) {
		if f.terrain[n] != front {
			continue
		}
		for _, e := range f.neighbours(n) {
			if f.terrain[e] == hostile && f.sites[e].strength == f.menace[n] && (sides == 0 || e != attacker) {
				damage = damage + min(f.strength(e), f.grown(c))
				sides = sides + 1
				attacker = e
				break
			}
		}
	}
	return sides > 1 && 2*damage > 3*f.grown(c)
}
