package rules

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A simulator makes the board games.Playable, which brings the searches that go move by move.
//
// Its grids have one byte for each cell, column after column, within an empty
// border that saves checking for edges. A move is an index into the grid.
//
// REPLACE: this file and state.go, once your judge works. Until then, move them out of this folder.
type simulator struct {
	start         state
	width, stride int
	mainColour    byte

	mainColourWeight          float32
	promiseWeight, leftWeight float64

	// States share these, as only one goroutine uses them.
	unseen []byte
	stack  []int
	// sizes has those of the groups that Choices last found, by move.
	sizes []int
}

// NewSimulator gets the weights in the order of Info.
func (b *board) NewSimulator(weights games.Weights) games.Simulator {
	sim := &simulator{
		width: len(b.columns), stride: len(b.columns[0]) + 1,
		mainColourWeight: float32(weights.Moves[0]), promiseWeight: weights.Guide[0], leftWeight: weights.Guide[1],
	}
	size := (sim.width + 2) * sim.stride
	sim.start = state{sim: sim, grid: make([]byte, size)}
	sim.unseen = make([]byte, size)
	sim.stack = make([]int, size)
	sim.sizes = make([]int, size)
	for x, column := range b.columns {
		copy(sim.start.grid[sim.index(cell{x, 0}):], column)
	}
	sim.start.count()
	sim.mainColour = byte(slices.Index(sim.start.counts[:], slices.Max(sim.start.counts[:])))
	return sim
}

func (sim *simulator) index(c cell) int { return (c.x+1)*sim.stride + c.y }

func (sim *simulator) Start() games.State { return sim.newState() }

func (sim *simulator) newState() *state {
	s := sim.start
	s.grid = slices.Clone(s.grid)
	return &s
}

// AppendSnapshot writes what Restore reads.
func (s *state) AppendSnapshot(buffer []byte) []byte {
	return binary.LittleEndian.AppendUint64(append(buffer, s.grid...), uint64(s.points))
}

func (sim *simulator) Restore(snapshot []byte) (games.State, error) {
	s := sim.newState()
	if len(snapshot) != len(s.grid)+8 {
		return nil, errors.New("the snapshot is of another board")
	}
	for i, colour := range snapshot[:len(s.grid)] {
		if colour > 9 || colour != 0 && s.grid[i] == 0 {
			return nil, errors.New("the snapshot is damaged")
		}
		s.grid[i] = colour
	}
	s.points = int64(binary.LittleEndian.Uint64(snapshot[len(s.grid):]))
	s.count()
	return s, nil
}

func (sim *simulator) Answer(trace []games.Move) (answer []byte) {
	for _, move := range trace {
		answer = fmt.Appendf(answer, "%d %d\n", int(move)/sim.stride-1, int(move)%sim.stride)
	}
	return answer
}

// Trace returns the legal moves before a fault along with the error. After a
// change of rules, the search goes on from them.
func (sim *simulator) Trace(answer []byte) (trace []games.Move, err error) {
	moves, err := readMoves(answer)
	s := sim.newState()
	for i, move := range moves {
		at := sim.index(move)
		if move.x >= sim.width || move.y >= sim.stride || !s.inGroup(at) {
			return trace, games.Invalid("move %d: there is no group at %d %d", i+1, move.x, move.y)
		}
		s.Apply(games.Move(at))
		trace = append(trace, games.Move(at))
	}
	return trace, err
}
