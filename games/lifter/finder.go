package lifter

import (
	"math/rand/v2"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A finder plans paths through a mine as it stands, by A*. It foresees pushes,
// shaves, jumps, water and a rock on the head, but not where rocks will roll
// to: whoever follows a path checks each move, and asks again when one fails.
type finder struct {
	atlas *atlas
	// visits marks the places that the current search has left from.
	visits []footprint
	search uint32
	nodes  []pathNode
	// queue has, for each estimate of the whole cost, the latest node pushed.
	// Taking the latest first sends the search straight at an open goal.
	queue []int32
	path  []games.Move
	// work counts the places left from, by all searches.
	work int
}

type footprint struct {
	search uint32
	wet    int32
}

type pathNode struct {
	at place
	// before is the node that this one extends, and next the one behind it in the queue.
	before, next     int32
	cost, turns, wet int32
	move             uint8
	// shaves and pushes say what the move needs or does.
	shaves, pushes bool
}

// A style is one way of choosing among paths. Varying it is how a search tries
// different paths between the same goals.
type style struct {
	order [4]games.Move
	// The extra costs of loosening a rock, pushing one, using a razor and jumping.
	disturb, push, shave, jump int32
	// reckless allows a goal from which the surface is too far.
	reckless bool
}

func randomStyle(random *rand.Rand) style {
	costs := [8]int32{0, 0, 0, 0, 1, 1, 3, 12}
	bits := random.Uint64()
	take := func(n uint64) uint64 {
		taken := bits % n
		bits /= n
		return taken
	}
	st := style{
		order:   [4]games.Move{moveLeft, moveRight, moveUp, moveDown},
		disturb: costs[take(8)], push: costs[take(8)], shave: costs[take(8)], jump: 4 * costs[take(8)],
		reckless: take(8) == 0,
	}
	for i := uint64(3); i > 0; i-- {
		j := take(i + 1)
		st.order[i], st.order[j] = st.order[j], st.order[i]
	}
	return st
}

// A goal is a place or, if it is one of these, the nearest of a kind.
const (
	// anyLoot is a lambda, or a razor while beards grow.
	anyLoot place = -1 - iota
	// anyHorock is a place from which a horock is pushed or undermined.
	anyHorock
)

func (s *state) satisfies(goal, at place) bool {
	switch goal {
	case anyLoot:
		return s.cell(at) == lambda || s.cell(at) == razor && s.beards > 0
	case anyHorock:
		return s.cell(at) == horock || s.cell(at) == earth && s.cell(at+s.sim.up) == horock
	}
	return at == goal
}

func newFinder(a *atlas) *finder {
	return &finder{atlas: a, visits: make([]footprint, len(a.cells))}
}

// find returns a cheap path of at most limit turns to a goal, and where it
// ends. The path is good until the next call.
func (f *finder) find(s *state, goal place, st *style, limit int32) (path []games.Move, end place, ok bool) {
	toGoal := f.atlas.toward(goal)
	least := toGoal.from(s.robot)
	if least > limit || least == noWay {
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
		// Children are built in place, so the slice must not move meanwhile.
		f.nodes = slices.Grow(f.nodes, len(st.order))
		node := &f.nodes[index]
		f.queue[bucket] = node.next
		if f.beaten(node.at, node.wet) {
			continue
		}
		f.visits[node.at] = footprint{f.search, node.wet}
		f.work++
		if s.satisfies(goal, node.at) && (st.reckless || s.canSurface(node)) {
			return f.pathTo(index), node.at, true
		}
		for _, move := range &st.order {
			ahead := node.at + s.sim.steps[move]
			if s.cell(ahead) == wall || f.beaten(ahead, 0) {
				continue
			}
			next := len(f.nodes)
			child := &f.nodes[:next+1][next]
			if !s.foresee(node, child, move, st, goal) || child.wet > 0 && f.beaten(child.at, child.wet) {
				continue
			}
			if left := toGoal.from(child.at); child.turns+left <= limit {
				due := max(bucket, int(child.cost+left-least))
				for len(f.queue) <= due {
					f.queue = append(f.queue, 0)
				}
				child.before = index
				child.next = f.queue[due]
				f.queue[due] = int32(next)
				f.nodes = f.nodes[:next+1]
			}
		}
	}
	return nil, 0, false
}

// beaten reports whether the search has left from a place with as much breath.
func (f *finder) beaten(at place, wet int32) bool {
	return f.visits[at].search == f.search && f.visits[at].wet <= wet
}

func (f *finder) pathTo(index int32) []games.Move {
	f.path = f.path[:0]
	for ; index > 1; index = f.nodes[index].before {
		f.path = append(f.path, games.Move(f.nodes[index].move))
		if f.nodes[index].shaves {
			f.path = append(f.path, moveShave)
		}
	}
	slices.Reverse(f.path)
	return f.path
}

// foresee works out where one more step along a path leads.
func (s *state) foresee(from, to *pathNode, move games.Move, st *style, goal place) (ok bool) {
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
		c = rock // It was pushed here a moment ago, and has not fallen.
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
		to.cost = to.cost + st.push
	case beard:
		if s.razors == 0 {
			return false
		}
		to.shaves = true
		to.cost = to.cost + 1 + st.shave
		to.turns = to.turns + 1
	case lift:
		return to.at == goal
	default:
		if !c.isTrampoline() {
			return false
		}
		if to.at != goal {
			to.at = s.sim.jumps[c].target
			to.cost = to.cost + st.jump
		}
	}
	if (move == moveDown || from.turns == 0) && s.crushes(from.at, to.at) {
		return false
	}
	if (s.sim.water > 0 || s.sim.flooding > 0) && to.at < s.shore(s.turn+to.turns) {
		to.wet = from.wet + to.turns - from.turns
	}
	return int(to.wet) <= s.sim.waterproof
}

// canSurface reports whether the robot could climb straight out of the water in time.
func (s *state) canSurface(node *pathNode) bool {
	return node.wet == 0 || int(node.wet+s.depth(node.at, s.turn+node.turns)-1) <= s.sim.waterproof
}
