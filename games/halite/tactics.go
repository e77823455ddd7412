package halite

import "math/rand/v2"

type tacticsConfig struct{ passes, trust, cellWorth, push float64 }

// tactics improves a fieldBot's orders near the enemy, one piece at a time. It treats
// all other players as one enemy, and looks one turn ahead.
type tactics struct {
	tacticsConfig
	*fieldBot
	rng *rand.Rand
	// fighters are the pieces that could be hit this turn, strongest first.
	fighters []cell
	// planned has the fieldBot's order for each fighter, indexed by cell.
	planned []order
	sampled []enemySamples
	// visitors counts the pieces that the orders put on each cell.
	visitors []uint8
	// cellValue is the value of owning a cell, indexed by the cell's production.
	cellValue [maxStrength + 1]int
}

func newTactics(d tacticsConfig, f *fieldBot, rng *rand.Rand) *tactics {
	size := len(f.terrain)
	t := &tactics{
		tacticsConfig: d, fieldBot: f, rng: rng,
		planned: make([]order, size), sampled: make([]enemySamples, size), visitors: make([]uint8, size),
	}
	for production := range t.cellValue {
		t.cellValue[production] = 1 + int(d.cellWorth*float64(production))
	}
	return t
}

// findFighters lists the pieces that could be hit, except those that are capturing a
// neutral cell. It reports whether it found any.
func (t *tactics) findFighters(orders []order) bool {
	t.fighters = t.fighters[:0]
	for _, c := range t.ranked[:len(t.pieces)] {
		if !t.isFreeToEnter(t.around[c][orders[c]]) {
			continue
		}
		for _, n := range t.around[c] {
			if t.isFreeToEnter(n) && t.inRange(n) {
				t.fighters = append(t.fighters, c)
				break
			}
		}
	}
	return len(t.fighters) > 0
}

// improve changes the fighters' orders, given the enemy's expected orders.
func (t *tactics) improve(expected, orders []order) {
	t.sample(expected)
	clear(t.visitors)
	for _, c := range t.pieces {
		t.visitors[t.around[c][orders[c]]]++
	}
	for _, c := range t.fighters {
		t.planned[c] = orders[c]
	}
	for pass, changed := 0, true; changed && float64(pass) < t.passes; pass++ {
		changed = false
		for _, c := range t.fighters {
			if t.strength(c) > 0 {
				o := t.bestResponse(c, orders[c], t.planned[c])
				changed = changed || o != orders[c]
				orders[c] = o
			}
		}
	}
}

// bestResponse returns a piece's best order, given all other orders, and applies that
// order in place of current.
func (t *tactics) bestResponse(c cell, current, planned order) order {
	t.applyOrder(c, current, -1)
	best := current
	highest := -forbidden
	for o, to := range t.around[c] {
		o := order(o)
		if !t.isFreeToEnter(to) {
			continue
		}
		before := t.rate(to)
		t.applyOrder(c, o, 1)
		gain := t.rate(to) - before + samples*t.longTermValue(c, o, planned)
		t.applyOrder(c, o, -1)
		if gain > highest || gain == highest && o == planned {
			best = o
			highest = gain
		}
	}
	t.applyOrder(c, best, 1)
	return best
}

// applyOrder adds an order's effect to incoming and visitors. A sign of -1 removes the
// effect.
func (t *tactics) applyOrder(c cell, o order, sign int) {
	to := t.around[c][o]
	t.incoming[to] += int16(sign * t.strengthAfter(c, o))
	t.visitors[to] += uint8(sign)
}

// longTermValue estimates the value of an order after this turn.
func (t *tactics) longTermValue(c cell, o, planned order) int {
	push := int(t.push * float64(t.strength(c)))
	switch {
	case o == still:
		return 0
	case t.potential[t.around[c][o]] >= t.potential[c]:
		return -push
	case o == planned:
		return push + t.productionAt(c)
	}
	return push
}

// ours is the strength that the orders put on a cell, or absent.
func (t *tactics) ours(c cell) int {
	if t.terrain[c] != mine && t.visitors[c] == 0 {
		return absent
	}
	return min(maxStrength, int(t.incoming[c]))
}

// rate sums, over the samples, the value left of our piece on c, minus the value left
// of the enemy pieces that it hits.
func (t *tactics) rate(c cell) (sum int) {
	if piece := t.ours(c); piece != absent {
		for _, damage := range t.sampled[c].damage {
			sum += t.valueAfterDamage(c, piece, int(damage))
		}
	}
	for _, e := range t.around[c] {
		if t.terrain[e] == mine {
			continue
		}
		damage := absent
		for _, n := range t.around[e] {
			if piece := t.ours(n); piece != absent {
				damage = max(0, damage) + piece
			}
		}
		for _, piece := range t.sampled[e].piece {
			sum -= t.valueAfterDamage(e, int(piece), damage)
		}
	}
	return sum
}

// valueAfterDamage returns the value of a piece and its cell after the piece takes
// damage.
func (t *tactics) valueAfterDamage(c cell, piece, damage int) int {
	if piece <= damage {
		return 0
	}
	return piece - max(0, damage) + t.cellValue[t.production[c]]
}
