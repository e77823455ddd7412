package lifter

import "github.com/evofarm/evofarm/games"

// canStep reports whether a step would move the robot.
func (s *state) canStep(move games.Move) bool {
	direction := s.sim.steps[move]
	switch c := s.cell(s.robot + direction); c {
	case empty, earth, lambda, razor:
		return true
	case rock, horock:
		return move <= moveRight && s.cell(s.robot+2*direction) == empty
	case lift:
		return s.liftOpen()
	default:
		return c.isTrampoline()
	}
}

func (s *state) step(move games.Move) (events games.Events) {
	if !s.canStep(move) {
		return 0
	}
	from, direction := s.robot, s.sim.steps[move]
	to := from + direction
	switch c := s.cell(to); c {
	case empty, earth:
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
	s.robot = to
	s.set(to, robot)
	s.vacate(from)
	return events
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
