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
	headBytes      = 16
	listHeadBytes  = 8
	choiceBytes    = 12
	hintBytes      = 24
	mostStateBytes = 64 << 20
	mostChoices    = 16 << 20
)

// A head is how every state begins, so that most questions need no call.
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

func own(s games.State) *state {
	if hinted, ok := s.(hintedState); ok {
		return hinted.state
	}
	return s.(*state)
}

// bytes returns the state, wherever it is.
func (st *state) bytes() []byte {
	if st.simulator.tenant == st {
		return st.simulator.slotBytes()
	}
	return st.block
}

// moveIn puts the state in the slot, and returns its address.
func (st *state) moveIn() uint64 {
	s := st.simulator
	s.mend()
	if s.tenant != st {
		s.vacate()
		copy(s.slotBytes(), st.block)
		s.tenant = st
	}
	return uint64(s.slot.address)
}

// CopyFrom copies straight into the slot, since a copy is mostly made to be moved.
func (st *state) CopyFrom(other games.State) {
	s := st.simulator
	from := own(other)
	if from == st {
		return
	}
	resident := s.tenant == from
	if s.tenant != st {
		s.vacate()
	}
	if !resident {
		copy(s.slotBytes(), from.block)
	}
	s.tenant = st
	s.moved = true
	st.head = from.head
	st.hashed = false
	st.hinted = false
}

func (st *state) Choices(buffer []games.Choice) []games.Choice {
	s := st.simulator
	address := st.moveIn()
	for {
		room := (s.list.size - listHeadBytes) / choiceBytes
		little.PutUint64(s.memory.at(s.list.address, listHeadBytes), uint64(room)<<32)
		s.must(choices, address, uint64(s.list.address))
		list := s.memory.at(s.list.address, s.list.size)
		count := int(little.Uint32(list))
		if count > mostChoices {
			s.fail(choices, fmt.Errorf("it gave more than %d choices", mostChoices))
		}
		if count > room {
			s.reserve(&s.list, listHeadBytes+count*choiceBytes)
			continue
		}
		buffer = slices.Grow(buffer, count)
		for items := list[listHeadBytes:][:count*choiceBytes]; len(items) >= choiceBytes; items = items[choiceBytes:] {
			buffer = append(buffer, games.Choice{Move: games.Move(little.Uint32(items)), Weight: float32At(items[4:]), Bonus: float32At(items[8:])})
		}
		return buffer
	}
}

func (st *state) Apply(move games.Move) games.Events {
	events, ok := st.try(move)
	if s := st.simulator; !ok {
		s.fail(apply, fmt.Errorf("it refused move %d, which was offered or played before: %s", move, s.said.refusal))
	}
	return events
}

// try leaves a state that is of no more use, if the module refuses the move.
func (st *state) try(move games.Move) (events games.Events, ok bool) {
	s := st.simulator
	result, refused := s.call(apply, st.moveIn(), uint64(move))
	s.moved = true
	st.head = headOf(s.slotBytes())
	st.hashed = false
	st.hinted = false
	events = games.Events(result)
	if !refused && uint64(events)>>len(s.traits.events) != 0 {
		s.fail(apply, fmt.Errorf("it returned the events %#b, but %s declared only %d", events, describe, len(s.traits.events)))
	}
	return events, !refused
}

func (st *state) Hash() uint64 {
	if !st.hashed {
		if s := st.simulator; s.has[hash] {
			st.hash = s.must(hash, st.moveIn())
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

func (st hintedState) ask() *hints {
	if !st.hinted {
		s := st.simulator
		address := st.moveIn()
		clear(s.memory.at(s.hints.address, hintBytes))
		s.must(hint, address, uint64(s.hints.address))
		record := s.memory.at(s.hints.address, hintBytes)
		st.hinted, st.hints = true, hints{float64At(record), little.Uint64(record[8:]), little.Uint64(record[16:])}
	}
	return &st.hints
}

func (st hintedState) Guide() float64 { return st.ask().guide }
func (st hintedState) Niche() uint64  { return st.ask().niche }

func (st hintedState) Sketch() uint64 {
	if sketch := st.ask().sketch; sketch != 0 {
		return sketch
	}
	return st.Hash()
}
