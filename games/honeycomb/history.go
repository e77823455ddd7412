package honeycomb

// A history records, for each rotation, where the unit may have been in this row: west
// of its column, in its column, or east of it. A history may forbid a legal command,
// but never allows an illegal one. All slides of two or more steps in one direction
// give the same history.
type history uint32

// A history is three sets of rotations, at these bit offsets.
const (
	visitedWest = iota * 8
	visitedHere
	visitedEast
	historyBits
)

func freshHistory(rotation int) history { return 1 << (visitedHere + rotation) }

// after returns the history after the command c, which leaves the unit in the given
// rotation.
func (h history) after(c command, rotation int) (_ history, allowed bool) {
	west := h >> visitedWest & 0xFF
	here := h >> visitedHere & 0xFF
	east := h >> visitedEast
	own := history(1) << rotation
	switch c {
	case moveWest:
		allowed = west&own == 0
		east |= here
		here = west | own
	case moveEast:
		allowed = east&own == 0
		west |= here
		here = east | own
	case turnClockwise, turnCounterClockwise:
		allowed = here&own == 0
		here |= own
	default:
		return freshHistory(rotation), true
	}
	return west<<visitedWest | here<<visitedHere | east<<visitedEast, allowed
}

func (s *state) history() history {
	h := freshHistory(s.falling.rotation)
	for rotation, visited := range s.visited {
		for !visited.empty() {
			var x int
			x, visited = visited.next()
			switch {
			case x < s.falling.x:
				h |= 1 << (visitedWest + rotation)
			case x > s.falling.x:
				h |= 1 << (visitedEast + rotation)
			default:
				h |= 1 << (visitedHere + rotation)
			}
		}
	}
	return h
}
