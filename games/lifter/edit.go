package lifter

// An edit describes a new route by the parts of the old one.
type edit struct {
	// keep is the last turn that the edit does not change.
	keep int32
	// detour is played first, after the turn keep.
	detour detour
	// segments are played in order, after the detour.
	segments []segment
	// deadline is the last turn at which the new route may end. Unless deadline is noLimit,
	// the edit also fails at the first waypoint that the robot cannot reach.
	deadline int32
}

// A segment is a range of the old route's turns. The robot goes to its old place after
// turn first, then on to its old place after turn last. If last < first, the segment is
// played backwards.
type segment struct{ first, last int32 }

func (s segment) length() int32 { return max(s.last-s.first, s.first-s.last) }

// estimate returns how many turns the segments would take from a place, if no rock
// blocked the path.
func (c *candidate) estimate(from place, segments []segment) (turns int32) {
	for _, s := range segments {
		turns += c.distances.distance(from, c.route.turns[s.first].at) + s.length()
		from = c.route.turns[s.last].at
	}
	return turns
}

// estimateEdit is the turn at which the edited route would end.
func (c *candidate) estimateEdit() int32 {
	e := &c.edit
	from := c.route.turns[e.keep].at
	turns := e.keep
	if e.detour.at != 0 {
		turns += c.distances.distance(from, e.detour.at)
		from = e.detour.at
	}
	return turns + c.estimate(from, e.segments)
}

// applyEdit plays the edit. It returns false as soon as the edit cannot meet its
// deadline.
func (c *candidate) applyEdit() bool {
	e := &c.edit
	if !c.makeDetour() {
		return false
	}
	for i, s := range e.segments {
		deadline := e.deadline - c.estimate(c.route.turns[s.last].at, e.segments[i+1:])
		if s.first <= s.last && !c.follow(s, deadline) || s.first > s.last && !c.followBackwards(s, deadline) {
			return false
		}
	}
	return true
}

// follow plays a segment. It repeats the old moves while they still work, because they
// may move rocks in an exact order, and finds new paths elsewhere.
func (c *candidate) follow(s segment, deadline int32) bool {
	b := &c.builder
	turns := c.route.turns
	waypoints := c.route.waypoints
	next := c.route.waypointFrom(s.first)
	// Unless offRoute is true, the robot is where the old route was after turn t.
	t := s.first
	offRoute := true
	if (next == len(waypoints) || waypoints[next].turn != t) && !c.isCollected(next) {
		offRoute = !c.travelTo(turns[t].at, deadline-s.length())
	}
	repeat := func(until int32) {
		for ; !offRoute && t < until; t++ {
			offRoute = !b.try(turns[t+1].move) || b.robot != turns[t+1].at
		}
	}
	for ; next < len(waypoints) && waypoints[next].turn <= s.last && !b.Done(); next++ {
		if c.isCollected(next) {
			offRoute = true
			continue
		}
		if !offRoute && s.last == c.route.lastTurn() && t > c.edit.keep && b.turn == t && b.gridHash == turns[t].gridHash {
			return false // The state equals the old route's, so the edit has changed nothing.
		}
		goal := waypoints[next]
		repeat(goal.turn)
		t = goal.turn
		if offRoute {
			offRoute = !c.travelTo(goal.at, deadline-(s.last-t))
		}
		if offRoute && c.edit.deadline < noLimit {
			return false
		}
	}
	repeat(s.last)
	return true
}

// followBackwards plays a segment in reverse. Half of the time it first undoes the old
// steps for as long as that works. It plays the rest from waypoint to waypoint.
func (c *candidate) followBackwards(s segment, deadline int32) bool {
	b := &c.builder
	turns := c.route.turns
	waypoints := c.route.waypoints
	if c.rng.IntN(2) == 0 && c.travelTo(turns[s.first].at, deadline-s.length()) {
		for ; s.first > s.last && b.robot == turns[s.first].at; s.first-- {
			if move := turns[s.first].move; move < moveWait && !b.try(move^1) {
				break
			}
		}
	}
	for i := c.route.waypointFrom(s.first+1) - 1; i > 0 && waypoints[i].turn >= s.last; i-- {
		if !c.isCollected(i) && !c.travelTo(waypoints[i].at, deadline-(waypoints[i].turn-s.last)) && c.edit.deadline < noLimit {
			return false
		}
	}
	return true
}

// travelTo goes to goal, unless the path is much longer than the heuristic's estimate.
// Without that limit, a search for an unreachable goal would cover the whole mine.
func (c *candidate) travelTo(goal place, deadline int32) bool {
	return c.builder.travel(goal, c.travelDeadline(goal, deadline))
}

func (c *candidate) travelDeadline(goal place, deadline int32) int32 {
	const maxExtraTurns = 80
	return min(deadline, c.builder.turn+2*c.distances.distance(c.builder.robot, goal)+maxExtraTurns)
}

// isCollected reports whether the robot has already collected the item at a waypoint.
// Only the items of the initial map count, because a horock may not have broken yet.
func (c *candidate) isCollected(index int) bool {
	if index == len(c.route.waypoints) {
		return false
	}
	at := c.route.waypoints[index].at
	return c.distances.cells[at].isItem() && !c.builder.cell(at).isItem()
}
