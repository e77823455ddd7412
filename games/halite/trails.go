package halite

const longestTrail = 8

// A trail is a path of neutral cells that leads away from its first.
type trail struct {
	value float64
	cells [longestTrail]cell
	// length is 0 if the trail is yet to be found.
	length uint8
	// strength is that of the cells when it was found.
	strength int16
}

// trails finds the best trail from each cell, and keeps it for as long as its cells stay as they were.
type trails struct {
	best    []trail
	length  int
	cost    float64
	weights [longestTrail]float64
	// path and found belong to the search under way.
	path  [longestTrail]cell
	found *trail
}

func newTrails(d *claimsDesign, size int) trails {
	t := trails{best: make([]trail, size), length: int(d.trailLength), cost: d.captureCost}
	for i, weight := 0, 1.0; i < longestTrail; i, weight = i+1, weight*d.trailDecay {
		t.weights[i] = weight
	}
	return t
}

// value is the production for each point of strength along the best trail from a wild cell.
func (t *trails) value(s *survey, c cell) float64 {
	best := &t.best[c]
	if !best.stands(s) {
		t.found = best
		best.value = -1
		t.extend(s, c, 0, 0, 0, 0)
		best.strength = best.strengthNow(s)
	}
	return best.value
}

func (t *trail) stands(s *survey) bool {
	for _, c := range t.cells[:t.length] {
		if s.terrain[c] != wild {
			return false
		}
	}
	return t.length > 0 && t.strength == t.strengthNow(s)
}

func (t *trail) strengthNow(s *survey) (sum int16) {
	for _, c := range t.cells[:t.length] {
		sum += int16(s.strength(c))
	}
	return sum
}

// extend adds a cell to the path. Banned has a bit for each direction that would lead back.
func (t *trails) extend(s *survey, c cell, depth int, gain, cost float64, banned uint8) {
	t.path[depth] = c
	gain += float64(t.weights[depth] * float64(s.production[c]))
	cost += float64(max(1, s.sites[c].strength)) + t.cost
	if gain > t.found.value*cost {
		t.found.value = gain / cost
		t.found.cells = t.path
		t.found.length = uint8(depth + 1)
	}
	if depth+1 == t.length {
		return
	}
	for o := north; o <= west; o++ {
		if n := s.around[c][o]; banned>>o&1 == 0 && s.terrain[n] == wild {
			t.extend(s, n, depth+1, gain, cost, banned|1<<o.reversed())
		}
	}
}
