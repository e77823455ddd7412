package halite

const maxTrailLength = 8

// A trail is a path of neutral cells that leads away from its first cell.
type trail struct {
	value float64
	cells [maxTrailLength]cell
	// length is 0 if the trail has not been searched for yet.
	length uint8
	// strength is the cells' total strength when the trail was found.
	strength int16
}

// trails finds the best trail from each cell, and caches the trail until its cells
// change.
type trails struct {
	best    []trail
	length  int
	cost    float64
	weights [maxTrailLength]float64
	// path and found belong to the search under way.
	path  [maxTrailLength]cell
	found *trail
}

func newTrails(d *claimsConfig, size int) trails {
	t := trails{best: make([]trail, size), length: int(d.trailLength), cost: d.captureCost}
	weight := 1.0
	for i := range t.weights {
		t.weights[i] = weight
		weight *= d.trailDecay
	}
	return t
}

// value returns the production per point of strength along the best trail from an
// unclaimed cell.
func (t *trails) value(s *view, c cell) float64 {
	best := &t.best[c]
	if !best.isCurrent(s) {
		t.found = best
		best.value = -1
		t.extend(s, c, 0, 0, 0, 0)
		best.strength = best.strengthNow(s)
	}
	return best.value
}

func (t *trail) isCurrent(s *view) bool {
	for _, c := range t.cells[:t.length] {
		if s.terrain[c] != unclaimed {
			return false
		}
	}
	return t.length > 0 && t.strength == t.strengthNow(s)
}

func (t *trail) strengthNow(s *view) (sum int16) {
	for _, c := range t.cells[:t.length] {
		sum += int16(s.strength(c))
	}
	return sum
}

// extend adds a cell to t.path. banned has a bit for each direction that would lead
// back.
func (t *trails) extend(s *view, c cell, depth int, gain, cost float64, banned uint8) {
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
		if n := s.around[c][o]; banned>>o&1 == 0 && s.terrain[n] == unclaimed {
			t.extend(s, n, depth+1, gain, cost, banned|1<<o.reversed())
		}
	}
}
