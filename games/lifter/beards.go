package lifter

// updateWithGrowth is the update of a turn on which the beards spread.
func (s *state) updateWithGrowth() {
	s.planFalls()
	s.planSprouts()
	// Where a rock and a beard reach one cell, the later in the order of the
	// update keeps it. Only a beard to the upper right comes after a rock.
	for i, f := range s.sim.falls {
		if s.cell(f.to+s.sim.up+1) == beard {
			s.sim.falls[i].arrives = beard
		}
	}
	s.moveRocks()
	for _, at := range s.sim.sprouts {
		if s.cell(at) == empty {
			s.set(at, beard)
		}
	}
	for _, at := range s.sim.sprouts {
		if s.cell(at) == beard {
			s.beards++
			s.extendFrontier(at)
		}
	}
}

// planSprouts empties the frontier, keeping the cells that a beard will reach.
func (s *state) planSprouts() {
	candidates := s.frontier.drain(s.sim.sprouts[:0], s.sim.now)
	sprouts := candidates[:0]
	for _, at := range candidates {
		if s.cell(at) == empty && s.nextToBeard(at) {
			sprouts = append(sprouts, at)
		}
	}
	s.sim.sprouts = sprouts
}

// extendFrontier adds the empty cells around a beard.
func (s *state) extendFrontier(beardAt place) {
	for _, offset := range &s.sim.neighbours {
		if at := beardAt + offset; s.cell(at) == empty {
			s.frontier.add(at, s.sim.now)
		}
	}
}

func (s *state) nextToBeard(at place) bool {
	for _, offset := range &s.sim.neighbours {
		if s.cell(at+offset) == beard {
			return true
		}
	}
	return false
}
