package lifter

import "slices"

// tours works out spanning trees over goals, and remembers the recent ones:
// many layouts differ only in their rocks.
type tours struct {
	known [1 << 12]struct {
		key    uint64
		length int32
	}
	outside []branch
}

// A branch is a goal that is not in the tree yet, and its distance from the tree.
type branch struct {
	at       place
	distance int32
}

// mostToured bounds the quadratic work of a spanning tree.
const mostToured = 200

func (t *tours) length(a *atlas, goals []place, toLift bool) int32 {
	if a.lambdas > mostToured {
		return 2 * int32(len(goals))
	}
	key := 1 + uint64(bit(toLift))
	for _, goal := range goals {
		key += placeKey(goal)
	}
	known := &t.known[(key>>32)%uint64(len(t.known))]
	if known.key != key {
		known.key, known.length = key, t.span(a, goals, toLift)
	}
	return known.length
}

// span is Prim's algorithm. The lift can only be a leaf.
func (t *tours) span(a *atlas, goals []place, toLift bool) (length int32) {
	// Jumps make distances differ by direction, and so the tree by the goals' order.
	slices.Sort(goals)
	latest := goals[0]
	outside := t.outside[:0]
	lift := int32(0)
	for _, goal := range goals[1:] {
		outside = append(outside, branch{goal, noWay})
	}
	if toLift {
		lift = noWay
		for _, goal := range goals {
			lift = min(lift, a.distance(goal, a.lift))
		}
	}
	for t.outside = outside; len(outside) > 0; {
		compass := a.toward(latest)
		nearest := 0
		for i := range outside {
			outside[i].distance = min(outside[i].distance, compass.from(outside[i].at))
			if outside[i].distance < outside[nearest].distance {
				nearest = i
			}
		}
		length += min(outside[nearest].distance, longestLink)
		latest = outside[nearest].at
		outside[nearest] = outside[len(outside)-1]
		outside = outside[:len(outside)-1]
	}
	return length + min(lift, longestLink)
}

// longestLink stands in for a link that only a jump the other way can make.
const longestLink = 100
