package lifter

import "slices"

// A treeCache computes minimum spanning trees over goals, and caches their lengths:
// many layouts have the same goals and differ only in their rocks.
type treeCache struct {
	entries [1 << 12]struct {
		key    uint64
		length int32
	}
	outside []pendingGoal
}

// A pendingGoal is a goal that is not in the tree yet, and its distance from the tree.
type pendingGoal struct {
	at       place
	distance int32
}

// maxTreeGoals bounds the quadratic work of a spanning tree.
const maxTreeGoals = 200

func (t *treeCache) length(a *distanceTable, goals []place, toLift bool) int32 {
	if a.lambdas > maxTreeGoals {
		return 2 * int32(len(goals))
	}
	key := 1 + uint64(bit(toLift))
	for _, goal := range goals {
		key += placeKey(goal)
	}
	entry := &t.entries[(key>>32)%uint64(len(t.entries))]
	if entry.key != key {
		entry.key = key
		entry.length = t.minSpanningTree(a, goals, toLift)
	}
	return entry.length
}

// minSpanningTree returns the tree's length, by Prim's algorithm. The lift can only be
// a leaf.
func (t *treeCache) minSpanningTree(a *distanceTable, goals []place, toLift bool) (length int32) {
	// Sort for a repeatable result: jumps make distances asymmetric, so the tree depends on
	// the goals' order.
	slices.Sort(goals)
	latest := goals[0]
	outside := t.outside[:0]
	lift := int32(0)
	for _, goal := range goals[1:] {
		outside = append(outside, pendingGoal{goal, unreachable})
	}
	if toLift {
		lift = unreachable
		for _, goal := range goals {
			lift = min(lift, a.distance(goal, a.lift))
		}
	}
	for t.outside = outside; len(outside) > 0; {
		toGoal := a.heuristicTo(latest)
		nearest := 0
		for i := range outside {
			outside[i].distance = min(outside[i].distance, toGoal.from(outside[i].at))
			if outside[i].distance < outside[nearest].distance {
				nearest = i
			}
		}
		length += min(outside[nearest].distance, maxEdgeLength)
		latest = outside[nearest].at
		outside[nearest] = outside[len(outside)-1]
		outside = outside[:len(outside)-1]
	}
	return length + min(lift, maxEdgeLength)
}

// maxEdgeLength caps an edge, because two goals may be connected in one direction only,
// by a jump.
const maxEdgeLength = 100
