package lifter

// checkpoints keep states along a route, so that a change is replayed from near
// where it begins. They are made when they are first needed.
type checkpoints struct {
	// states[i] is the state after turn i*stride. Only the first few are valid.
	states []*state
	valid  int
	stride int32
	most   int
}

const (
	// A shorter stride costs more in copies than it saves in replay.
	shortestStride  = 6
	checkpointBytes = 48 << 20
	mostCheckpoints = 512
)

func newCheckpoints(sim *simulator) checkpoints {
	most := min(mostCheckpoints, max(2, checkpointBytes/len(sim.cells)))
	return checkpoints{states: []*state{sim.newState()}, valid: 1, stride: shortestStride, most: most}
}

// changedAfter forgets the states that came after a turn.
func (c *checkpoints) changedAfter(turn int32) { c.valid = min(c.valid, int(turn/c.stride)+1) }

// restore puts into s the state after a turn of the route, and returns how many
// moves that took.
func (c *checkpoints) restore(s *state, route *itinerary, turn int32) (replayed int) {
	for int(turn/c.stride) >= c.most {
		c.thin()
	}
	s.CopyFrom(c.states[min(c.valid-1, int(turn/c.stride))])
	for ; s.turn < turn; replayed++ {
		s.Apply(route.turns[s.turn+1].move)
		if s.turn == int32(c.valid)*c.stride {
			if c.valid == len(c.states) {
				c.states = append(c.states, s.sim.newState())
			}
			c.states[c.valid].CopyFrom(s)
			c.valid++
		}
	}
	return replayed
}

// thin doubles the stride, for a route that has outgrown the checkpoints.
func (c *checkpoints) thin() {
	c.stride = 2 * c.stride
	c.valid = (c.valid + 1) / 2
	for i := range c.valid {
		c.states[i], c.states[2*i] = c.states[2*i], c.states[i]
	}
}
