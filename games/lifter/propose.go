package lifter

import "math"

// The probability of each kind of edit. The remaining edits are new endings. If the
// route misses no item, collectShare goes to reordering.
const (
	collectShare = 0.2
	reorderShare = 0.4
	detourShare  = 0.36
)

const (
	// Most random edits make the route too long, and estimateEdit shows that far more
	// cheaply than a replay. So propose tries up to this many edits of one kind.
	maxProposals = 40
	// Until the route wins, this share of edits has no deadline and may be estimated up to
	// relaxedTurns too long, because such an edit may reach more lambdas.
	relaxedShare = 0.7
	relaxedTurns = 30
)

// propose chooses the next edit. The search will accept a route that is up to slack
// turns longer.
func (c *candidate) propose(slack int32) {
	e := &c.edit
	end := c.route.lastTurn()
	*e = edit{keep: end, segments: e.segments[:0], deadline: noLimit}
	if !c.current.finished {
		return
	}
	if c.endingBudget > 0 {
		c.proposeNewEnding(c.rng.Int32N(8 << c.rng.IntN(8)))
		return
	}
	kind := c.rng.Float64()
	if kind < collectShare && len(c.missing) > 0 {
		c.proposeCollect()
		return
	}
	// The extra turn allows for an item that a new path collects by chance.
	deadline := end + slack + 1
	maxLength := end + slack + 1
	if !c.current.won && c.rng.Float64() < relaxedShare {
		deadline = noLimit
		maxLength += relaxedTurns
	}
	for range maxProposals {
		*e = edit{segments: e.segments[:0], deadline: deadline}
		switch {
		case kind < collectShare+reorderShare && end > 3:
			c.proposeReorder()
		case kind < collectShare+reorderShare+detourShare:
			c.proposeDetour()
		default:
			c.proposeNewEnding((c.lastEditableTurn() - c.randomTurn()) >> c.rng.IntN(4))
		}
		if c.estimateEdit() <= maxLength {
			return
		}
	}
}

// proposeDetour leaves the route, for a detour or only for another path, and rejoins
// the route a little later.
func (c *candidate) proposeDetour() {
	e := &c.edit
	end := c.route.lastTurn()
	e.keep = c.promisingTurn()
	here := c.route.turns[e.keep].at
	switch c.rng.IntN(8) {
	case 0, 1:
		e.detour = detour{kind: detourRandomWalk}
	case 2, 3:
		e.detour = detour{detourNearby, c.placeNear(here, 2)}
	case 4:
		e.detour = detour{detourNearby, c.placeNear(here, 12)}
	}
	// Rejoining at the next waypoint removes any earlier detours in this leg.
	_, rejoin := c.route.legAfter(e.keep)
	if c.rng.IntN(2) == 0 {
		rejoin = min(rejoin, e.keep+c.rng.Int32N(1+c.rng.Int32N(16)))
	} else if !c.current.won && c.rng.IntN(4) == 0 {
		_, rejoin = c.route.legAfter(rejoin)
	}
	if rejoin < end || c.current.atLift || c.route.lastWaypoint().turn == end && e.keep < end {
		e.segments = append(e.segments, segment{rejoin, end})
	}
}

// proposeCollect adds a detour to something in c.missing, from a turn at which the
// route passes nearby.
func (c *candidate) proposeCollect() {
	e := &c.edit
	at := c.missing[c.rng.IntN(len(c.missing))]
	e.keep = c.turnNear(at)
	e.detour = detour{detourVisit, at}
	if c.rng.IntN(2) == 0 {
		e.detour.kind = detourNearbyThenVisit
	}
	if _, rejoin := c.route.legAfter(e.keep); rejoin <= c.route.lastWaypoint().turn && rejoin > e.keep {
		e.segments = append(e.segments, segment{rejoin, c.route.lastTurn()})
	}
}

// proposeNewEnding removes the last turns of the route, which the greedy completion
// then replaces.
func (c *candidate) proposeNewEnding(turns int32) {
	c.edit.keep = max(0, c.lastEditableTurn()-turns)
	c.edit.detour = detour{detourNearby, c.placeNear(c.route.turns[c.edit.keep].at, 12)}
}

// lastEditableTurn returns the last turn after which an edit may begin.
func (c *candidate) lastEditableTurn() int32 {
	if c.current.atLift {
		return max(0, c.route.lastTurn()-1)
	}
	return c.route.lastTurn()
}

// cheapReplayTurns is the length up to which the cost of a replay is ignored.
const cheapReplayTurns = 2048

// randomTurn is uniform on a short route. On a long route it prefers late turns,
// because every turn after an edit must be replayed.
func (c *candidate) randomTurn() int32 {
	last := c.lastEditableTurn()
	span := float64(last + 1)
	if span > cheapReplayTurns {
		span = min(span, cheapReplayTurns/math.Pow(1-c.rng.Float64(), 1.2))
	}
	return last - c.rng.Int32N(int32(span))
}

// promisingTurn returns a random turn. For a route that does not win, it prefers turns
// near a missed item, near the lift, and at the end of the route.
func (c *candidate) promisingTurn() int32 {
	last := c.lastEditableTurn()
	switch where := c.rng.IntN(8); {
	case c.current.won:
	case where < 4 && last < cheapReplayTurns && len(c.missing) > 0:
		return c.turnNear(c.missing[c.rng.IntN(len(c.missing))])
	case where < 4 && last < cheapReplayTurns && c.distances.lift != 0:
		return c.turnNear(c.distances.lift)
	case where == 7 && !c.current.atLift:
		return last - c.rng.Int32N(min(last+1, maxTailLength))
	}
	return c.randomTurn()
}

// turnNear samples some random turns, and returns the turn at which the robot is
// nearest to the given place.
func (c *candidate) turnNear(at place) (nearest int32) {
	toGoal := c.distances.heuristicTo(at)
	minDistance := int32(noLimit)
	turns := c.lastEditableTurn() + 1
	for range 1 + c.rng.Int32N(max(16, turns/8)) {
		t := c.rng.Int32N(turns)
		if distance := toGoal.from(c.route.turns[t].at); distance < minDistance {
			nearest = t
			minDistance = distance
		}
	}
	return nearest
}

// placeNear returns a random place within radius of centre that is not a wall or a
// lift. If it finds none, it returns centre.
func (c *candidate) placeNear(centre place, radius int) place {
	m := c.distances.mine
	for range 4 {
		x := int(centre%m.up) + c.rng.IntN(2*radius+1) - radius
		y := int(centre/m.up) + c.rng.IntN(2*radius+1) - radius
		if at := m.at(max(1, min(x, m.width)), max(1, min(y, m.height))); !m.cells[at].isFixed() {
			return at
		}
	}
	return centre
}
