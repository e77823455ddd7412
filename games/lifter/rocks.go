package lifter

// looseHeadroom is room for the rocks that play loosens, so that a new state
// seldom has to grow its list.
const looseHeadroom = 32

// A fall is one rock's move in an update.
type fall struct {
	from, to place
	// arrives is what the rock will be when it gets there.
	arrives cell
}

// destination returns where a rock at a place would move, or 0 if it rests.
func (s *state) destination(at place) place {
	cells, below := s.grid.data, at-s.sim.up
	switch support := cells[below]; {
	case support == empty:
		return below
	case !support.isRock() && support != lambda:
		return 0
	case cells[at+1] == empty && cells[below+1] == empty:
		return below + 1
	case support != lambda && cells[at-1] == empty && cells[below-1] == empty:
		return below - 1
	}
	return 0
}

// planFalls decides the update before any of it is written, as every rock must
// see the grid as the robot left it.
func (s *state) planFalls() {
	cells, falls := s.grid.data, s.sim.falls[:0]
	for _, from := range s.loose {
		c := cells[from]
		if !c.isRock() {
			continue
		}
		to := s.destination(from)
		if to == 0 {
			continue
		}
		if c == horock && cells[to-s.sim.up] != empty {
			c = lambda
		}
		falls = append(falls, fall{from: from, to: to, arrives: c})
	}
	s.sim.falls = falls
}

// moveRocks carries out the plan. The order of the falls does not matter: two
// rocks can meet only by sliding in from both sides, and then the rules keep
// the one from the right.
func (s *state) moveRocks() {
	s.loose = s.loose[:0]
	s.rockMoved = len(s.sim.falls) > 0
	up := s.sim.up
	for _, f := range s.sim.falls {
		if s.cell(f.from) == empty {
			continue // it was listed twice
		}
		if s.cell(f.to) == empty || f.from == f.to+up+1 {
			s.set(f.to, f.arrives)
			s.loose = append(s.loose, f.to)
		}
		s.vacate(f.from)
		if f.to == s.robot+up {
			s.outcome = crushed
		}
	}
}

// loosenAround lists the rocks that a newly empty cell may let move. A slide
// needs two empty cells, one above the other; whichever is emptied last finds it.
func (s *state) loosenAround(gap place) {
	cells, above := s.grid.data, gap+s.sim.up
	if cells[above] == empty {
		s.loosen(above - 1)
		s.loosen(above + 1)
	} else {
		s.loosen(above)
	}
	if cells[gap-s.sim.up] == empty {
		s.loosen(gap - 1)
		s.loosen(gap + 1)
	}
}

func (s *state) loosen(at place) {
	if s.cell(at).isRock() {
		s.loose = append(s.loose, at)
	}
}

// loosenIfUnstable is the exact test, for a grid that is not in mid-update.
func (s *state) loosenIfUnstable(at place) {
	if s.cell(at).isRock() && s.destination(at) != 0 {
		s.loose = append(s.loose, at)
	}
}
