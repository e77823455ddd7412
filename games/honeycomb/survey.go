package honeycomb

// A layer is the falling unit with its pivot in one row. Its masks are by turn,
// and hold the pivot's columns.
type layer struct {
	fit, reach [mostTurns]mask
	// wanted are the placements for which the router is to find a way, and
	// toWanted is how many rows down the nearest are.
	wanted   [mostTurns]mask
	toWanted int
	leads    [mostTurns]leader
}

// survey finds all that the falling unit can reach. It goes by whole rows at a
// time and knows nothing of phrases, so it is cheap.
func (r *router) survey(s *state) {
	r.state, r.unit, r.layers = s, s.shape(), r.layers[:0]
	var entering [mostTurns]mask
	entering[s.falling.turn] = column(s.falling.x)
	for y, falling := s.falling.y, true; falling; y++ {
		r.layers = append(r.layers, layer{})
		l := &r.layers[len(r.layers)-1]
		falling = false
		for turn := range r.unit.period {
			l.fit[turn] = r.fitting(y, turn)
			l.reach[turn] = entering[turn].and(l.fit[turn])
			falling = falling || !l.reach[turn].empty()
		}
		l.spread(r.unit.period)
		for turn, reach := range l.reach[:r.unit.period] {
			entering[turn] = reach.or(reach.step(y&1*2 - 1))
		}
	}
}

func (r *router) fitting(y, turn int) mask {
	footprint := &r.unit.turns[turn]
	if y+footprint.top < 0 || y+footprint.bottom >= r.height {
		return mask{}
	}
	fit := mask{1<<64 - 1, 1<<64 - 1}
	for _, member := range footprint.members[y&1] {
		fit = fit.and(r.inside.without(r.state.rows[y+member.y]).shifted(-member.x))
	}
	return fit
}

// spread adds what sideways moves and turns reach.
func (l *layer) spread(period int) {
	for turn, settled := 0, 0; settled < period; settled++ {
		next, previous := turn+1, turn-1
		if next == period {
			next = 0
		}
		if previous < 0 {
			previous = period - 1
		}
		before := l.reach[turn]
		reach := before.or(l.reach[next].or(l.reach[previous]).and(l.fit[turn]))
		open := l.fit[turn].without(reach)
		l.reach[turn] = reach.or(reach.slid(1, open)).or(reach.slid(-1, open))
		if l.reach[turn] != before {
			settled = 0
		}
		turn = next
	}
}

// layer returns that of a pivot's row. The last is the first that cannot be reached.
func (r *router) layer(y int) *layer { return &r.layers[y-r.state.falling.y] }

func (r *router) lastRow() int { return r.state.falling.y + len(r.layers) - 2 }

func (r *router) reaches(at pose) bool {
	return r.state.falling.y <= at.y && at.y <= r.lastRow() && r.layer(at.y).reach[at.turn].has(at.x)
}

// lockable returns the columns of a row and a turn from which some command is blocked.
func (r *router) lockable(y, turn int) mask {
	free := r.layer(y).reach[turn]
	for c := moveWest; c <= turnBack; c++ {
		to := pose{y: y, turn: turn}.after(c, r.unit.period)
		free = free.and(r.layer(to.y).fit[to.turn].step(-to.x))
	}
	return r.layer(y).reach[turn].without(free)
}
