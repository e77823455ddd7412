package honeycomb

// A layer describes the falling unit with its pivot in one row. The masks are indexed
// by rotation, and hold columns of the pivot.
type layer struct {
	fit, reach [maxRotations]mask
	// targets are the placements that the router must reach. rowsToTarget is how many rows
	// down the nearest target is.
	targets      [maxRotations]mask
	rowsToTarget int
	best         [maxRotations]bestFront
}

// findReachable finds every pose that the falling unit can reach. It handles a whole
// row at once and ignores phrases, so it is cheap.
func (r *router) findReachable(s *state) {
	r.state = s
	r.unit = s.shape()
	r.layers = r.layers[:0]
	var entering [maxRotations]mask
	entering[s.falling.rotation] = column(s.falling.x)
	for y, falling := s.falling.y, true; falling; y++ {
		r.layers = append(r.layers, layer{})
		l := &r.layers[len(r.layers)-1]
		falling = false
		for rotation := range r.unit.period {
			l.fit[rotation] = r.fittingColumns(y, rotation)
			l.reach[rotation] = entering[rotation].and(l.fit[rotation])
			falling = falling || !l.reach[rotation].empty()
		}
		l.fillRow(r.unit.period)
		for rotation, reach := range l.reach[:r.unit.period] {
			entering[rotation] = reach.or(reach.step(y&1*2 - 1))
		}
	}
}

func (r *router) fittingColumns(y, rotation int) mask {
	footprint := &r.unit.rotations[rotation]
	if y+footprint.top < 0 || y+footprint.bottom >= r.height {
		return mask{}
	}
	fit := mask{1<<64 - 1, 1<<64 - 1}
	for _, member := range footprint.members[y&1] {
		fit = fit.and(r.inside.without(r.state.rows[y+member.y]).shifted(-member.x))
	}
	return fit
}

// fillRow adds to l.reach the poses that sideways moves and rotations reach.
func (l *layer) fillRow(period int) {
	for rotation, settled := 0, 0; settled < period; settled++ {
		next := rotation + 1
		previous := rotation - 1
		if next == period {
			next = 0
		}
		if previous < 0 {
			previous = period - 1
		}
		before := l.reach[rotation]
		reach := before.or(l.reach[next].or(l.reach[previous]).and(l.fit[rotation]))
		open := l.fit[rotation].without(reach)
		l.reach[rotation] = reach.or(reach.slid(1, open)).or(reach.slid(-1, open))
		if l.reach[rotation] != before {
			settled = 0
		}
		rotation = next
	}
}

// layer returns the layer for the pivot's row y. The last layer is the first row that
// the unit cannot reach.
func (r *router) layer(y int) *layer { return &r.layers[y-r.state.falling.y] }

func (r *router) lastRow() int { return r.state.falling.y + len(r.layers) - 2 }

func (r *router) reaches(at pose) bool {
	return r.state.falling.y <= at.y && at.y <= r.lastRow() && r.layer(at.y).reach[at.rotation].has(at.x)
}

// lockable returns the reachable columns of a row and rotation in which some command
// would lock the unit.
func (r *router) lockable(y, rotation int) mask {
	free := r.layer(y).reach[rotation]
	for c := moveWest; c <= turnCounterClockwise; c++ {
		to := pose{y: y, rotation: rotation}.after(c, r.unit.period)
		free = free.and(r.layer(to.y).fit[to.rotation].step(-to.x))
	}
	return r.layer(y).reach[rotation].without(free)
}
