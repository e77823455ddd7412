package blindlifter

import "github.com/evofarm/evofarm/games"

// abort follows lifter's six moves. Lifter needs no such move, as it scores any route.
const abort games.Move = 6

type state struct {
	lifter      games.State
	abortWeight float32
	aborted     bool
}

func (s *state) Choices(buffer []games.Choice) []games.Choice {
	return append(s.lifter.Choices(buffer), games.Choice{Move: abort, Weight: s.abortWeight})
}

func (s *state) Apply(move games.Move) games.Events {
	if move == abort {
		s.aborted = true
		return 0
	}
	return s.lifter.Apply(move)
}

func (s *state) Done() bool { return s.aborted || s.lifter.Done() }

func (s *state) Score() (score int64, ok bool) {
	if !s.Done() {
		return 0, false
	}
	return s.lifter.Score()
}

func (s *state) Hash() uint64 {
	if s.aborted {
		return ^s.lifter.Hash()
	}
	return s.lifter.Hash()
}

func (s *state) CopyFrom(other games.State) {
	from := other.(*state)
	s.lifter.CopyFrom(from.lifter)
	s.aborted = from.aborted
}

func (s *state) AppendSnapshot(buffer []byte) []byte {
	var aborted byte
	if s.aborted {
		aborted = 1
	}
	return s.lifter.AppendSnapshot(append(buffer, aborted))
}
