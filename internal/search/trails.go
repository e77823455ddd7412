package search

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/population"
)

// trails holds the moves behind every position of a job, as a tree in one slice. Extending a
// trail costs one append, and leaves nothing for the garbage collector to follow.
type trails struct {
	roots []root
	// rootTrails avoids duplicates in roots. Roots are never freed, and a job may start from the
	// same root millions of times.
	rootTrails map[root]trail
	nodes      []node
	spare      []node
	// limit is the number of nodes at which compacting pays.
	limit int
}

// A trail is a list of moves from the start. Above zero it counts nodes from
// 1; otherwise it is a root's index, negated. The zero trail has no moves.
type trail int32

// A root is the first moves of a parent, which stay packed until they are needed.
type root struct {
	parent *population.Member
	length int
}

type node struct {
	before trail
	move   games.Move
	events games.Events
}

// This many nodes still fit in a core's own cache.
const minTrailLimit = 1 << 15

func newTrails() trails {
	return trails{roots: []root{{}}, rootTrails: map[root]trail{}, limit: minTrailLimit}
}

// bufferPool reuses the nodes of finished jobs. Allocating them again would take a few per
// cent of a short job.
var bufferPool = sync.Pool{New: func() any { return new([2][]node) }}

// borrowBuffers must come before the first trail, and giveBack after the last use of one.
func (t *trails) borrowBuffers() (giveBack func()) {
	room := bufferPool.Get().(*[2][]node)
	t.nodes = room[0][:0]
	t.spare = room[1][:0]
	return func() {
		*room = [2][]node{t.nodes, t.spare}
		bufferPool.Put(room)
	}
}

// addRoot returns the trail of a parent's first moves.
func (t *trails) addRoot(parent *population.Member, length int) trail {
	base := root{parent, length}
	if _, known := t.rootTrails[base]; !known {
		t.rootTrails[base] = trail(-len(t.roots))
		t.roots = append(t.roots, base)
	}
	return t.rootTrails[base]
}

func (t *trails) extend(from trail, move games.Move, events games.Events) trail {
	t.nodes = append(t.nodes, node{from, move, events})
	return trail(len(t.nodes))
}

// rootOf returns where a trail begins, and how many moves it adds.
func (t *trails) rootOf(end trail) (base root, added int) {
	for ; end > 0; end = t.nodes[end-1].before {
		added++
	}
	return t.roots[-end], added
}

func (t *trails) moves(end trail) []games.Move {
	base, added := t.rootOf(end)
	moves := make([]games.Move, base.length+added)
	if base.parent != nil {
		copy(moves[:base.length], base.parent.Trace.Moves())
	}
	for i := len(moves) - 1; end > 0; i, end = i-1, t.nodes[end-1].before {
		moves[i] = t.nodes[end-1].move
	}
	return moves
}

// met counts each event on a trail since its root.
func (t *trails) met(end trail, kinds int) []uint32 {
	counts := make([]uint32, games.MaxEvents)
	for ; end > 0; end = t.nodes[end-1].before {
		for events := uint32(t.nodes[end-1].events); events != 0; events &= events - 1 {
			counts[bits.TrailingZeros32(events)]++
		}
	}
	return slices.Clone(counts[:kinds])
}

func (t *trails) needsCompacting() bool { return len(t.nodes) >= t.limit }

// compact keeps only the nodes of the live trails, and renumbers those trails.
func (t *trails) compact(live func(yield func(*trail))) {
	// A node that has been kept points to its new place, and is marked by a
	// predecessor that no node can have.
	const moved = trail(1<<31 - 1)
	kept := t.spare[:0]
	var path []trail
	live(func(end *trail) {
		path = path[:0]
		at := *end
		for ; at > 0 && t.nodes[at-1].before != moved; at = t.nodes[at-1].before {
			path = append(path, at)
		}
		if at > 0 {
			at = trail(t.nodes[at-1].move)
		}
		for _, old := range slices.Backward(path) {
			step := &t.nodes[old-1]
			kept = append(kept, node{at, step.move, step.events})
			at = trail(len(kept))
			*step = node{before: moved, move: games.Move(at)}
		}
		*end = at
	})
	t.nodes, t.spare = kept, t.nodes
	t.limit = max(minTrailLimit, 4*len(kept))
}
