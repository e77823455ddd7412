package honeycomb

import (
	"iter"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A wideRouter takes the falling unit down one greedy path of phrases, and searches breadth first from the poses on
// that path. All routes form one tree, so none repeats a pose.
type wideRouter struct {
	*tables
	radius int
	// These are set by locks.
	full  [][]bool
	unit  *shape
	start pose
	// came has, by index, the character that led to each pose that has been reached, and otherwise 0.
	came []byte
	path []waypoint
}

// A waypoint is a pose on the greedy path, and what has been spelled by then.
type waypoint struct {
	at      pose
	spelled matchState
}

// index is for a pose that fits. It goes by a member, since the pivot may be far from the board.
func (r *wideRouter) index(at pose) int {
	first := r.unit.members(at)[0]
	return ((at.y+first.y)*r.width+at.x+first.x)*maxRotations + at.rotation
}

func (r *wideRouter) moveTo(at pose) games.Move { return firstPlacement + games.Move(r.index(at)) }

func (r *wideRouter) fits(at pose) bool {
	for _, member := range r.unit.members(at) {
		if c := (cell{at.x + member.x, at.y + member.y}); !r.contains(c) || r.full[c.y][c.x] {
			return false
		}
	}
	return true
}

// reach plays a character, unless that would lock the unit or lead to a pose that has been reached.
func (r *wideRouter) reach(from pose, char byte) (to pose, ok bool) {
	to = from.after(commandOf[char], r.unit.period)
	if !r.fits(to) || r.came[r.index(to)] != 0 {
		return to, false
	}
	r.came[r.index(to)] = char
	return to, true
}

// locks gives the poses at which the unit can lock, with what is spelled on the way. It leaves out most of those
// against a wall above all full cells.
func (r *wideRouter) locks(s *scene) iter.Seq2[pose, matchState] {
	return func(yield func(pose, matchState) bool) {
		r.prepare(s)
		r.descend()
		topFullRow := slices.IndexFunc(r.full, func(row []bool) bool { return slices.Contains(row, true) })
		if topFullRow < 0 {
			topFullRow = r.height
		}
		// The end of the path goes first, so that each route keeps as many phrases as it can.
		for _, from := range slices.Backward(r.path) {
			for queue := []pose{from.at}; len(queue) > 0; queue = queue[1:] {
				if r.lockingCommand(queue[0]) != unknown && !yield(queue[0], from.spelled) {
					return
				}
				for _, characters := range commandCharacters[moveWest:] {
					if to, ok := r.reach(queue[0], characters[0]); ok {
						queue = append(queue, to)
					}
				}
			}
			if from.at.y+r.radius+1 < topFullRow {
				return
			}
		}
	}
}

func (r *wideRouter) prepare(s *scene) {
	board := s.referee
	r.full, r.unit, r.start = board.full, r.dealt[board.locked], board.poseOf(board.falling)
	if r.came == nil {
		r.came = make([]byte, r.width*r.height*maxRotations)
	}
	clear(r.came)
	for _, visited := range board.visited {
		r.came[r.index(board.poseOf(visited))] = commandCharacters[skipped][0]
	}
	r.path = append(r.path[:0], waypoint{r.start, matchState{used: s.spelled.used, prefix: s.spelled.prefix}})
}

// descend extends the path by the phrase that earns the most for each row, or else by a move down, until nothing fits.
func (r *wideRouter) descend() {
	for {
		length := len(r.path)
		best, bestRate := "", 0.0
		for _, phrase := range r.phrases {
			if r.extend(phrase) {
				rate := float64(r.path[len(r.path)-1].spelled.points-r.path[length-1].spelled.points) / float64(descents(phrase)+1)
				if rate > bestRate {
					best, bestRate = phrase, rate
				}
				r.cutPath(length)
			}
		}
		if best != "" {
			r.extend(best)
		} else if !r.extend(commandCharacters[moveSouthEast][:1]) && !r.extend(commandCharacters[moveSouthWest][:1]) {
			return
		}
	}
}

// extend adds all of a text to the path, or nothing.
func (r *wideRouter) extend(text string) bool {
	length := len(r.path)
	for _, char := range []byte(text) {
		last := r.path[len(r.path)-1]
		to, ok := r.reach(last.at, char)
		if !ok {
			r.cutPath(length)
			return false
		}
		r.path = append(r.path, waypoint{to, r.matcher.read(last.spelled, char)})
	}
	return true
}

func (r *wideRouter) cutPath(length int) {
	for _, dropped := range r.path[length:] {
		r.came[r.index(dropped.at)] = 0
	}
	r.path = r.path[:length]
}

// lockingCommand returns unknown if every command fits.
func (r *wideRouter) lockingCommand(at pose) command {
	for c := moveWest; c <= turnCounterClockwise; c++ {
		if !r.fits(at.after(c, r.unit.period)) {
			return c
		}
	}
	return unknown
}

// commands returns the route to a pose from locks, and the command that locks the unit there.
func (r *wideRouter) commands(at pose) string {
	text := []byte{commandCharacters[r.lockingCommand(at)][0]}
	for at != r.start {
		char := r.came[r.index(at)]
		text = append(text, char)
		at = at.before(commandOf[char], r.unit.period)
	}
	slices.Reverse(text)
	return string(text)
}

// before undoes after.
func (p pose) before(c command, period int) pose {
	if c.descends() {
		p.y--
	}
	moved := pose{y: p.y}.after(c, period)
	return pose{p.y, p.x - moved.x, (p.rotation - moved.rotation + period) % period}
}
