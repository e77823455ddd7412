package lifter

import "github.com/evofarm/evofarm/games"

// positionAfter returns where a move would leave the robot. ok is false for a blocked
// step, and for a shave that would cut nothing.
func (s *state) positionAfter(move games.Move) (to place, ok bool) {
	switch {
	case move == moveWait:
		return s.robot, true
	case move == moveShave:
		return s.robot, s.razors > 0 && s.nextToBeard(s.robot)
	case !s.canStep(move, s.cell(s.robot+s.sim.steps[move])):
		return s.robot, false
	}
	to = s.robot + s.sim.steps[move]
	if c := s.cell(to); c.isTrampoline() {
		to = s.sim.jumps[c].target
	}
	return to, true
}

// isSafe reports whether a move would succeed and leave the robot alive. The result may
// be wrong if a push, a jump or a shave lets a rock move.
func (s *state) isSafe(move games.Move) bool {
	to, ok := s.positionAfter(move)
	if !ok || s.cell(to) == lift {
		return ok
	}
	drowns := int(s.wet) >= s.sim.waterproof && to < s.firstDryPlace(s.turn+1)
	return !drowns && !s.crushes(s.robot, to)
}

// crushes reports whether a rock would fall on the robot after a move between the two
// places, if nothing else changed.
func (s *state) crushes(from, to place) bool {
	head := to + s.sim.up
	return (head == from || s.cell(head) == empty) && s.disturbs(head)
}

// disturbs reports whether a rock would move into a place if the place were empty.
func (s *state) disturbs(at place) bool {
	cells := s.grid.data
	above := at + s.sim.up
	if c := cells[above]; c != empty {
		return c.isRock()
	}
	return cells[above-1].isRock() && (cells[at-1].isRock() || cells[at-1] == lambda) ||
		cells[above+1].isRock() && cells[at+1].isRock() && (cells[above+2] != empty || cells[at+2] != empty)
}

// depth returns how many rows of water cover a place at the end of turn, counting the
// place's own row.
func (s *state) depth(at place, turn int32) int32 {
	return int32(s.waterLevel(turn)) - int32(at/s.sim.up) + 1
}
