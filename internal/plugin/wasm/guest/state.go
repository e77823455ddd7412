package guest

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/evofarm/evofarm/games"
)

// The sizes of the ABI's records.
const (
	headBytes     = 16
	listHeadBytes = 8
	choiceBytes   = 12
	moveBytes     = 4
	nameBytes     = 8
	hintBytes     = 24
	maxStateBytes = 64 << 20
	maxChoices    = 16 << 20
)

// A head is the start of every state's bytes. Done and Score read it without calling the module.
type head struct {
	score          int64
	done, unscored bool
}

func headOf(block []byte) head {
	return head{score: int64(little.Uint64(block)), done: little.Uint32(block[8:]) != 0, unscored: little.Uint32(block[12:]) != 0}
}

func (h head) Done() bool                    { return h.done }
func (h head) Score() (score int64, ok bool) { return h.score, !h.unscored }

type state struct {
	simulator *simulator
	block     []byte
	head
	// hash and hints are asked for when they are first wanted.
	hashed, hinted bool
	hash           uint64
	hints          hints
}

type hints struct {
	guide         float64
	niche, sketch uint64
}

func asState(s games.State) *state {
	switch wrapped := s.(type) {
	case hintedNamedState:
		return wrapped.state
	case hintedState:
		return wrapped.state
	case namedState:
		return wrapped.state
	}
	return s.(*state)
}

// bytes returns the state, wherever it is.
func (st *state) bytes() []byte {
	if st.simulator.inSlot == st {
		return st.simulator.slotBytes()
	}
	return st.block
}

// copyToSlot puts the state in the slot, and returns its address.
func (st *state) copyToSlot() uint64 {
	s := st.simulator
	s.replaceIfBroken()
	if s.inSlot != st {
		s.releaseSlot()
		copy(s.slotBytes(), st.block)
		s.inSlot = st
	}
	return uint64(s.slot.address)
}

// CopyFrom copies straight into the slot, since a copy is mostly made to be moved.
func (st *state) CopyFrom(other games.State) {
	s := st.simulator
	from := asState(other)
	if from == st {
		return
	}
	resident := s.inSlot == from
	if s.inSlot != st {
		s.releaseSlot()
	}
	if !resident {
		copy(s.slotBytes(), from.block)
	}
	s.inSlot = st
	s.dirty = true
	st.head = from.head
	st.forget()
}

// forget drops what was worked out from the state before it changed.
func (st *state) forget() {
	st.hashed = false
	st.hinted = false
	if st.simulator.listed == st {
		st.simulator.listed = nil
	}
}

func (st *state) Choices(buffer []games.Choice) []games.Choice {
	items := st.list()
	buffer = slices.Grow(buffer, len(items)/choiceBytes)
	for ; len(items) >= choiceBytes; items = items[choiceBytes:] {
		buffer = append(buffer, games.Choice{Move: games.Move(little.Uint32(items)), Weight: float32At(items[4:]), Bonus: float32At(items[8:])})
	}
	return buffer
}

// list has the module list the state's choices, and returns their records.
func (st *state) list() []byte {
	s := st.simulator
	address := st.copyToSlot()
	for {
		capacity := (s.list.size - listHeadBytes) / choiceBytes
		little.PutUint64(s.memory.at(s.list.address, listHeadBytes), uint64(capacity)<<32)
		s.must(choices, address, uint64(s.list.address))
		list := s.memory.at(s.list.address, s.list.size)
		count := int(little.Uint32(list))
		if count > maxChoices {
			s.fail(choices, fmt.Errorf("it gave more than %d choices", maxChoices))
		}
		if count > capacity {
			s.reserve(&s.list, listHeadBytes+count*choiceBytes)
			continue
		}
		s.listed = st
		s.names.fetched = false
		s.choiceCount = count
		return s.listedChoices()
	}
}

func (s *simulator) listedChoices() []byte {
	return s.memory.at(s.list.address+listHeadBytes, s.choiceCount*choiceBytes)
}

func (st *state) Apply(move games.Move) games.Events {
	events, ok := st.try(move)
	if s := st.simulator; !ok {
		s.fail(apply, fmt.Errorf("it refused move %d, which was offered or played before: %s", move, s.latest.refusal))
	}
	return events
}

// try applies a move. If the module refuses the move, the state is unusable.
func (st *state) try(move games.Move) (events games.Events, ok bool) {
	s := st.simulator
	result, refused := s.call(apply, st.copyToSlot(), uint64(move))
	s.dirty = true
	st.head = headOf(s.slotBytes())
	st.forget()
	events = games.Events(result)
	if !refused && uint64(events)>>len(s.declarations.events) != 0 {
		s.fail(apply, fmt.Errorf("it returned the events %#b, but %s declared only %d", events, describe, len(s.declarations.events)))
	}
	return events, !refused
}

func (st *state) Hash() uint64 {
	if !st.hashed {
		if s := st.simulator; s.has[hash] {
			st.hash = s.must(hash, st.copyToSlot())
		} else {
			st.hash = xxhash.Sum64(st.bytes()[headBytes:])
		}
		st.hashed = true
	}
	return st.hash
}

func (st *state) AppendSnapshot(buffer []byte) []byte {
	block := bytes.TrimRight(st.bytes(), "\x00")
	return little.AppendUint64(append(buffer, block...), st.simulator.checksum(block))
}

// A hintedState is a state of a module that has evo_hint.
type hintedState struct{ *state }

func (st hintedState) readHints() *hints {
	if !st.hinted {
		s := st.simulator
		address := st.copyToSlot()
		clear(s.memory.at(s.hints.address, hintBytes))
		s.must(hint, address, uint64(s.hints.address))
		record := s.memory.at(s.hints.address, hintBytes)
		st.hints = hints{guide: float64At(record), niche: little.Uint64(record[8:]), sketch: little.Uint64(record[16:])}
		st.hinted = true
	}
	return &st.hints
}

func (st hintedState) Guide() float64 { return st.readHints().guide }
func (st hintedState) Niche() uint64  { return st.readHints().niche }

func (st hintedState) Sketch() uint64 {
	if sketch := st.readHints().sketch; sketch != 0 {
		return sketch
	}
	return st.Hash()
}
