package main

// One change in farOdds tries any city, since a cluster's neighbours never lead out of it.
const farOdds = 32

// Change puts a city next to one of its neighbours, in one of two ways.
func (t *tour) Change(floor float64) (steps int) {
	t.reversed = t.reversed[:0]
	t.oldLength = t.length
	if len(t.order) <= 3 { // There is only one tour.
		return 1
	}
	a := t.random.IntN(len(t.order))
	c := t.near[a][t.random.IntN(len(t.near[a]))]
	if t.random.IntN(farOdds) == 0 {
		c = t.random.IntN(len(t.order))
	}
	direction := 2*t.random.IntN(2) - 1
	if t.random.IntN(2) == 0 {
		t.twoOpt(a, c, direction, floor)
	} else {
		t.orOpt(a, c, direction, floor)
	}
	return 1
}

// twoOpt turns a b ... c d into a c ... b d.
func (t *tour) twoOpt(a, c, direction int, floor float64) {
	b, d := t.after(a, direction), t.after(c, direction)
	if a != c && t.lengthen(t.distance(a, c)+t.distance(b, d)-t.distance(a, b)-t.distance(c, d), floor) {
		t.exchange(a, b, c, d)
	}
}

// orOpt moves the path a ... b, of up to three cities, to between c and d.
func (t *tour) orOpt(a, c, direction int, floor float64) {
	count := 1 + t.random.IntN(3)
	side := 2*t.random.IntN(2) - 1
	b, d := t.after(a, (count-1)*direction), t.after(c, side)
	inPath := func(city int) bool { return t.wrap((t.position[city]-t.position[a])*direction) < count }
	if inPath(c) || inPath(d) {
		return
	}
	from, to := t.after(a, -direction), t.after(b, direction)
	added := t.distance(from, to) + t.distance(c, a) + t.distance(b, d)
	removed := t.distance(from, a) + t.distance(b, to) + t.distance(c, d)
	if !t.lengthen(added-removed, floor) {
		return
	}
	if side == direction {
		t.exchange(from, a, c, d)
		t.exchange(from, c, to, b)
		t.exchange(c, b, a, d)
	} else {
		t.exchange(from, a, d, c)
		t.exchange(from, d, to, b)
	}
}

// lengthen adds to the length, unless the search would undo that. Most changes end here, and reverse nothing.
func (t *tour) lengthen(extra int64, floor float64) bool {
	if -float64(t.length+extra) < floor {
		return false
	}
	t.length += extra
	return true
}
