package lifter

// looseSpareCapacity is extra capacity in a new state's loose list, so that the list
// seldom has to grow.
const looseSpareCapacity = 32

// A fall is one rock's move in an update.
type fall struct {
	from, to place
	// becomes is the cell to write at the destination. A horock may become a lambda.
	becomes cell
}

// destination returns where the rock at a place would move, or 0 if the rock stays.
func (s *state) destination(at place) place {
	cells := s.grid.data
	below := at - s.sim.up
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

// planFalls plans every fall before any is written, because each rock must see the grid
// as it was after the robot's move.
func (s *state) planFalls() {
	cells := s.grid.data
	falls := s.sim.falls[:0]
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
		falls = append(falls, fall{from: from, to: to, becomes: c})
	}
	s.sim.falls = falls
}

// moveRocks carries out the planned falls. Their order does not matter: two rocks can
// meet only by sliding in from both sides, and then the rules keep the rock from the
// right.
func (s *state) moveRocks() {
	s.loose = s.loose[:0]
	s.rockMoved = len(s.sim.falls) > 0
	up := s.sim.up
	for _, f := range s.sim.falls {
		if s.cell(f.from) == empty {
			continue // The rock was listed twice.
		}
		if s.cell(f.to) == empty || f.from == f.to+up+1 {
			s.set(f.to, f.becomes)
			s.loose = append(s.loose, f.to)
		}
		s.vacate(f.from)
		if f.to == s.robot+up {
			s.outcome = crushed
		}
	}
}

// loosenAround lists the rocks that may move because a cell has become empty. A slide
// needs two empty cells, one above the other. The call for the cell that is emptied
// last finds the sliding rock.
func (s *state) loosenAround(emptied place) {
	cells := s.grid.data
	above := emptied + s.sim.up
	if cells[above] == empty {
		s.loosen(above - 1)
		s.loosen(above + 1)
	} else {
		s.loosen(above)
	}
	if cells[emptied-s.sim.up] == empty {
		s.loosen(emptied - 1)
		s.loosen(emptied + 1)
	}
}

func (s *state) loosen(at place) {
	if s.cell(at).isRock() {
		s.loose = append(s.loose, at)
	}
}

// loosenIfUnstable lists a rock only if the rock will really move. Do not call it
// during an update.
func (s *state) loosenIfUnstable(at place) {
	if s.cell(at).isRock() && s.destination(at) != 0 {
		s.loose = append(s.loose, at)
	}
}
