package honeycomb

// A history says, for each turn, on which sides of its present column a unit may
// have been in this row. It errs towards having been, so whatever it allows is
// legal, and it is the same after any slide of two steps or more.
type history uint32

// A history is three sets of turns, at these places.
const (
	beenWest = iota * 8
	beenHere
	beenEast
	historyBits
)

func freshHistory(turn int) history { return 1 << (beenHere + turn) }

// after returns the history once a command has left the unit in some turn.
func (h history) after(c command, turn int) (_ history, allowed bool) {
	west := h >> beenWest & 0xFF
	here := h >> beenHere & 0xFF
	east := h >> beenEast
	own := history(1) << turn
	switch c {
	case moveWest:
		allowed, here, east = west&own == 0, west|own, east|here
	case moveEast:
		allowed = east&own == 0
		west = west | here
		here = east | own
	case turnClockwise, turnBack:
		allowed = here&own == 0
		here = here | own
	default:
		return freshHistory(turn), true
	}
	return west<<beenWest | here<<beenHere | east<<beenEast, allowed
}

func (s *state) history() history {
	h := freshHistory(s.falling.turn)
	for turn, been := range s.been {
		for !been.empty() {
			var x int
			x, been = been.next()
			switch {
			case x < s.falling.x:
				h |= 1 << (beenWest + turn)
			case x > s.falling.x:
				h |= 1 << (beenEast + turn)
			default:
				h |= 1 << (beenHere + turn)
			}
		}
	}
	return h
}
