package lifter

// A reachability lists the goals that the robot can still reach, and counts the
// obstacles on the way. It depends only on the layout (see layoutHash) and on the
// robot's region, so many states share one.
type reachability struct {
	key uint64
	// region has a bit for each place that the robot can walk to and back from.
	region []uint64
	// goals are the lambdas and horocks that might still be collected.
	goals []place
	// These count the rocks and beards on the path to the lift, and on the paths to all
	// lambdas together.
	liftObstacles, lambdaObstacles int32
	// tour estimates the moves needed to visit all goals. It is negative until movesLeft
	// computes it.
	tour int32
}

const (
	// maxObstacles caps the count for one goal, because higher counts are poor estimates.
	maxObstacles = 3
	// unreachableObstacles is the count for a goal that no path reaches.
	unreachableObstacles = 5
	// An analysis flood-fills the whole mine, which is too slow above this size.
	maxAnalysedCells = maxMappedCells
	// The cache has maxCacheEntries entries, or fewer if together they could list over
	// maxCachedGoals goals.
	maxCacheEntries = 1 << 12
	maxCachedGoals  = 1 << 20
)

func (m *mine) canAnalyse() bool { return len(m.cells) <= maxAnalysedCells }

// An analyser computes reachability, and caches the recent results.
type analyser struct {
	cache []reachability
	// seen equals round at the places that the current analysis has reached.
	seen  []uint32
	round uint32
	// The places to expand: now, after a jump, after one more obstacle, and once the robot
	// has a razor.
	queue, afterJump, afterObstacle, beards []place
	trees                                   treeCache
}

// reachability returns a result that is valid until the next call on any state of the
// same simulator.
func (s *state) reachability() *reachability {
	if s.sim.analyser == nil {
		count := min(maxCacheEntries, maxCachedGoals/(1+s.sim.lambdas))
		s.sim.analyser = &analyser{cache: make([]reachability, count), seen: make([]uint32, len(s.sim.cells))}
	}
	level := s.waterLevel(s.turn + 1)
	key := s.layoutHash ^ mix(pair(int32(level)<<1|int32(bit(s.razors > 0)), s.collected))
	cache := s.sim.analyser.cache
	r := &cache[key>>32*uint64(len(cache))>>32]
	if r.key != key || r.region == nil || r.region[s.robot/64]&(1<<(s.robot%64)) == 0 {
		r.key = key
		s.sim.analyser.analyse(s, r, level)
	}
	return r
}

// analyse flood-fills the mine from the robot. Each pass crosses one more obstacle.
func (a *analyser) analyse(s *state, r *reachability, level int) {
	r.goals = r.goals[:0]
	r.liftObstacles = unreachableObstacles
	r.lambdaObstacles = 0
	r.tour = -1
	a.round++
	a.seen[s.robot] = a.round
	a.queue = append(a.queue[:0], s.robot)
	a.beards = a.beards[:0]
	f := floodFill{
		analyser: a, state: s, reachability: r, canShave: s.razors > 0,
		// The robot must get out of the water after a lambda, but not after the lift.
		deepestLambda: s.sim.at(0, level+1-(s.sim.waterproof+1)/2),
		deepest:       s.sim.at(0, level-s.sim.waterproof),
	}
	f.fill()
	r.region = append(r.region[:0], make([]uint64, len(a.seen)/64+1)...)
	for _, at := range a.queue {
		r.region[at/64] |= 1 << (at % 64)
	}
	for len(a.queue) > 0 {
		if len(a.afterJump) > 0 {
			a.queue, a.afterJump = a.afterJump, a.queue[:0]
		} else {
			if f.canShave {
				a.afterObstacle = append(a.afterObstacle, a.beards...)
				a.beards = a.beards[:0]
			}
			a.queue, a.afterObstacle = a.afterObstacle, a.queue[:0]
			f.obstacles = min(f.obstacles+1, maxObstacles)
		}
		f.fill()
	}
	r.lambdaObstacles += unreachableObstacles * (int32(s.sim.lambdas-len(r.goals)) - s.collected)
}

// A floodFill is the state of one analysis.
type floodFill struct {
	*analyser
	state                  *state
	reachability           *reachability
	obstacles              int32
	canShave               bool
	deepest, deepestLambda place
}

// fill appends to queue every place that the robot can walk to from a place in queue.
func (f *floodFill) fill() {
	cells := f.state.grid.data
	seen := f.seen
	round := f.round
	queue := f.queue
	for i := 0; i < len(queue); i++ {
		from := queue[i]
		for _, step := range &f.state.sim.steps {
			at := from + step
			if seen[at] == round || at < f.deepest {
				continue
			}
			seen[at] = round
			if c := cells[at]; plainGround[c] || c != wall && f.visit(c, at) {
				queue = append(queue, at)
			}
		}
	}
	f.queue = queue
}

// visit records a cell that is not empty or earth, and reports whether the robot can
// walk through the cell.
func (f *floodFill) visit(c cell, at place) bool {
	r := f.reachability
	switch {
	case c == lambda:
		if at >= f.deepestLambda {
			r.goals = append(r.goals, at)
			r.lambdaObstacles += f.obstacles
		}
		return true
	case c == razor:
		f.canShave = true
		return true
	case c.isRock() && !f.state.isStuck(at):
		f.afterObstacle = append(f.afterObstacle, at)
		if c == horock && f.state.canDrop(at) {
			r.goals = append(r.goals, at)
			r.lambdaObstacles += min(f.obstacles+1, maxObstacles)
		}
	case c == beard:
		f.beards = append(f.beards, at)
	case c == lift:
		r.liftObstacles = min(r.liftObstacles, f.obstacles)
	case c.isTrampoline():
		f.afterJump = append(f.afterJump, f.state.sim.jumps[c].target, at)
	}
	return false
}

// isStuck reports whether the rock at a place can never move. When unsure, it returns
// false.
func (s *state) isStuck(at place) bool {
	if !s.isImmobile(at-1) && !s.isImmobile(at+1) {
		return false // The rock can be pushed.
	}
	below := at - s.sim.up
	if s.cell(below).isFixed() {
		return true
	}
	if s.cell(below).isItem() {
		// The item under the rock cannot be collected if walls close its other three sides.
		return s.cell(below-1).isFixed() && s.cell(below+1).isFixed() && s.cell(below-s.sim.up).isFixed()
	}
	wedged := func(side place) bool { return s.cell(at+side).isFixed() || s.cell(below+side).isFixed() }
	return s.cell(below).isRock() && wedged(-1) && wedged(1) && s.isStuck(below)
}

// canDrop reports whether the horock at a place could fall, here or after being pushed
// off a ledge. When unsure, it returns true.
func (s *state) canDrop(at place) bool {
	for _, push := range [...]place{-1, 1} {
		for to := at; !s.cell(to).isFixed(); to += push {
			if !s.cell(to - s.sim.up).isFixed() {
				return true
			}
			if s.cell(at-push).isFixed() || s.cell(to+push).isRock() && s.isStuck(to+push) {
				break
			}
		}
	}
	return false
}

// isImmobile reports whether a place holds a wall, a lift, or a rock that rests on one
// of these.
func (s *state) isImmobile(at place) bool {
	return s.cell(at).isFixed() || s.cell(at).isRock() && s.cell(at-s.sim.up).isFixed()
}
