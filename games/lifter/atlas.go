package lifter

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"weak"
)

// An atlas knows how far places are from each other when only walls are in the
// way. No route is shorter, which is what a path finder needs to know.
type atlas struct {
	*mine
	// fields holds, for each goal asked about, the distances to it from
	// everywhere. A large mine has none: its distances ignore walls and jumps, so
	// a short cut by trampoline is found there only on the way to nearby loot.
	fields []atomic.Pointer[field]
	// arrivals lists, for each target, the places from which one step jumps to it.
	arrivals map[place][]place
}

type field []uint16

const (
	// largestCharted keeps a complete atlas under 100 MB.
	largestCharted = 7000
	noWay          = math.MaxUint16
)

// sharedAtlas lets all searches on a mine share an atlas, and lets it go with
// the last of them: a worker holds thousands of problems.
type sharedAtlas struct {
	mu      sync.Mutex
	current weak.Pointer[atlas]
}

func (s *sharedAtlas) of(m *mine) *atlas {
	s.mu.Lock()
	defer s.mu.Unlock()
	a := s.current.Value()
	if a == nil {
		a = newAtlas(m)
		s.current = weak.Make(a)
	}
	return a
}

func newAtlas(m *mine) *atlas {
	a := &atlas{mine: m, arrivals: map[place][]place{}}
	if len(m.cells) <= largestCharted {
		a.fields = make([]atomic.Pointer[field], len(m.cells))
	}
	for _, jump := range m.jumps {
		a.arrivals[jump.target] = nil
		for _, at := range jump.spent {
			a.arrivals[jump.target] = append(a.arrivals[jump.target], at-1, at+1, at-m.up, at+m.up)
		}
	}
	return a
}

// A compass gives distances to one goal.
type compass struct {
	field field
	up    place
	x, y  place
}

func (a *atlas) toward(goal place) compass {
	if goal < 0 {
		return compass{}
	}
	if a.fields == nil {
		return compass{up: a.up, x: goal % a.up, y: goal / a.up}
	}
	known := a.fields[goal].Load()
	if known == nil {
		known = new(a.chart(goal))
		a.fields[goal].Store(known)
	}
	return compass{field: *known}
}

func (c *compass) from(at place) int32 {
	if c.field != nil {
		return int32(c.field[at])
	}
	if c.up == 0 {
		return 0
	}
	dx, dy := at%c.up-c.x, at/c.up-c.y
	return int32(max(dx, -dx) + max(dy, -dy))
}

func (a *atlas) distance(from, to place) int32 {
	c := a.toward(to)
	return c.from(from)
}

// chart searches backwards from a goal. A trampoline counts both as a jump and
// as the floor that it leaves behind.
func (a *atlas) chart(goal place) field {
	distances := slices.Repeat(field{noWay}, len(a.cells))
	distances[goal] = 0
	queue := append(make([]place, 0, len(a.cells)), goal)
	for i := 0; i < len(queue); i++ {
		at := queue[i]
		reach := func(from place) {
			if c := a.cells[from]; distances[from] == noWay && c != wall && c != lift {
				distances[from] = distances[at] + 1
				queue = append(queue, from)
			}
		}
		reach(at - 1)
		reach(at + 1)
		reach(at - a.up)
		reach(at + a.up)
		if a.cells[at].isTarget() {
			for _, from := range a.arrivals[at] {
				reach(from)
			}
		}
	}
	return distances
}
