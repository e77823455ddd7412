package lifter

import (
	"math/rand/v2"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A pathFinder finds paths through the current grid with A*. It predicts pushes,
// shaves, jumps, water and rocks that would crush the robot, but not where rocks will
// slide. So the caller must check each move, and search again when a move fails.
type pathFinder struct {
	distances *distanceTable
	// visits marks the places that the current search has expanded.
	visits []visitMark
	search uint32
	nodes  []pathNode
	// queue is a bucket queue: for each estimate of the total cost, the node pushed last.
	// Taking the last node first leads the search straight to a goal in open space.
	queue []int32
	path  []games.Move
	// work counts the nodes that all searches have expanded.
	work int
}

type visitMark struct {
	search uint32
	wet    int32
}

type pathNode struct {
	at place
	// parent is the node that this node extends. next is the following node in the same
	// bucket.
	parent, next     int32
	cost, turns, wet int32
	move             uint8
	// shaves means that the robot shaves before the move, and pushes that the move pushes a
	// rock.
	shaves, pushes bool
}

// A pathStyle decides which of several paths is cheapest. Random styles let the search
// try different paths between the same waypoints.
type pathStyle struct {
	order [4]games.Move
	// The extra costs of loosening a rock, pushing one, using a razor and jumping.
	disturb, push, shave, jump int32
	// allowDrowning accepts a goal so deep under water that the robot cannot get out in
	// time.
	allowDrowning bool
}

func randomPathStyle(rng *rand.Rand) pathStyle {
	costs := [8]int32{0, 0, 0, 0, 1, 1, 3, 12}
	bits := rng.Uint64()
	take := func(n uint64) uint64 {
		taken := bits % n
		bits /= n
		return taken
	}
	st := pathStyle{
		order:   [4]games.Move{moveLeft, moveRight, moveUp, moveDown},
		disturb: costs[take(8)], push: costs[take(8)], shave: costs[take(8)], jump: 4 * costs[take(8)],
		allowDrowning: take(8) == 0,
	}
	for i := uint64(3); i > 0; i-- {
		j := take(i + 1)
		st.order[i], st.order[j] = st.order[j], st.order[i]
	}
	return st
}

// A goal is a place, or one of these values, which mean the nearest place of some kind.
const (
	// anyItem is a lambda, or a razor while beards grow.
	anyItem place = -1 - iota
	// anyHorock is a place from which a horock is pushed or undermined.
	anyHorock
)

func (s *state) satisfies(goal, at place) bool {
	switch goal {
	case anyItem:
		return s.cell(at) == lambda || s.cell(at) == razor && s.beards > 0
	case anyHorock:
		return s.cell(at) == horock || s.cell(at) == earth && s.cell(at+s.sim.up) == horock
	}
	return at == goal
}

func newPathFinder(a *distanceTable) *pathFinder {
	return &pathFinder{distances: a, visits: make([]visitMark, len(a.cells))}
}

// find returns a cheap path of at most limit turns to goal, and the place where the
// path ends. The path is valid until the next call.
func (f *pathFinder) find(s *state, goal place, st *pathStyle, limit int32) (path []games.Move, end place, ok bool) {
	toGoal := f.distances.heuristicTo(goal)
	lowerBound := toGoal.from(s.robot)
	if lowerBound > limit || lowerBound == unreachable {
		return nil, 0, false
	}
	f.search++
	f.nodes = append(f.nodes[:0], pathNode{}, pathNode{at: s.robot, wet: s.wet})
	f.queue = append(f.queue[:0], 1)

	for bucket := 0; bucket < len(f.queue); {
		index := f.queue[bucket]
		if index == 0 {
			bucket++
			continue
		}
		// Grow now: node and child point into f.nodes, which must not be reallocated below.
		f.nodes = slices.Grow(f.nodes, len(st.order))
		node := &f.nodes[index]
		f.queue[bucket] = node.next
		if f.isDominated(node.at, node.wet) {
			continue
		}
		f.visits[node.at] = visitMark{f.search, node.wet}
		f.work++
		if s.satisfies(goal, node.at) && (st.allowDrowning || s.canSurface(node)) {
			return f.pathTo(index), node.at, true
		}
		for _, move := range &st.order {
			ahead := node.at + s.sim.steps[move]
			if s.cell(ahead) == wall || f.isDominated(ahead, 0) {
				continue
			}
			next := len(f.nodes)
			child := &f.nodes[:next+1][next]
			if !s.predictStep(node, child, move, st, goal) || child.wet > 0 && f.isDominated(child.at, child.wet) {
				continue
			}
			if left := toGoal.from(child.at); child.turns+left <= limit {
				childBucket := max(bucket, int(child.cost+left-lowerBound))
				for len(f.queue) <= childBucket {
					f.queue = append(f.queue, 0)
				}
				child.parent = index
				child.next = f.queue[childBucket]
				f.queue[childBucket] = int32(next)
				f.nodes = f.nodes[:next+1]
			}
		}
	}
	return nil, 0, false
}

// isDominated reports whether the search has already expanded a place with no more wet
// turns than wet.
func (f *pathFinder) isDominated(at place, wet int32) bool {
	return f.visits[at].search == f.search && f.visits[at].wet <= wet
}

func (f *pathFinder) pathTo(index int32) []games.Move {
	f.path = f.path[:0]
	for ; index > 1; index = f.nodes[index].parent {
		f.path = append(f.path, games.Move(f.nodes[index].move))
		if f.nodes[index].shaves {
			f.path = append(f.path, moveShave)
		}
	}
	slices.Reverse(f.path)
	return f.path
}

// predictStep fills in the node to, which is one step after the node from. ok is false
// if the step is impossible or fatal.
func (s *state) predictStep(from, to *pathNode, move games.Move, st *pathStyle, goal place) (ok bool) {
	direction := s.sim.steps[move]
	to.at = from.at + direction
	to.cost = from.cost + 1
	to.turns = from.turns + 1
	to.wet = 0
	to.move = uint8(move)
	to.shaves = false
	to.pushes = false
	c := s.cell(to.at)
	if from.pushes && from.move == to.move && s.cell(to.at-s.sim.up) != empty {
		c = rock // The previous step pushed a rock here, and the rock has not fallen.
	}
	switch c {
	case empty, robot:
	case earth, lambda, razor:
		if st.disturb > 0 && s.disturbs(to.at) {
			to.cost += st.disturb
		}
	case rock, horock:
		if beyond := s.cell(to.at + direction); move > moveRight || beyond != empty && beyond != robot {
			return false
		}
		to.pushes = true
		to.cost += st.push
	case beard:
		if s.razors == 0 {
			return false
		}
		to.shaves = true
		to.cost += 1 + st.shave
		to.turns++
	case lift:
		return to.at == goal
	default:
		if !c.isTrampoline() {
			return false
		}
		if to.at != goal {
			to.at = s.sim.jumps[c].target
			to.cost += st.jump
		}
	}
	if (move == moveDown || from.turns == 0) && s.crushes(from.at, to.at) {
		return false
	}
	if (s.sim.water > 0 || s.sim.flooding > 0) && to.at < s.firstDryPlace(s.turn+to.turns) {
		to.wet = from.wet + to.turns - from.turns
	}
	return int(to.wet) <= s.sim.waterproof
}

// canSurface reports whether the robot could climb straight out of the water in time.
func (s *state) canSurface(node *pathNode) bool {
	return node.wet == 0 || int(node.wet+s.depth(node.at, s.turn+node.turns)-1) <= s.sim.waterproof
}
