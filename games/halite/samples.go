package halite

// samples is how many sets of enemy orders a fight is rated against.
const samples = 16

// absent stands for no piece, which differs from one of strength 0.
const absent = -1

// A prospect is what the enemy does to one cell, in each sample.
type prospect struct {
	// piece is the enemy's strength on the cell, and blow the damage to ours there. Either may be absent.
	piece, blow [samples]int16
}

// sample draws the enemy's orders near the fronts.
func (t *tactics) sample(expected []order) {
	var nothing prospect
	for i := range samples {
		nothing.piece[i] = absent
		nothing.blow[i] = absent
	}
	for c := range t.prospects {
		t.prospects[c] = nothing
	}
	for _, c := range t.enemies {
		if !t.nearFront(c) {
			continue
		}
		for i := range samples {
			o := expected[c]
			if t.random.Float64() >= t.trust {
				o = t.guess(c)
			}
			left, arrived := &t.prospects[c].piece[i], &t.prospects[t.around[c][o]].piece[i]
			*left = max(0, *left)
			*arrived = min(maxStrength, max(0, *arrived)+int16(t.brings(c, o)))
		}
	}
	for c := range t.prospects {
		if t.prospects[c].piece == nothing.piece {
			continue
		}
		for _, n := range t.around[c] {
			blows := &t.prospects[n].blow
			for i, piece := range t.prospects[c].piece {
				if piece != absent {
					blows[i] = max(0, blows[i]) + piece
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

// guess is a plausible order for an enemy piece: a weak one grows, and a strong one mostly advances.
func (t *tactics) guess(c cell) order {
	atFront := t.touches(c, front)
	if t.strength(c) == 0 || !atFront && !t.holds(c, 5) {
		return still
	}
	options := [9]order{still}
	count := 1
	for o := north; o <= west; o++ {
		if n := t.around[c][o]; t.terrain[n] == front || !atFront && t.terrain[n] == hostile && t.inRange(n) {
			options[count] = o
			options[count+1] = o
			count = count + 2
		}
	}
	return options[t.random.IntN(count)]
}
