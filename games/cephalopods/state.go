package cephalopods

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A simulator's moves are indexes of rules.moves.
type simulator struct {
	*rules
	start state
}

type state struct {
	rules *rules
	board board
	left  uint32
}

func (p puzzle) NewSimulator(games.Weights) games.Simulator {
	return simulator{sharedRules(), state{sharedRules(), pack(p.cells), uint32(p.depth)}}
}

func (s simulator) Start() games.State { return new(s.start) }
func (simulator) StateBytes() int      { return 16 }

func (s simulator) Restore(snapshot []byte) (games.State, error) {
	const unused = ^board(7 * lowBits)
	if len(snapshot) == 8 {
		restored := &state{s.rules, board(binary.LittleEndian.Uint32(snapshot)), binary.LittleEndian.Uint32(snapshot[4:])}
		b := restored.board
		if sevens := b & (b >> 1) & (b >> 2) & lowBits; sevens == 0 && b&unused == 0 && restored.left <= s.start.left {
			return restored, nil
		}
	}
	return nil, errors.New("the snapshot is damaged")
}

func (m move) turn() turn {
	t := turn{cell: cellOf[m.place]}
	for place, cell := range cellOf {
		t.taken |= uint(m.taken.die(place)&1) << cell
	}
	return t
}

func (s simulator) Answer(trace []games.Move) []byte {
	turns := make([]turn, len(trace))
	for i, m := range trace {
		turns[i] = s.moves[m].turn()
	}
	return writeTurns(turns)
}

func (s simulator) Trace(answer []byte) (trace []games.Move, err error) {
	turns, err := readTurns(answer)
	now := s.start
	for _, t := range turns {
		var choices []games.Choice
		if !now.Done() {
			choices = now.Choices(nil)
		}
		i := slices.IndexFunc(choices, func(c games.Choice) bool { return s.moves[c.Move].turn() == t })
		if i < 0 {
			return trace, games.Invalid("move %d, %s, is not allowed", len(trace)+1, t)
		}
		now.Apply(choices[i].Move)
		trace = append(trace, choices[i].Move)
	}
	return trace, err
}

func (s *state) Choices(buffer []games.Choice) []games.Choice {
	for set := s.rules.legal(s.board); set != 0; set &= set - 1 {
		buffer = append(buffer, games.Choice{Move: games.Move(set.first()), Weight: 1})
	}
	return buffer
}

func (s *state) Apply(m games.Move) games.Events {
	s.board = s.rules.moves[m].apply(s.board)
	s.left--
	if m < captures {
		return eventCapture
	}
	return 0
}

func (s *state) Done() bool { return s.left == 0 || s.board.full() }

func (s *state) Score() (int64, bool) {
	if !s.Done() {
		return 0, false
	}
	return int64(s.board.hash()), true
}

func (s *state) Hash() uint64 {
	hash := (uint64(s.left)<<32 | uint64(s.board)) * 0x9E3779B97F4A7C15
	return hash ^ hash>>32
}

func (s *state) CopyFrom(other games.State) { *s = *other.(*state) }

func (s *state) AppendSnapshot(buffer []byte) []byte {
	return binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(buffer, uint32(s.board)), s.left)
}
