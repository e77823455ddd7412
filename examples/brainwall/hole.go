package main

import (
	"math"
	"slices"
	"sync/atomic"
)

type point struct{ x, y int }

func (p point) to(q point) point   { return point{q.x - p.x, q.y - p.y} }
func (p point) plus(q point) point { return point{p.x + q.x, p.y + q.y} }
func (p point) dot(q point) int    { return p.x*q.x + p.y*q.y }
func (p point) squared() int       { return p.dot(p) }
func (p point) length() float64    { return math.Sqrt(float64(p.squared())) }

// cross is positive if q points to the left of p.
func (p point) cross(q point) int { return p.x*q.y - p.y*q.x }

// As complex numbers, points are easy to turn and to mirror.
func (p point) complex() complex128 { return complex(float64(p.x), float64(p.y)) }
func round(z complex128) point {
	return point{int(math.RoundToEven(real(z))), int(math.RoundToEven(imag(z)))}
}

// A hole has its inside on the left of each side.
type hole struct {
	corners []point
	// known has the bits of the clearances that have been worked out so far, or else 0.
	known []atomic.Uint32
	size  int
}

func newHole(corners []point) *hole {
	const maxKnownSize = 2000
	h := &hole{corners: corners}
	area := 0
	for i, corner := range corners {
		area += corner.cross(h.corner(i + 1))
		h.size = min(max(h.size, corner.x+1, corner.y+1), maxKnownSize)
	}
	if area < 0 {
		slices.Reverse(corners)
	}
	h.known = make([]atomic.Uint32, h.size*h.size)
	return h
}

func (h *hole) corner(i int) point { return h.corners[(i+len(h.corners))%len(h.corners)] }

// clearance is the distance from a point to the outline. It is negative outside the hole.
func (h *hole) clearance(p point) float64 {
	if min(p.x, p.y) < 0 || max(p.x, p.y) >= h.size {
		return float64(h.measure(p))
	}
	cell := &h.known[p.y*h.size+p.x]
	if cell.Load() == 0 {
		cell.Store(^math.Float32bits(h.measure(p)))
	}
	return float64(math.Float32frombits(^cell.Load()))
}

func (h *hole) measure(p point) float32 {
	least, sign := math.Inf(1), -1.0
	a := h.corner(-1)
	for _, b := range h.corners {
		side := a.to(b)
		left := side.cross(a.to(p))
		if along := side.dot(a.to(p)); along > 0 && along < side.squared() {
			least = min(least, float64(left*left)/float64(side.squared()))
		}
		least = min(least, float64(b.to(p).squared()))
		if (a.y > p.y) != (b.y > p.y) && (left > 0) == (b.y > a.y) {
			sign = -sign
		}
		a = b
	}
	return float32(sign * math.Sqrt(least))
}

// breach is about how far an edge must move to stop crossing the outline. It is 0 if it does not cross.
func (h *hole) breach(p, q point) (sum float64) {
	edge := p.to(q)
	a := h.corner(-1)
	aLeft := edge.cross(p.to(a))
	for i, b := range h.corners {
		bLeft := edge.cross(p.to(b))
		if aLeft*bLeft < 0 {
			side := a.to(b)
			// One end is outside this side's line, and the other is not.
			if pLeft, qLeft := side.cross(a.to(p)), side.cross(a.to(q)); (pLeft < 0) != (qLeft < 0) {
				sum += 1 + min(float64(-min(pLeft, qLeft))/side.length(), float64(min(max(aLeft, -aLeft), max(bLeft, -bLeft)))/edge.length())
			}
		}
		if bLeft == 0 && b.to(p).dot(b.to(q)) <= 0 && (!h.opens(i, p) || !h.opens(i, q)) {
			sum++
		}
		a, aLeft = b, bLeft
	}
	return sum
}

// opens reports whether the way from a corner to a point begins within the hole.
func (h *hole) opens(i int, p point) bool {
	in, out, way := h.corner(i-1).to(h.corner(i)), h.corner(i).to(h.corner(i+1)), h.corner(i).to(p)
	if in.cross(out) > 0 {
		return in.cross(way) >= 0 && out.cross(way) >= 0
	}
	return in.cross(way) >= 0 || out.cross(way) >= 0
}
