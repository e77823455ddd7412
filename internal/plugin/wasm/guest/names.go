package guest

import (
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// These are the states of a module that has evo_name_moves.
type (
	namedState       struct{ *state }
	hintedNamedState struct{ hintedState }
)

func (st namedState) MoveName(move games.Move) uint64       { return st.moveName(move) }
func (st hintedNamedState) MoveName(move games.Move) uint64 { return st.moveName(move) }

// moveNames are the names of the choices in a simulator's list. One call fetches all, when the first is wanted.
type moveNames struct {
	fetched bool
	moves   []games.Move
	// region has a name for each move, and then the moves.
	region region
	// next follows the latest move that was asked for, since a search asks in order.
	next int
}

func (st *state) moveName(move games.Move) uint64 {
	s := st.simulator
	if s.listed != st || s.broken {
		st.list()
	}
	n := &s.names
	if !n.fetched {
		st.fetchNames()
	}
	i := n.next
	if i >= len(n.moves) || n.moves[i] != move {
		if i = slices.Index(n.moves, move); i < 0 {
			panic(fmt.Sprintf("MoveName: move %d is not among the state's choices", move))
		}
	}
	n.next = i + 1
	return little.Uint64(s.memory.at(n.region.address+uint32(i*nameBytes), nameBytes))
}

func (st *state) fetchNames() {
	s := st.simulator
	n := &s.names
	n.moves = n.moves[:0]
	for items := s.listedChoices(); len(items) >= choiceBytes; items = items[choiceBytes:] {
		n.moves = append(n.moves, games.Move(little.Uint32(items)))
	}
	count := len(n.moves)
	s.reserve(&n.region, count*(nameBytes+moveBytes))
	movesAddress := n.region.address + uint32(count*nameBytes)
	clear(s.memory.at(n.region.address, count*nameBytes))
	s.putMoves(movesAddress, n.moves)
	s.must(nameMoves, st.copyToSlot(), uint64(movesAddress), uint64(count), uint64(n.region.address))
	n.fetched = true
	n.next = 0
}
