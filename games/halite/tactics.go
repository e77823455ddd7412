package halite

import "math/rand/v2"

type tacticsDesign struct{ passes, trust, cellWorth, push float64 }

// tactics improves a field's orders near the enemy, one piece at a time. It
// takes all other players for one, and looks one turn ahead.
type tactics struct {
	tacticsDesign
	*field
	random *rand.Rand
	// fighters are the pieces that could be hit this turn, strongest first.
	fighters []cell
	// planned has the field's order for each of them, by cell.
	planned   []order
	prospects []prospect
	// visitors counts the pieces that the orders put on each cell.
	visitors []uint8
	// stake is the worth of owning a cell, by its production.
	stake [maxStrength + 1]int
}

func newTactics(d tacticsDesign, f *field, random *rand.Rand) *tactics {
	size := len(f.terrain)
	t := &tactics{
		tacticsDesign: d, field: f, random: random,
		planned: make([]order, size), prospects: make([]prospect, size), visitors: make([]uint8, size),
	}
	for production := range t.stake {
		t.stake[production] = 1 + int(d.cellWorth*float64(production))
	}
	return t
}

// findFighters leaves alone the pieces that are taking a neutral cell. It reports whether there are others.
func (t *tactics) findFighters(orders []order) bool {
	t.fighters = t.fighters[:0]
	for _, c := range t.ranked[:len(t.pieces)] {
		if !t.open(t.around[c][orders[c]]) {
			continue
		}
		for _, n := range t.around[c] {
			if t.open(n) && t.inRange(n) {
				t.fighters = append(t.fighters, c)
				break
			}
		}
	}
	return len(t.fighters) > 0
}

// improve changes the fighters' orders, given those that the enemy is expected to give.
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
				o := t.reconsider(c, orders[c], t.planned[c])
				orders[c], changed = o, changed || o != orders[c]
			}
		}
	}
}

// reconsider returns a piece's best order, given all the others, and carries it out in place of the current one.
func (t *tactics) reconsider(c cell, current, planned order) order {
	t.shift(c, current, -1)
	best, highest := current, -barred
	for o, to := range t.around[c] {
		o := order(o)
		if !t.open(to) {
			continue
		}
		before := t.rate(to)
		t.shift(c, o, 1)
		gain := t.rate(to) - before + samples*t.leaning(c, o, planned)
		t.shift(c, o, -1)
		if gain > highest || gain == highest && o == planned {
			best = o
			highest = gain
		}
	}
	t.shift(c, best, 1)
	return best
}

// shift adds an order's effect or, with a sign of -1, takes it away.
func (t *tactics) shift(c cell, o order, sign int) {
	to := t.around[c][o]
	t.landing[to] += int16(sign * t.brings(c, o))
	t.visitors[to] += uint8(sign)
}

// leaning is what an order is worth beyond this turn.
func (t *tactics) leaning(c cell, o, planned order) int {
	push := int(t.push * float64(t.strength(c)))
	switch {
	case o == still:
		return 0
	case t.potential[t.around[c][o]] >= t.potential[c]:
		return -push
	case o == planned:
		return push + t.yield(c)
	}
	return push
}

// ours is the strength that the orders put on a cell, or absent.
func (t *tactics) ours(c cell) int {
	if t.terrain[c] != mine && t.visitors[c] == 0 {
		return absent
	}
	return min(maxStrength, int(t.landing[c]))
}

// rate sums, over the samples, all that depends on our strength on a cell: what
// is left of it, less what is left of the enemies that it hits.
func (t *tactics) rate(c cell) (sum int) {
	if piece := t.ours(c); piece != absent {
		for _, blow := range t.prospects[c].blow {
			sum += t.remains(c, piece, int(blow))
		}
	}
	for _, e := range t.around[c] {
		if t.terrain[e] == mine {
			continue
		}
		blow := absent
		for _, n := range t.around[e] {
			if piece := t.ours(n); piece != absent {
				blow = max(0, blow) + piece
			}
		}
		for _, piece := range t.prospects[e].piece {
			sum -= t.remains(e, int(piece), blow)
		}
	}
	return sum
}

// remains is the worth of a piece and its cell after a blow.
func (t *tactics) remains(c cell, piece, blow int) int {
	if piece <= blow {
		return 0
	}
	return piece - max(0, blow) + t.stake[t.production[c]]
}
