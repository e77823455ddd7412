package halite

// samples is how many sets of enemy orders a fight is rated against.
const samples = 16

// absent stands for no piece, which differs from one of strength 0.
const absent = -1

// enemySamples is the enemy's effect on one cell, in each sample.
type enemySamples struct {
	// piece is the enemy's strength on the cell, and damage is what our piece there would
	// take. Either may be absent.
	piece, damage [samples]int16
}

// sample draws random enemy orders near the fronts, and fills t.sampled.
func (t *tactics) sample(expected []order) {
	var nothing enemySamples
	for i := range samples {
		nothing.piece[i] = absent
		nothing.damage[i] = absent
	}
	for c := range t.sampled {
		t.sampled[c] = nothing
	}
	for _, c := range t.enemies {
		if !t.nearFront(c) {
			continue
		}
		for i := range samples {
			o := expected[c]
			if t.rng.Float64() >= t.trust {
				o = t.guess(c)
			}
			left := &t.sampled[c].piece[i]
			arrived := &t.sampled[t.around[c][o]].piece[i]
			*left = max(0, *left)
			*arrived = min(maxStrength, max(0, *arrived)+int16(t.strengthAfter(c, o)))
		}
	}
	for c := range t.sampled {
		if t.sampled[c].piece == nothing.piece {
			continue
		}
		for _, n := range t.around[c] {
			damages := &t.sampled[n].damage
			for i, piece := range t.sampled[c].piece {
				if piece != absent {
					damages[i] = max(0, damages[i]) + piece
				}
			}
		}
	}
}

func (t *tactics) nearFront(c cell) bool {
	for _, n := range t.around[c] {
		if t.inRange(n) {
			return true
		}
	}
	return false
}

// guess returns a likely order for an enemy piece: a weak piece stays still, and a
// strong piece usually advances.
func (t *tactics) guess(c cell) order {
	atFront := t.touches(c, front)
	if t.strength(c) == 0 || !atFront && !t.hasGrownFor(c, 5) {
		return still
	}
	options := [9]order{still}
	count := 1
	for o := north; o <= west; o++ {
		if n := t.around[c][o]; t.terrain[n] == front || !atFront && t.terrain[n] == enemy && t.inRange(n) {
			options[count] = o
			options[count+1] = o
			count += 2
		}
	}
	return options[t.rng.IntN(count)]
}
