package main

import (
	"math/rand/v2"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A tour is a games.Candidate, which is all that the anneal strategy needs. Change is in change.go.
type tour struct {
	*problem
	near   [][]int
	random *rand.Rand
	// order has the city at each position, and position is its inverse.
	order, position []int
	length          int64

	// Undo uses these to take back the latest change.
	reversed  []span
	oldLength int64
}

// A span is some positions in a row. It may go past the end of the order, and on from the start.
type span struct{ first, count int }

func (p *problem) NewCandidate(answer []byte, _ games.Weights, random *rand.Rand) (_ games.Candidate, err error) {
	t := &tour{problem: p, near: p.neighbours(), random: random, position: make([]int, len(p.cities))}
	if answer == nil {
		t.order = p.nearestNeighbourTour(random.IntN(len(p.cities)))
	} else if t.order, err = p.readOrder(answer); err != nil {
		return nil, err
	}
	for i, city := range t.order {
		t.position[city] = i
	}
	t.length = p.length(t.order)
	return t, nil
}

// wrap is for a position that is less than one lap out of range. It is faster than %.
func (t *tour) wrap(position int) int {
	switch {
	case position < 0:
		return position + len(t.order)
	case position >= len(t.order):
		return position - len(t.order)
	}
	return position
}

// after returns the city so many stops later, or earlier if stops is negative.
func (t *tour) after(city, stops int) int { return t.order[t.wrap(t.position[city]+stops)] }

// exchange replaces the edges a-b and c-d, which point the same way round, with a-c and b-d.
// Reversing the path on either side of them does that, so it reverses the shorter.
func (t *tour) exchange(a, b, c, d int) {
	if t.after(a, 1) != b {
		b, d = a, c
	}
	path := span{t.position[b], t.wrap(t.position[d] - t.position[b])}
	if 2*path.count > len(t.order) {
		path = span{t.position[d], len(t.order) - path.count}
	}
	t.reverse(path)
	t.reversed = append(t.reversed, path)
}

func (t *tour) reverse(path span) {
	for k := range path.count / 2 {
		i, j := t.wrap(path.first+k), t.wrap(path.first+path.count-1-k)
		t.order[i], t.order[j] = t.order[j], t.order[i]
		t.position[t.order[i]] = i
		t.position[t.order[j]] = j
	}
}

func (t *tour) Undo() {
	for _, path := range slices.Backward(t.reversed) {
		t.reverse(path)
	}
	t.length = t.oldLength
}

// Merit is higher for a better tour, although the game minimises.
func (t *tour) Merit() float64 { return -float64(t.length) }

// Scale is a small fraction of the average edge's length.
func (t *tour) Scale() float64 { return 1 + 0.05*float64(t.length)/float64(len(t.order)) }

func (t *tour) Score() (int64, bool) { return t.length, true }

func (t *tour) Answer() []byte { return writeOrder(t.order) }
