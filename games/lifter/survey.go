package lifter

// An outlook is what stands between the robot and all that it still needs. It
// depends on the layout and on which part of it the robot is in, so it holds
// for many states.
type outlook struct {
	key uint64
	// region has a bit for each place that the robot can walk to and back from.
	region []uint64
	// goals are the lambdas and horocks that might still be collected.
	goals []place
	// The rocks and beards on the way to the lift, and on the ways to all
	// lambdas, added up.
	liftObstacles, lambdaObstacles int32
	// tour estimates the moves that link the goals, or is negative until it is wanted.
	tour int32
}

const (
	// Beyond mostObstacles, more of them say little.
	mostObstacles = 3
	// lostObstacles is what a goal counts as when there is no way to it at all.
	lostObstacles = 5
	// A survey floods the whole mine, which in a larger one costs too much.
	largestSurveyed = largestCharted
	// A surveyor remembers this many outlooks, or fewer if they would list more goals.
	mostOutlooks, mostGoals = 1 << 12, 1 << 20
)

func (m *mine) isSurveyed() bool { return len(m.cells) <= largestSurveyed }

// A surveyor makes outlooks, and remembers the recent ones.
type surveyor struct {
	outlooks []outlook
	// seen marks the places that the current survey has reached.
	seen  []uint32
	round uint32
	// The places to go on from: now, after a jump, after one more obstacle, and
	// once there is a razor.
	near, landings, beyond, beards []place
	tours                          tours
}

// outlook is good until the next call for any state of the simulator.
func (s *state) outlook() *outlook {
	if s.sim.surveyor == nil {
		count := min(mostOutlooks, mostGoals/(1+s.sim.lambdas))
		s.sim.surveyor = &surveyor{outlooks: make([]outlook, count), seen: make([]uint32, len(s.sim.cells))}
	}
	level := s.waterLevel(s.turn + 1)
	key := s.layoutHash ^ mix(pair(int32(level)<<1|int32(bit(s.razors > 0)), s.collected))
	outlooks := s.sim.surveyor.outlooks
	o := &outlooks[key>>32*uint64(len(outlooks))>>32]
	if o.key != key || o.region == nil || o.region[s.robot/64]&(1<<(s.robot%64)) == 0 {
		o.key = key
		s.sim.surveyor.survey(s, o, level)
	}
	return o
}

// survey floods the mine from the robot, one obstacle deeper at a time.
func (v *surveyor) survey(s *state, o *outlook, level int) {
	o.goals = o.goals[:0]
	o.liftObstacles = lostObstacles
	o.lambdaObstacles = 0
	o.tour = -1
	v.round++
	v.seen[s.robot] = v.round
	v.near = append(v.near[:0], s.robot)
	v.beards = v.beards[:0]
	f := flood{
		surveyor: v, state: s, outlook: o, canShave: s.razors > 0,
		// A lambda must be left again alive; the lift need only be reached.
		deepestLambda: s.sim.at(0, level+1-(s.sim.waterproof+1)/2),
		deepest:       s.sim.at(0, level-s.sim.waterproof),
	}
	f.spread()
	o.region = append(o.region[:0], make([]uint64, len(v.seen)/64+1)...)
	for _, at := range v.near {
		o.region[at/64] |= 1 << (at % 64)
	}
	for len(v.near) > 0 {
		if len(v.landings) > 0 {
			v.near, v.landings = v.landings, v.near[:0]
		} else {
			if f.canShave {
				v.beyond = append(v.beyond, v.beards...)
				v.beards = v.beards[:0]
			}
			v.near, v.beyond = v.beyond, v.near[:0]
			f.obstacles = min(f.obstacles+1, mostObstacles)
		}
		f.spread()
	}
	o.lambdaObstacles += lostObstacles * (int32(s.sim.lambdas-len(o.goals)) - s.collected)
}

// A flood is one survey under way.
type flood struct {
	*surveyor
	state                  *state
	outlook                *outlook
	obstacles              int32
	canShave               bool
	deepest, deepestLambda place
}

// spread adds to near all that can be walked to from it.
func (f *flood) spread() {
	cells, seen, round, near := f.state.grid.data, f.seen, f.round, f.near
	for i := 0; i < len(near); i++ {
		from := near[i]
		for _, step := range &f.state.sim.steps {
			at := from + step
			if seen[at] == round || at < f.deepest {
				continue
			}
			seen[at] = round
			if c := cells[at]; plainGround[c] || c != wall && f.meet(c, at) {
				near = append(near, at)
			}
		}
	}
	f.near = near
}

// meet notes a cell that is not plain ground, and reports whether it can be walked through.
func (f *flood) meet(c cell, at place) bool {
	o := f.outlook
	switch {
	case c == lambda:
		if at >= f.deepestLambda {
			o.goals = append(o.goals, at)
			o.lambdaObstacles = o.lambdaObstacles + f.obstacles
		}
		return true
	case c == razor:
		f.canShave = true
		return true
	case c.isRock() && !f.state.isStuck(at):
		f.beyond = append(f.beyond, at)
		if c == horock && f.state.canDrop(at) {
			o.goals = append(o.goals, at)
			o.lambdaObstacles = o.lambdaObstacles + min(f.obstacles+1, mostObstacles)
		}
	case c == beard:
		f.beards = append(f.beards, at)
	case c == lift:
		o.liftObstacles = min(o.liftObstacles, f.obstacles)
	case c.isTrampoline():
		f.landings = append(f.landings, f.state.sim.jumps[c].target, at)
	}
	return false
}

// isStuck reports whether the rock at a place can never move. It errs towards no.
func (s *state) isStuck(at place) bool {
	if !s.isGrounded(at-1) && !s.isGrounded(at+1) {
		return false // It can be pushed.
	}
	below := at - s.sim.up
	if s.cell(below).isFixed() {
		return true
	}
	if s.cell(below).isLoot() {
		// It plugs a pit, which cannot be dug from any other side.
		return s.cell(below-1).isFixed() && s.cell(below+1).isFixed() && s.cell(below-s.sim.up).isFixed()
	}
	wedged := func(side place) bool { return s.cell(at+side).isFixed() || s.cell(below+side).isFixed() }
	return s.cell(below).isRock() && wedged(-1) && wedged(1) && s.isStuck(below)
}

// canDrop reports whether the horock at a place could fall, here or off a ledge
// that it can be pushed to. It errs towards yes.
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

// isGrounded reports whether a place holds wall, or a rock that cannot fall.
func (s *state) isGrounded(at place) bool {
	return s.cell(at).isFixed() || s.cell(at).isRock() && s.cell(at-s.sim.up).isFixed()
}
