package lifter

import "math"

// The shares of the kinds of edit. The rest are new endings, and a route that
// misses nothing is reordered in place of fetching.
const (
	fetchShare   = 0.2
	reorderShare = 0.4
	detourShare  = 0.36
)

const (
	// Most random edits are plainly too long, which is far cheaper to see than to
	// replay. So one kind of edit is drawn up to this many times.
	proposals = 40
	// Before a win most edits are bold. They may look some turns too long, since
	// they may pay by reaching more lambdas.
	boldShare = 0.7
	boldness  = 30
)

// propose chooses the next edit. The route may get slack turns longer and
// still be kept.
func (c *candidate) propose(slack int32) {
	e := &c.edit
	end := c.route.lastTurn()
	*e = edit{keep: end, stretches: e.stretches[:0], deadline: noLimit}
	if !c.current.finished {
		return
	}
	if c.endingsOwed > 0 {
		c.proposeNewEnding(c.random.Int32N(8 << c.random.IntN(8)))
		return
	}
	kind := c.random.Float64()
	if kind < fetchShare && len(c.missing) > 0 {
		c.proposeFetch()
		return
	}
	// The extra turn allows for loot that a new path happens to pass.
	deadline, longest := end+slack+1, end+slack+1
	if !c.current.won && c.random.Float64() < boldShare {
		deadline = noLimit
		longest = longest + boldness
	}
	for range proposals {
		*e = edit{stretches: e.stretches[:0], deadline: deadline}
		switch {
		case kind < fetchShare+reorderShare && end > 3:
			c.proposeReorder()
		case kind < fetchShare+reorderShare+detourShare:
			c.proposeDetour()
		default:
			c.proposeNewEnding((c.lastOpenTurn() - c.anyTurn()) >> c.random.IntN(4))
		}
		if c.estimateEdit() <= longest {
			return
		}
	}
}

// proposeDetour leaves the route for an errand or just for another path, and
// joins it again a little later.
func (c *candidate) proposeDetour() {
	e := &c.edit
	end := c.route.lastTurn()
	e.keep = c.busyTurn()
	here := c.route.turns[e.keep].at
	switch c.random.IntN(8) {
	case 0, 1:
		e.errand = errand{kind: wander}
	case 2, 3:
		e.errand = errand{meddle, c.placeNear(here, 2)}
	case 4:
		e.errand = errand{meddle, c.placeNear(here, 12)}
	}
	// Going straight to the next stop drops whatever detours led to it.
	_, rejoin := c.route.legAfter(e.keep)
	if c.random.IntN(2) == 0 {
		rejoin = min(rejoin, e.keep+c.random.Int32N(1+c.random.Int32N(16)))
	} else if !c.current.won && c.random.IntN(4) == 0 {
		_, rejoin = c.route.legAfter(rejoin)
	}
	if rejoin < end || c.current.home || c.route.lastStop().turn == end && e.keep < end {
		e.stretches = append(e.stretches, stretch{rejoin, end})
	}
}

// proposeFetch goes for something that the route leaves behind, from a turn near it.
func (c *candidate) proposeFetch() {
	e := &c.edit
	at := c.missing[c.random.IntN(len(c.missing))]
	e.keep = c.turnNear(at)
	e.errand = errand{visit, at}
	if c.random.IntN(2) == 0 {
		e.errand.kind = meddleAndVisit
	}
	if _, rejoin := c.route.legAfter(e.keep); rejoin <= c.route.lastStop().turn && rejoin > e.keep {
		e.stretches = append(e.stretches, stretch{rejoin, c.route.lastTurn()})
	}
}

// proposeNewEnding drops the last turns of the route, to be done again greedily.
func (c *candidate) proposeNewEnding(turns int32) {
	c.edit.keep = max(0, c.lastOpenTurn()-turns)
	c.edit.errand = errand{meddle, c.placeNear(c.route.turns[c.edit.keep].at, 12)}
}

// lastOpenTurn is the last after which the route may go another way.
func (c *candidate) lastOpenTurn() int32 {
	if c.current.home {
		return max(0, c.route.lastTurn()-1)
	}
	return c.route.lastTurn()
}

// cheapReplay is how many turns can be replayed without a second thought.
const cheapReplay = 2048

// anyTurn is uniform on a short route. On a long one it leans towards the end,
// since all that follows an edit must be replayed.
func (c *candidate) anyTurn() int32 {
	last := c.lastOpenTurn()
	span := float64(last + 1)
	if span > cheapReplay {
		span = min(span, cheapReplay/math.Pow(1-c.random.Float64(), 1.2))
	}
	return last - c.random.Int32N(int32(span))
}

// busyTurn leans towards where a route that does not win goes wrong: near what
// it misses, and at its end.
func (c *candidate) busyTurn() int32 {
	last := c.lastOpenTurn()
	switch where := c.random.IntN(8); {
	case c.current.won:
	case where < 4 && last < cheapReplay && len(c.missing) > 0:
		return c.turnNear(c.missing[c.random.IntN(len(c.missing))])
	case where < 4 && last < cheapReplay && c.atlas.lift != 0:
		return c.turnNear(c.atlas.lift)
	case where == 7 && !c.current.home:
		return last - c.random.Int32N(min(last+1, longestTail))
	}
	return c.anyTurn()
}

// turnNear returns the nearest to a place of some random turns.
func (c *candidate) turnNear(at place) (nearest int32) {
	compass := c.atlas.toward(at)
	least := int32(noLimit)
	turns := c.lastOpenTurn() + 1
	for range 1 + c.random.Int32N(max(16, turns/8)) {
		t := c.random.Int32N(turns)
		if distance := compass.from(c.route.turns[t].at); distance < least {
			nearest = t
			least = distance
		}
	}
	return nearest
}

// placeNear returns a place within reach of a centre that is not wall, or else the centre.
func (c *candidate) placeNear(centre place, reach int) place {
	m := c.atlas.mine
	for range 4 {
		x := int(centre%m.up) + c.random.IntN(2*reach+1) - reach
		y := int(centre/m.up) + c.random.IntN(2*reach+1) - reach
		if at := m.at(max(1, min(x, m.width)), max(1, min(y, m.height))); !m.cells[at].isFixed() {
			return at
		}
	}
	return centre
}
