package guest

import (
	"bytes"
	"errors"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/evofarm/evofarm/games"
)

// A simulator's states live in the host's memory, where the garbage collector
// sees them and the module's cap does not count them. The module has one slot,
// and a state stays there until another needs it, so a run of moves copies nothing.
type simulator struct {
	*instance
	problem *Problem
	weights games.Weights
	// first is the state before any move.
	first []byte

	slot, list, hints region
	// inSlot is the state in the slot, or nil. While dirty is set, that state's block is out of date.
	inSlot *state
	dirty  bool
	// listed is the state whose choices are in the list, or nil.
	listed      *state
	choiceCount int
	names       moveNames
}

// NewSimulator reuses the previous simulator if the weights are equal, since each simulator holds an instance
// until FreeInstances.
func (p *Problem) NewSimulator(weights games.Weights) games.Simulator {
	if s := p.searcher; s == nil || !slices.Equal(s.weights.Moves, weights.Moves) || !slices.Equal(s.weights.Guide, weights.Guide) {
		p.searcher = p.newSimulator(weights)
	}
	return p.searcher
}

func (p *Problem) newSimulator(weights games.Weights) *simulator {
	s := &simulator{problem: p, weights: weights}
	s.reset()
	return s
}

func (s *simulator) reset() {
	const firstChoices = 256
	*s = simulator{instance: s.problem.instance(), problem: s.problem, weights: s.weights}
	s.setWeights(s.weights)
	s.reserve(&s.slot, s.problem.stateBytes)
	s.reserve(&s.list, listHeadBytes+firstChoices*choiceBytes)
	s.reserve(&s.hints, hintBytes)
	clear(s.slotBytes())
	s.must(start, uint64(s.slot.address))
	s.first = bytes.Clone(s.slotBytes())
}

// replaceIfBroken replaces an instance that has trapped, so that a search can still write its best answer.
func (s *simulator) replaceIfBroken() {
	if s.broken {
		s.problem.drop(s.instance)
		s.reset()
	}
}

func (s *simulator) slotBytes() []byte { return s.memory.at(s.slot.address, s.slot.size) }

// releaseSlot copies the slot back to its state's block. The slot's content stays as it is.
func (s *simulator) releaseSlot() {
	if s.dirty {
		copy(s.inSlot.block, s.slotBytes())
	}
	s.inSlot = nil
	s.dirty = false
}

func (s *simulator) Start() games.State { return s.withAbilities(s.stateOf(bytes.Clone(s.first))) }

func (s *simulator) stateOf(block []byte) *state {
	return &state{simulator: s, block: block, head: headOf(block)}
}

// withAbilities gives a state the optional interfaces that the module has exports for.
func (s *simulator) withAbilities(st *state) games.State {
	switch {
	case s.has[hint] && s.has[nameMoves]:
		return hintedNamedState{hintedState{st}}
	case s.has[hint]:
		return hintedState{st}
	case s.has[nameMoves]:
		return namedState{st}
	}
	return st
}

func (s *simulator) StateBytes() int {
	const bookkeeping = 96
	return s.problem.stateBytes + bookkeeping
}

// A snapshot is a state without its trailing zeros, and a checksum.
const checksumBytes = 8

func (s *simulator) checksum(block []byte) uint64 { return xxhash.Sum64(block) ^ s.fingerprint }

func (s *simulator) Restore(snapshot []byte) (games.State, error) {
	size := len(snapshot) - checksumBytes
	if size < 0 || size > len(s.first) || little.Uint64(snapshot[size:]) != s.checksum(snapshot[:size]) {
		return nil, errors.New("the snapshot is damaged, or from another build of the module")
	}
	block := make([]byte, len(s.first))
	copy(block, snapshot[:size])
	return s.withAbilities(s.stateOf(block)), nil
}

func (s *simulator) Answer(trace []games.Move) []byte {
	s.replaceIfBroken()
	s.reserve(&s.scratch, moveBytes*(len(trace)+1))
	s.putMoves(s.scratch.address, trace)
	s.must(write, uint64(s.scratch.address), uint64(len(trace)))
	return s.output()
}

func (s *simulator) putMoves(address uint32, moves []games.Move) {
	bytes := s.memory.at(address, moveBytes*len(moves))
	for i, move := range moves {
		little.PutUint32(bytes[moveBytes*i:], uint32(move))
	}
}

// output is the answer that the latest call wrote. It is never nil.
func (in *instance) output() []byte {
	if in.results().answer == nil {
		return []byte{}
	}
	return in.latest.answer
}

// read returns the moves of an answer, or those before the first that cannot be read.
func (s *simulator) read(answer []byte) ([]games.Move, error) {
	s.replaceIfBroken()
	address, size := s.copyIn(&s.scratch, answer)
	if _, refused := s.call(read, address, size); refused {
		return s.latest.moves, s.refusal()
	}
	return s.results().moves, nil
}

// Trace plays the moves too. With an error it returns those before the fault.
func (s *simulator) Trace(answer []byte) (trace []games.Move, err error) {
	defer recoverFault(&err)
	moves, unread := s.read(answer)
	st := s.stateOf(bytes.Clone(s.first))
	for i, move := range moves {
		if st.Done() {
			return trace, nil
		}
		if _, ok := st.try(move); !ok {
			return trace, games.Invalid("move %d: %s", i+1, s.latest.refusal)
		}
		trace = moves[:i+1]
	}
	return trace, unread
}

// MovesLeft implements games.Paced.
func (p *Problem) MovesLeft(of games.State) int {
	st := asState(of)
	return int(uint32(st.simulator.must(movesLeft, st.copyToSlot())))
}
