package lifter

// updateWithGrowth is the update of a turn on which the beards spread.
func (s *state) updateWithGrowth() {
	s.planFalls()
	s.planGrowth()
	// When a rock and a beard reach the same cell, the one that the update visits later
	// gets the cell. Only a beard to the upper right is visited after the rock.
	for i, f := range s.sim.falls {
		if s.cell(f.to+s.sim.up+1) == beard {
			s.sim.falls[i].becomes = beard
		}
	}
	s.moveRocks()
	for _, at := range s.sim.newBeards {
		if s.cell(at) == empty {
			s.set(at, beard)
		}
	}
	for _, at := range s.sim.newBeards {
		if s.cell(at) == beard {
			s.beards++
			s.extendFrontier(at)
		}
	}
}

// planGrowth empties the frontier, and lists in newBeards the cells into which a beard
// will grow.
func (s *state) planGrowth() {
	candidates := s.frontier.drain(s.sim.newBeards[:0], s.sim.now)
	newBeards := candidates[:0]
	for _, at := range candidates {
		if s.cell(at) == empty && s.nextToBeard(at) {
			newBeards = append(newBeards, at)
		}
	}
	s.sim.newBeards = newBeards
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
