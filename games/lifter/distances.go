package lifter

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"weak"
)

// A distanceTable gives the distance between two places when walls are the only
// obstacles. No real path is shorter, so A* can use the distance as its heuristic.
type distanceTable struct {
	*mine
	// maps caches a distanceMap for each goal. For a large mine, maps is nil and the
	// Manhattan distance is used. That distance ignores walls and jumps, so a short cut by
	// trampoline is found only by a search for nearby items.
	maps []atomic.Pointer[distanceMap]
	// jumpSources lists, for each target, the places from which one step jumps there.
	jumpSources map[place][]place
}

// A distanceMap holds the distance from every place to one goal.
type distanceMap []uint16

const (
	// maxMappedCells keeps a full distanceTable under 100 MB.
	maxMappedCells = 7000
	unreachable    = math.MaxUint16
)

// A sharedDistanceTable lets all searches on a mine share one distanceTable. The
// pointer is weak, so that the table is freed after the last search: a worker holds
// thousands of problems.
type sharedDistanceTable struct {
	mu      sync.Mutex
	current weak.Pointer[distanceTable]
}

func (s *sharedDistanceTable) get(m *mine) *distanceTable {
	s.mu.Lock()
	defer s.mu.Unlock()
	a := s.current.Value()
	if a == nil {
		a = newDistanceTable(m)
		s.current = weak.Make(a)
	}
	return a
}

func newDistanceTable(m *mine) *distanceTable {
	a := &distanceTable{mine: m, jumpSources: map[place][]place{}}
	if len(m.cells) <= maxMappedCells {
		a.maps = make([]atomic.Pointer[distanceMap], len(m.cells))
	}
	for _, jump := range m.jumps {
		a.jumpSources[jump.target] = nil
		for _, at := range jump.trampolines {
			a.jumpSources[jump.target] = append(a.jumpSources[jump.target], at-1, at+1, at-m.up, at+m.up)
		}
	}
	return a
}

// A heuristic estimates the distance from any place to one goal.
type heuristic struct {
	distances distanceMap
	up        place
	x, y      place
}

func (a *distanceTable) heuristicTo(goal place) heuristic {
	if goal < 0 {
		return heuristic{}
	}
	if a.maps == nil {
		return heuristic{up: a.up, x: goal % a.up, y: goal / a.up}
	}
	cached := a.maps[goal].Load()
	if cached == nil {
		cached = new(a.buildMap(goal))
		a.maps[goal].Store(cached)
	}
	return heuristic{distances: *cached}
}

func (c *heuristic) from(at place) int32 {
	if c.distances != nil {
		return int32(c.distances[at])
	}
	if c.up == 0 {
		return 0
	}
	dx, dy := at%c.up-c.x, at/c.up-c.y
	return int32(max(dx, -dx) + max(dy, -dy))
}

func (a *distanceTable) distance(from, to place) int32 {
	c := a.heuristicTo(to)
	return c.from(from)
}

// buildMap does a breadth-first search backwards from goal. A trampoline counts both as
// a jump and as the empty cell that remains after the jump.
func (a *distanceTable) buildMap(goal place) distanceMap {
	distances := slices.Repeat(distanceMap{unreachable}, len(a.cells))
	distances[goal] = 0
	queue := append(make([]place, 0, len(a.cells)), goal)
	for i := 0; i < len(queue); i++ {
		at := queue[i]
		visit := func(from place) {
			if c := a.cells[from]; distances[from] == unreachable && c != wall && c != lift {
				distances[from] = distances[at] + 1
				queue = append(queue, from)
			}
		}
		visit(at - 1)
		visit(at + 1)
		visit(at - a.up)
		visit(at + a.up)
		if a.cells[at].isTarget() {
			for _, from := range a.jumpSources[at] {
				visit(from)
			}
		}
	}
	return distances
}
