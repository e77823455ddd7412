package lifter

import "github.com/evofarm/evofarm/games"

// passability says whether the robot can enter a kind of cell. A table is faster than a
// chain of tests, whose branches the processor cannot predict.
type passability uint8

const (
	blocked passability = iota
	free
	conditional
)

var passabilityOf = [256]passability{
	empty: free, earth: free, lambda: free, razor: free,
	'A': free, 'B': free, 'C': free, 'D': free, 'E': free, 'F': free, 'G': free, 'H': free, 'I': free,
	rock: conditional, horock: conditional, lift: conditional,
}

// canStep reports whether a step would move the robot into the cell ahead.
func (s *state) canStep(move games.Move, ahead cell) bool {
	if passabilityOf[ahead] == conditional {
		return s.canPushOrExit(move, ahead)
	}
	return passabilityOf[ahead] == free
}

func (s *state) canPushOrExit(move games.Move, ahead cell) bool {
	if ahead == lift {
		return s.liftOpen()
	}
	return move <= moveRight && s.cell(s.robot+2*s.sim.steps[move]) == empty
}

func (s *state) step(move games.Move) (events games.Events) {
	from := s.robot
	direction := s.sim.steps[move]
	to := from + direction
	c := s.cell(to)
	if !s.canStep(move, c) {
		return 0
	}
	if !plainGround[c] {
		to, events = s.enter(c, to, direction)
	}
	s.robot = to
	s.set(to, robot)
	s.vacate(from)
	return events
}

var plainGround = [256]bool{empty: true, earth: true}

// enter applies the effect of stepping onto the cell c, and returns where the robot
// ends up.
func (s *state) enter(c cell, to, direction place) (_ place, events games.Events) {
	switch c {
	case lambda:
		s.collected++
		events = eventLambda
	case razor:
		s.razors++
		events = eventRazor
	case rock:
		s.push(to+direction, c)
		events = eventRock
	case horock:
		s.push(to+direction, c)
		events = eventHorock
	case lift:
		s.outcome = won
	default:
		to = s.jump(c)
		events = eventJump
	}
	return to, events
}

func (s *state) push(to place, c cell) {
	s.set(to, c)
	s.loose = append(s.loose, to)
}

// jump uses up a trampoline and returns its target.
func (s *state) jump(trampoline cell) place {
	jump := s.sim.jumps[trampoline]
	for _, at := range jump.trampolines {
		s.vacate(at)
	}
	return jump.target
}

func (s *state) shave() games.Events {
	if s.razors == 0 {
		return 0
	}
	s.razors--
	for _, offset := range &s.sim.neighbours {
		if at := s.robot + offset; s.cell(at) == beard {
			s.beards = max(0, s.beards-1)
			s.vacate(at)
		}
	}
	return eventShave
}
