package lifter

import "github.com/evofarm/evofarm/games"

// footing sorts cells by whether the robot can enter them. A table is used as
// the next cell is too random for the processor to predict a chain of tests.
type footing uint8

const (
	blocked footing = iota
	free
	conditional
)

var footings = [256]footing{
	empty: free, earth: free, lambda: free, razor: free,
	'A': free, 'B': free, 'C': free, 'D': free, 'E': free, 'F': free, 'G': free, 'H': free, 'I': free,
	rock: conditional, horock: conditional, lift: conditional,
}

// canStep reports whether a step would move the robot into the cell ahead.
func (s *state) canStep(move games.Move, ahead cell) bool {
	if footings[ahead] == conditional {
		return s.givesWay(move, ahead)
	}
	return footings[ahead] == free
}

func (s *state) givesWay(move games.Move, ahead cell) bool {
	if ahead == lift {
		return s.liftOpen()
	}
	return move <= moveRight && s.cell(s.robot+2*s.sim.steps[move]) == empty
}

func (s *state) step(move games.Move) (events games.Events) {
	from, direction := s.robot, s.sim.steps[move]
	to := from + direction
	c := s.cell(to)
	if !s.canStep(move, c) {
		return 0
	}
	if !plainGround[c] {
		to, events = s.meet(c, to, direction)
	}
	s.robot = to
	s.set(to, robot)
	s.vacate(from)
	return events
}

var plainGround = [256]bool{empty: true, earth: true}

// meet deals with what the robot steps onto, and returns where the robot ends up.
func (s *state) meet(c cell, to, direction place) (_ place, events games.Events) {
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
	for _, at := range jump.spent {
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
