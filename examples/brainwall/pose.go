package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A pose is a games.Candidate that need not be valid. Its changes are in change.go.
type pose struct {
	*problem
	random  *rand.Rand
	kind    int
	penalty float64
	at      []point
	// The violation is the sum of these, which are for each vertex and for each edge.
	outside, strain, breach []int
	violation               int
	// The dislikes are the sum of the squared gaps from each corner to the nearest vertex.
	gaps     []int
	dislikes int

	// moved has the vertices that the latest change has moved, and was their places before it.
	moved   []int
	isMoved []bool
	was     []point
	journal []entry
}

// An entry has a number's value before the latest change.
type entry struct {
	number *int
	old    int
}

// Violations are in this part of a pixel, since whole numbers come back to exactly 0.
const unit = 64

// units has a fixed part, so that mending the last little fault is worth something too.
func units(pixels float64) int {
	if pixels <= 0 {
		return 0
	}
	return unit/4 + int(unit*pixels)
}

func (p *problem) NewCandidate(answer []byte, _ games.Weights, random *rand.Rand) (_ games.Candidate, err error) {
	vertices, edges := len(p.figure), len(p.edges)
	c := &pose{
		problem: p, random: random, penalty: 1, at: make([]point, vertices), was: make([]point, vertices), isMoved: make([]bool, vertices),
		outside: make([]int, vertices), strain: make([]int, edges), breach: make([]int, edges), gaps: make([]int, len(p.hole.corners)),
	}
	// From nothing, the figure unfolds from one corner.
	start := slices.Repeat([]point{p.hole.corner(random.IntN(len(p.hole.corners)))}, vertices)
	if answer != nil {
		if start, err = p.readPose(answer); err != nil {
			return nil, err
		}
	}
	for v, place := range start {
		c.move(v, place)
	}
	for i, corner := range p.hole.corners {
		c.set(&c.gaps[i], &c.dislikes, nearest(c.at, corner))
	}
	c.rescore(math.Inf(-1))
	return c, nil
}

func (c *pose) move(v int, to point) {
	if !c.isMoved[v] {
		c.isMoved[v], c.was[v] = true, c.at[v]
		c.moved = append(c.moved, v)
	}
	c.at[v] = to
}

// set changes a number, and the sum of which it is a part.
func (c *pose) set(number, sum *int, value int) {
	if value != *number {
		c.journal = append(c.journal, entry{number, *number}, entry{sum, *sum})
		*sum += value - *number
		*number = value
	}
}

// rescore follows the moved vertices. The costly parts come last. It gives up once the merit must be below floor.
func (c *pose) rescore(floor float64) (done bool) {
	for _, v := range c.moved {
		if p := c.at[v]; max(p.x, -p.x, p.y, -p.y) > maxCoordinate {
			return false
		}
		c.set(&c.outside[v], &c.violation, units(-c.hole.clearance(c.at[v])))
		for _, e := range c.edgesAt[v] {
			c.set(&c.strain[e], &c.violation, units(c.edges[e].strain(c.at[v], c.at[c.edges[e].other(v)])))
			c.set(&c.breach[e], &c.violation, 0)
		}
	}
	if -c.penalty*c.Violation() < floor {
		return false
	}
	for _, v := range c.moved {
		at, was := c.at[v], c.was[v]
		for i, corner := range c.hole.corners {
			if gap := corner.to(at).squared(); gap <= c.gaps[i] {
				c.set(&c.gaps[i], &c.dislikes, gap)
			} else if corner.to(was).squared() == c.gaps[i] {
				c.set(&c.gaps[i], &c.dislikes, nearest(c.at, corner))
			}
		}
	}
	for _, v := range c.moved {
		if c.Merit() < floor {
			return false
		}
		for _, e := range c.edgesAt[v] {
			// Most edges are too far from the outline to cross it.
			if p, q := c.at[c.edges[e].a], c.at[c.edges[e].b]; c.hole.clearance(p)+c.hole.clearance(q) < p.to(q).length()+0.01 {
				c.set(&c.breach[e], &c.violation, units(c.hole.breach(p, q)))
			}
		}
	}
	return true
}

// strain is how much too short or too long an edge would be between two points.
func (e *edge) strain(p, q point) float64 {
	length := p.to(q).length()
	return max(0, e.shortest-length, length-e.longest)
}

func (c *pose) Undo() {
	for _, entry := range slices.Backward(c.journal) {
		*entry.number = entry.old
	}
	for _, v := range c.moved {
		c.at[v] = c.was[v]
	}
}

// Merit has the root of the dislikes, as the contest's points do. So both of its parts are lengths.
func (c *pose) Merit() float64 { return -math.Sqrt(float64(c.dislikes)) - c.penalty*c.Violation() }

func (c *pose) Violation() float64         { return float64(c.violation) / unit }
func (c *pose) SetPenalty(penalty float64) { c.penalty = penalty }

func (c *pose) Scale() float64 { return 1 }

func (c *pose) Score() (int64, bool) { return int64(c.dislikes), c.violation == 0 }

func (c *pose) Answer() []byte {
	answer := []byte(`{"vertices": [`)
	for _, p := range c.at {
		answer = fmt.Appendf(answer, "[%d, %d],", p.x, p.y)
	}
	return append(answer[:len(answer)-1], "]}\n"...)
}
