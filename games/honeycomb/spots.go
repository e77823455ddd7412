package honeycomb

import "slices"

// findSpots leaves the most promising placements of the latest survey.
func (s *state) findSpots() {
	c, r := &s.sim.chooser, &s.sim.router
	c.spots = c.spots[:0]
	c.trial = append(c.trial[:0], s.rows...)
	c.rowWorths = c.rowWorths[:0]
	var above mask
	var worth float64
	for y, row := range s.rows {
		c.rowWorths = append(c.rowWorths, s.sim.rater.row(y, row, above))
		above = row
		worth += c.rowWorths[y]
	}
	skyline := slices.IndexFunc(s.rows, func(row mask) bool { return !row.empty() })
	if skyline < 0 {
		skyline = len(s.rows)
	}
	for y := r.lastRow(); y >= s.falling.y; y-- {
		for turn := range r.unit.period {
			// A unit can lock against a wall high in the air, but that is never wise.
			if y+r.unit.turns[turn].bottom+1 < skyline && len(c.spots) > 0 {
				continue
			}
			for columns := r.lockable(y, turn); !columns.empty(); {
				var x int
				x, columns = columns.next()
				c.spots = rank(c.spots, s.rateSpot(pose{y, x, turn}, worth), c.routed, func(s spot) float64 { return s.promise })
			}
		}
	}
	if at, forced := s.forcedSpot(); forced && !slices.ContainsFunc(c.spots, func(s spot) bool { return s.at == at }) {
		c.spots = append(c.spots, s.rateSpot(at, worth))
	}
}

// rateSpot tries a placement on a board of some worth. Unless rows are cleared,
// only the unit's own and the one below need rating again.
func (s *state) rateSpot(at pose, boardWorth float64) spot {
	c := &s.sim.chooser
	rater := &s.sim.rater
	unit := s.shape()
	result := spot{at: at}
	for _, member := range unit.members(at) {
		x, y := at.x+member.x, at.y+member.y
		c.trial[y] = c.trial[y].or(column(x))
		result.cells += mix(uint64(y)<<32, uint64(x))
	}
	top := at.y + unit.turns[at.turn].top
	end := min(at.y+unit.turns[at.turn].bottom+2, len(c.trial))
	lines := 0
	if slices.Contains(c.trial[top:end], s.sim.inside) {
		lines = s.sim.clearRows(c.trial)
		boardWorth = rater.board(c.trial)
		top = 0
		end = len(c.trial)
	} else {
		var above mask
		if top > 0 {
			above = c.trial[top-1]
		}
		for y := top; y < end; y++ {
			boardWorth = boardWorth + rater.row(y, c.trial[y], above) - c.rowWorths[y]
			above = c.trial[y]
		}
	}
	copy(c.trial[top:end], s.rows[top:end])

	result.worth = float64(lockPoints(len(unit.members(at)), lines, s.lastCleared)) + rater.boardShare(s.sim.length-s.locked-1)*boardWorth
	result.promise = result.worth + s.sim.speller.vocabularies[unit.period].pointsPerRow*float64(at.y)
	return result
}

// forcedSpot is where the unit locks if it goes on with a half-spelled, unused
// phrase. A long one can be had in no other way, however poor the placement.
func (s *state) forcedSpot() (at pose, forced bool) {
	aim := s.aim()
	if aim == 0 {
		return at, false
	}
	at = s.falling
	for _, char := range []byte(s.sim.phrases[aim-1][s.sim.speller.stems[s.stem].length:]) {
		next := at.after(commandOf[char], s.shape().period)
		if !s.sim.router.reaches(next) {
			return at, true
		}
		at = next
	}
	return at, false
}
