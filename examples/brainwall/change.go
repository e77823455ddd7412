package main

import (
	"math"
	"math/cmplx"
)

// The kinds of change.
const (
	nudge = iota // a vertex goes one pixel
	swing        // a vertex goes to where two of its edges fit
	drag         // a vertex goes some way, and its neighbours follow
	snap         // a vertex goes to a corner, and its neighbours follow
	slide        // a part of the figure goes a pixel or two
	fold         // a part of the figure is mirrored or turned
	kinds
)

func (c *pose) Kinds() int       { return kinds }
func (c *pose) SetKind(kind int) { c.kind = kind }

func (c *pose) Change(floor float64) (steps int) {
	for _, v := range c.moved {
		c.isMoved[v] = false
	}
	c.moved, c.journal = c.moved[:0], c.journal[:0]
	v := c.random.IntN(len(c.at))
	switch c.kind {
	case nudge:
		c.move(v, c.at[v].plus(c.step(1)))
	case swing:
		if len(c.edgesAt[v]) > 0 {
			c.attach(v, c.anyEdge(v), c.at[v].plus(c.step(maxCoordinate)))
		}
	case drag:
		c.move(v, c.at[v].plus(c.step(c.upTo(32))))
		c.follow()
	case snap:
		corner := c.hole.corners[c.random.IntN(len(c.hole.corners))]
		for range c.upTo(len(c.at)) - 1 {
			if other := c.random.IntN(len(c.at)); corner.to(c.at[other]).squared() < corner.to(c.at[v]).squared() {
				v = other
			}
		}
		c.move(v, corner)
		c.follow()
	case slide:
		c.gather(v, c.upTo(len(c.at)), v, v)
		step := c.step(c.upTo(2))
		for _, w := range c.moved {
			c.at[w] = c.at[w].plus(step)
		}
	case fold:
		c.fold(v)
	}
	if !c.rescore(floor) {
		c.Undo()
	}
	return max(1, len(c.moved))
}

// upTo is from 1 to most, and each power of two is about as likely.
func (c *pose) upTo(most int) int {
	return int(math.Exp(c.random.Float64() * math.Log(float64(most+1))))
}

func (c *pose) step(most int) point {
	return point{c.random.IntN(2*most+1) - most, c.random.IntN(2*most+1) - most}
}

func (c *pose) anyEdge(v int) *edge { return &c.edges[c.edgesAt[v][c.random.IntN(len(c.edgesAt[v]))]] }

// follow pulls the neighbours of the moved vertices after them, and then theirs, until the edges fit again.
func (c *pose) follow() {
	most := c.upTo(32)
	for i := 0; i < len(c.moved) && i < most; i++ {
		v := c.moved[i]
		for _, e := range c.edgesAt[v] {
			if w := c.edges[e].other(v); !c.isMoved[w] && c.edges[e].strain(c.at[v], c.at[w]) > 0 {
				c.attach(w, &c.edges[e], c.at[w])
			}
		}
	}
}

// attach moves a vertex to where one of its edges fits, and if it can a second. It prefers to be near some point.
func (c *pose) attach(v int, first *edge, near point) {
	second := c.anyEdge(v)
	for _, e := range c.edgesAt[v] {
		if other := &c.edges[e]; other != first && (second == first || c.isMoved[other.other(v)]) {
			second = other
		}
	}
	a, b := c.at[first.other(v)], c.at[second.other(v)]
	length := func(e *edge) float64 { return e.shortest + c.random.Float64()*(e.longest-e.shortest) }
	r, s, apart := length(first), length(second), a.to(b).length()
	offset := a.to(near).complex() * complex(r/max(1, a.to(near).length()), 0)
	if apart > 0 {
		// This is where two circles meet or, if they do not, the nearest point of the first.
		along := min(max((r*r-s*s+apart*apart)/(2*apart), -r), r)
		aside := math.Copysign(math.Sqrt(r*r-along*along), float64(a.to(b).cross(a.to(near))))
		offset = a.to(b).complex() * complex(along/apart, aside/apart)
	}
	c.move(v, a.plus(round(offset)))
}

// gather marks up to about so many vertices around one as moved. It does not go through two others.
func (c *pose) gather(v, most, a, b int) {
	c.move(v, c.at[v])
	for i := 0; i < len(c.moved) && len(c.moved) < most; i++ {
		for _, e := range c.edgesAt[c.moved[i]] {
			if w := c.edges[e].other(c.moved[i]); w != a && w != b {
				c.move(w, c.at[w])
			}
		}
	}
}

// fold mirrors the vertices around one in the line through two others. If those are one, it turns them around that.
func (c *pose) fold(v int) {
	if len(c.edgesAt[v]) == 0 {
		return
	}
	a, b := c.anyEdge(v).other(v), v
	for range c.upTo(4) {
		b = c.anyEdge(b).other(b)
	}
	c.gather(v, c.upTo(2*len(c.at)), a, b)
	pivot, axis := c.at[a], c.at[a].to(c.at[b]).complex()
	turn := cmplx.Rect(1, c.random.NormFloat64()*math.Pi/float64(c.upTo(32)))
	for _, w := range c.moved {
		z := pivot.to(c.at[w]).complex()
		if axis != 0 {
			z, turn = cmplx.Conj(z), axis/cmplx.Conj(axis)
		}
		c.at[w] = pivot.plus(round(z * turn))
	}
}
