package honeycomb

import "slices"

// findPlacements puts the most promising placements in chooser.rated. Call
// findReachable first.
func (s *state) findPlacements() {
	c, r := &s.sim.chooser, &s.sim.router
	c.rated = c.rated[:0]
	c.trial = append(c.trial[:0], s.rows...)
	c.rowValues = c.rowValues[:0]
	var above mask
	var value float64
	for y, row := range s.rows {
		c.rowValues = append(c.rowValues, s.sim.evaluator.row(y, row, above))
		above = row
		value += c.rowValues[y]
	}
	topFullRow := slices.IndexFunc(s.rows, func(row mask) bool { return !row.empty() })
	if topFullRow < 0 {
		topFullRow = len(s.rows)
	}
	for y := r.lastRow(); y >= s.falling.y; y-- {
		for rotation := range r.unit.period {
			// Skip locks against a wall above all full cells, which are never good placements.
			if y+r.unit.rotations[rotation].bottom+1 < topFullRow && len(c.rated) > 0 {
				continue
			}
			for columns := r.lockable(y, rotation); !columns.empty(); {
				var x int
				x, columns = columns.next()
				c.rated = insertRanked(c.rated, s.ratePlacement(pose{y, x, rotation}, value), c.maxRouted, func(s ratedPlacement) float64 { return s.priority })
			}
		}
	}
	if at, forced := s.forcedPlacement(); forced && !slices.ContainsFunc(c.rated, func(s ratedPlacement) bool { return s.at == at }) {
		c.rated = append(c.rated, s.ratePlacement(at, value))
	}
}

// ratePlacement rates a placement, given the board's value before the placement. Unless
// rows are cleared, only the unit's rows and the row below are rated again.
func (s *state) ratePlacement(at pose, boardValue float64) ratedPlacement {
	c := &s.sim.chooser
	evaluator := &s.sim.evaluator
	unit := s.shape()
	result := ratedPlacement{at: at}
	for _, member := range unit.members(at) {
		x, y := at.x+member.x, at.y+member.y
		c.trial[y] = c.trial[y].or(column(x))
		result.cells += mix(uint64(y)<<32, uint64(x))
	}
	top := at.y + unit.rotations[at.rotation].top
	end := min(at.y+unit.rotations[at.rotation].bottom+2, len(c.trial))
	lines := 0
	if slices.Contains(c.trial[top:end], s.sim.inside) {
		lines = s.sim.clearRows(c.trial)
		boardValue = evaluator.board(c.trial)
		top = 0
		end = len(c.trial)
	} else {
		var above mask
		if top > 0 {
			above = c.trial[top-1]
		}
		for y := top; y < end; y++ {
			boardValue = boardValue + evaluator.row(y, c.trial[y], above) - c.rowValues[y]
			above = c.trial[y]
		}
	}
	copy(c.trial[top:end], s.rows[top:end])

	result.value = float64(lockPoints(len(unit.members(at)), lines, s.lastCleared)) + evaluator.boardShare(s.sim.length-s.locked-1)*boardValue
	result.priority = result.value + s.sim.matcher.statsByPeriod[unit.period].pointsPerRow*float64(at.y)
	return result
}

// forcedPlacement returns where the unit locks if it continues the goal phrase. A long
// phrase can be completed in no other way, so this placement is offered even if it is
// poor.
func (s *state) forcedPlacement() (at pose, forced bool) {
	goalPhrase := s.goalPhrase()
	if goalPhrase == 0 {
		return at, false
	}
	at = s.falling
	for _, char := range []byte(s.sim.phrases[goalPhrase-1][s.sim.matcher.prefixes[s.prefix].length:]) {
		next := at.after(commandOf[char], s.shape().period)
		if !s.sim.router.reaches(next) {
			return at, true
		}
		at = next
	}
	return at, false
}
