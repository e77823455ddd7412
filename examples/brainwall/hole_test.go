package main

import (
	"slices"
	"testing"
)

// The plain test looks at many points of an edge, in a hole that is as many times larger.
func TestEveryEdgeFitsJustWhenAllItsPointsDo(t *testing.T) {
	const size, samples = 7, 120
	for _, corners := range [][]point{
		{{0, 0}, {6, 0}, {6, 6}, {4, 6}, {4, 2}, {2, 2}, {2, 6}, {0, 6}},
		{{3, 0}, {2, 2}, {0, 3}, {2, 4}, {3, 6}, {4, 4}, {6, 3}, {4, 2}},
		{{0, 0}, {2, 0}, {3, 3}, {4, 0}, {6, 0}, {6, 3}, {6, 6}, {3, 4}, {0, 6}},
	} {
		var scaled []point
		for _, c := range corners {
			scaled = append(scaled, point{c.x * samples, c.y * samples})
		}
		h, large := newHole(slices.Clone(corners)), newHole(scaled)
		for i := range size * size * size * size {
			p, q := point{i % size, i / size % size}, point{i / size / size % size, i / size / size / size}
			want := true
			for k := range samples + 1 {
				want = want && large.clearance(point{p.x*k + q.x*(samples-k), p.y*k + q.y*(samples-k)}) >= 0
			}
			if got := h.clearance(p) >= 0 && h.clearance(q) >= 0 && h.breach(p, q) == 0; got != want {
				t.Fatalf("in %v, the edge from %v to %v fits: %t", corners, p, q, got)
			}
		}
	}
}
