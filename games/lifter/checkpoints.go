package lifter

// checkpoints cache states along a route, so that a replay can start near the first
// changed turn. restore makes each state when it is first needed.
type checkpoints struct {
	// states[i] is the state after turn i*stride. Only states[:valid] match the route.
	states    []*state
	valid     int
	stride    int32
	maxStates int
}

const (
	// A shorter stride costs more in copies than it saves in replay.
	minStride       = 6
	checkpointBytes = 48 << 20
	maxCheckpoints  = 512
)

func newCheckpoints(sim *simulator) checkpoints {
	maxStates := min(maxCheckpoints, max(2, checkpointBytes/len(sim.cells)))
	return checkpoints{states: []*state{sim.newState()}, valid: 1, stride: minStride, maxStates: maxStates}
}

// invalidateAfter discards the states that come after turn.
func (c *checkpoints) invalidateAfter(turn int32) { c.valid = min(c.valid, int(turn/c.stride)+1) }

// restore sets s to the state after the given turn of route, and returns how many moves
// it replayed.
func (c *checkpoints) restore(s *state, route *routeLog, turn int32) (replayed int) {
	for int(turn/c.stride) >= c.maxStates {
		c.doubleStride()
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

// doubleStride keeps every second state, for a route that needs more than maxStates.
func (c *checkpoints) doubleStride() {
	c.stride = 2 * c.stride
	c.valid = (c.valid + 1) / 2
	for i := range c.valid {
		c.states[i], c.states[2*i] = c.states[2*i], c.states[i]
	}
}
