package lifter

import "github.com/evofarm/evofarm/games"

// landing returns where a move would leave the robot. It is not ok if the move
// is a step that would be blocked, or a shave with no beard to cut.
func (s *state) landing(move games.Move) (to place, ok bool) {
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

// isSafe reports whether a move would do its job and leave the robot alive. It
// may be wrong about a rock that a push, a jump or a shave sets free.
func (s *state) isSafe(move games.Move) bool {
	to, ok := s.landing(move)
	if !ok || s.cell(to) == lift {
		return ok
	}
	drowns := int(s.wet) >= s.sim.waterproof && to < s.shore(s.turn+1)
	return !drowns && !s.crushes(s.robot, to)
}

// crushes reports whether a rock would come down on a robot that went from one
// place to the other, with the mine otherwise as it is now.
func (s *state) crushes(from, to place) bool {
	head := to + s.sim.up
	return (head == from || s.cell(head) == empty) && s.disturbs(head)
}

// disturbs reports whether a rock would move into a place if it were empty.
func (s *state) disturbs(at place) bool {
	cells, above := s.grid.data, at+s.sim.up
	if c := cells[above]; c != empty {
		return c.isRock()
	}
	return cells[above-1].isRock() && (cells[at-1].isRock() || cells[at-1] == lambda) ||
		cells[above+1].isRock() && cells[at+1].isRock() && (cells[above+2] != empty || cells[at+2] != empty)
}

// depth is how many rows of water are over a place's floor at the end of a turn.
func (s *state) depth(at place, turn int32) int32 {
	return int32(s.waterLevel(turn)) - int32(at/s.sim.up) + 1
}
