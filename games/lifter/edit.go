package lifter

// An edit describes a new route by the parts of the old one.
type edit struct {
	// keep is the last turn that stays as it is.
	keep int32
	// errand is something new to do first.
	errand errand
	// stretches are then driven in order.
	stretches []stretch
	// deadline is the turn by which the new route must end to be worth having.
	// With one, the edit is also given up at the first stop that it misses.
	deadline int32
}

// A stretch is a run of the old route's turns. The robot goes to where it was
// after the first, and on from there to where it was after the last, which may
// be earlier.
type stretch struct{ first, last int32 }

func (s stretch) length() int32 { return max(s.last-s.first, s.first-s.last) }

// estimate is how many turns some stretches would take from a place, if no rock
// got in the way.
func (c *candidate) estimate(from place, stretches []stretch) (turns int32) {
	for _, s := range stretches {
		turns += c.atlas.distance(from, c.route.turns[s.first].at) + s.length()
		from = c.route.turns[s.last].at
	}
	return turns
}

// estimateEdit is the turn at which the edited route would end.
func (c *candidate) estimateEdit() int32 {
	e := &c.edit
	from, turns := c.route.turns[e.keep].at, e.keep
	if e.errand.at != 0 {
		from, turns = e.errand.at, turns+c.atlas.distance(from, e.errand.at)
	}
	return turns + c.estimate(from, e.stretches)
}

// perform drives the edit. It gives up once the result cannot be worth having.
func (c *candidate) perform() bool {
	e := &c.edit
	if !c.runErrand() {
		return false
	}
	for i, s := range e.stretches {
		deadline := e.deadline - c.estimate(c.route.turns[s.last].at, e.stretches[i+1:])
		if s.first <= s.last && !c.follow(s, deadline) || s.first > s.last && !c.retrace(s, deadline) {
			return false
		}
	}
	return true
}

// follow drives a stretch by its old moves where they still work, since those
// may hold some delicate handling of rocks, and by new paths where they do not.
func (c *candidate) follow(s stretch, deadline int32) bool {
	p, turns, stops := &c.pilot, c.route.turns, c.route.stops
	next := c.route.stopFrom(s.first)
	// Unless it is astray, the robot is where the old route was after turn t.
	t, astray := s.first, true
	if (next == len(stops) || stops[next].turn != t) && !c.isTaken(next) {
		astray = !c.reach(turns[t].at, deadline-s.length())
	}
	repeat := func(until int32) {
		for ; !astray && t < until; t++ {
			astray = !p.try(turns[t+1].move) || p.robot != turns[t+1].at
		}
	}
	for ; next < len(stops) && stops[next].turn <= s.last && !p.Done(); next++ {
		if c.isTaken(next) {
			astray = true
			continue
		}
		if !astray && s.last == c.route.lastTurn() && t > c.edit.keep && p.turn == t && p.gridHash == turns[t].gridHash {
			return false // The rest would be the same too.
		}
		goal := stops[next]
		repeat(goal.turn)
		t = goal.turn
		if astray {
			astray = !c.reach(goal.at, deadline-(s.last-t))
		}
		if astray && c.edit.deadline < noLimit {
			return false
		}
	}
	repeat(s.last)
	return true
}

// retrace drives a stretch backwards: half of the time by its old cells for as
// long as that works, and otherwise from stop to stop.
func (c *candidate) retrace(s stretch, deadline int32) bool {
	p, turns, stops := &c.pilot, c.route.turns, c.route.stops
	if c.random.IntN(2) == 0 && c.reach(turns[s.first].at, deadline-s.length()) {
		for ; s.first > s.last && p.robot == turns[s.first].at; s.first-- {
			if move := turns[s.first].move; move < moveWait && !p.try(move^1) {
				break
			}
		}
	}
	for i := c.route.stopFrom(s.first+1) - 1; i > 0 && stops[i].turn >= s.last; i-- {
		if !c.isTaken(i) && !c.reach(stops[i].at, deadline-(stops[i].turn-s.last)) && c.edit.deadline < noLimit {
			return false
		}
	}
	return true
}

// reach travels to a place, if the way is not much longer than it looks: the
// search for one that is cut off would cover a whole large mine.
func (c *candidate) reach(goal place, deadline int32) bool {
	return c.pilot.travel(goal, c.limitDetour(goal, deadline))
}

func (c *candidate) limitDetour(goal place, deadline int32) int32 {
	const longestDetour = 80
	return min(deadline, c.pilot.turn+2*c.atlas.distance(c.pilot.robot, goal)+longestDetour)
}

// isTaken reports whether a stop's loot has been picked up on the way to
// something else. A lambda from a horock may just not have landed yet.
func (c *candidate) isTaken(index int) bool {
	if index == len(c.route.stops) {
		return false
	}
	at := c.route.stops[index].at
	return c.atlas.cells[at].isLoot() && !c.pilot.cell(at).isLoot()
}
