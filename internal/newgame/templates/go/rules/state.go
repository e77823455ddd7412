package rules

import (
	"slices"

	"github.com/evofarm/evofarm/games"
)

// Bit i stands for Info.Events[i].
const largeGroup games.Events = 1 << iota

// A state is a position. Searches call its methods millions of times, so they do not allocate.
type state struct {
	sim    *simulator
	grid   []byte
	points int64
	// counts are the cells left of each colour.
	counts [10]int
}

func (s *state) count() {
	clear(s.counts[:])
	for _, colour := range s.grid {
		s.counts[colour]++
	}
	s.counts[0] = 0
}

func (s *state) inGroup(at int) bool {
	g, stride := s.grid, s.sim.stride
	return g[at] != 0 && (g[at+1] == g[at] || g[at+stride] == g[at] || g[at-1] == g[at] || g[at-stride] == g[at])
}

// erase empties a group's cells in a grid, and returns them. They are valid until the next call.
func (sim *simulator) erase(grid []byte, at int) []int {
	colour, group := grid[at], sim.stack[:0]
	group = append(group, at)
	grid[at] = 0
	for i := 0; i < len(group); i++ {
		for _, next := range [...]int{group[i] - 1, group[i] + 1, group[i] - sim.stride, group[i] + sim.stride} {
			if grid[next] == colour {
				grid[next] = 0
				group = append(group, next)
			}
		}
	}
	return group
}

// Choices offers each group once. Sparing the commonest colour lets it gather.
func (s *state) Choices(buffer []games.Choice) []games.Choice {
	sim, unseen := s.sim, s.sim.unseen
	copy(unseen, s.grid)
	for foot := sim.stride; s.grid[foot] != 0; foot += sim.stride {
		for at := foot; s.grid[at] != 0; at++ {
			if colour := unseen[at]; colour != 0 && (unseen[at+1] == colour || unseen[at+sim.stride] == colour) {
				sim.sizes[at] = len(sim.erase(unseen, at))
				choice := games.Choice{Move: games.Move(at), Weight: 1}
				if colour == sim.mainColour {
					choice.Weight = sim.mainColourWeight
				}
				buffer = append(buffer, choice)
			}
		}
	}
	return buffer
}

// MoveName makes the state games.Named. In another state, a group of the same place,
// colour and size is much the same move.
func (s *state) MoveName(move games.Move) uint64 {
	return uint64(move)<<32 | uint64(s.grid[move])<<16 | uint64(s.sim.sizes[move])
}

func (s *state) Apply(move games.Move) games.Events {
	colour := s.grid[move]
	group := s.sim.erase(s.grid, int(move))
	size := len(group)
	s.counts[colour] -= size
	s.points += int64((size - 2) * (size - 2))
	s.settle(slices.Min(group), slices.Max(group))
	if size >= 10 {
		return largeGroup
	}
	return 0
}

// settle lets cells fall in the columns from one cell to another, and closes those that are empty.
func (s *state) settle(first, last int) {
	grid, stride := s.grid, s.sim.stride
	for foot := last - last%stride; foot >= first-first%stride; foot -= stride {
		column := grid[foot : foot+stride]
		height := 0
		for _, colour := range column {
			if colour != 0 {
				column[height] = colour
				height++
			}
		}
		clear(column[height:])
		if height == 0 {
			copy(grid[foot:], grid[foot+stride:])
		}
	}
}

func (s *state) Done() bool {
	grid, stride := s.grid, s.sim.stride
	for foot := stride; grid[foot] != 0; foot += stride {
		for at := foot; grid[at] != 0; at++ {
			if grid[at+1] == grid[at] || grid[at+stride] == grid[at] {
				return false
			}
		}
	}
	return true
}

// Score is always ok, since an answer may stop at any time.
func (s *state) Score() (int64, bool) {
	if s.grid[s.sim.stride] == 0 {
		return s.points + clearBonus, true
	}
	return s.points, true
}

// Hash is FNV-1a. It leaves out the points, which do not change the future.
func (s *state) Hash() uint64 {
	hash := uint64(14695981039346656037)
	for _, colour := range s.grid {
		hash = (hash ^ uint64(colour)) * 1099511628211
	}
	return hash
}

func (s *state) CopyFrom(other games.State) {
	from := other.(*state)
	copy(s.grid, from.grid)
	s.points = from.points
	s.counts = from.counts
}

// Guide and Niche make the state games.Hinted. They are optional, and help a lot.
func (s *state) Guide() float64 {
	score, _ := s.Score()
	if s.Done() {
		// A game that nearly cleared the board is worth learning from.
		return float64(score) - s.sim.leftWeight*float64(s.cellsLeft())
	}
	promise := 0
	for _, count := range s.counts {
		promise += max(count-2, 0) * max(count-2, 0)
	}
	return float64(score) + s.sim.promiseWeight*float64(promise)
}

func (s *state) Niche() uint64 { return uint64(s.cellsLeft()) }

func (s *state) cellsLeft() (left int) {
	for _, count := range s.counts {
		left += count
	}
	return left
}
