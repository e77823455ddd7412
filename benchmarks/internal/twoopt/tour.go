package twoopt

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A tour is a games.Candidate.
type tour struct {
	cities cities
	rng    *rand.Rand
	order  []int
	length int64
	// scaleFactor lets a benchmark make Scale wrong.
	scaleFactor float64

	// Undo uses these to take back the latest change.
	reversed  []int
	oldLength int64
}

func (c cities) NewCandidate(answer []byte, weights games.Weights, rng *rand.Rand) (_ games.Candidate, err error) {
	scaleFactor := weights.Moves[0]
	if scaleFactor == 0 {
		return nil, errors.New("games.twoopt.moves.scale must be above 0")
	}
	order := rng.Perm(len(c))
	if answer != nil {
		if order, err = c.readOrder(answer); err != nil {
			return nil, err
		}
	}
	return &tour{cities: c, rng: rng, order: order, length: c.length(order), scaleFactor: scaleFactor}, nil
}

// Change reverses a segment of the tour, which replaces two of its edges (2-opt).
func (t *tour) Change(floor float64) (steps int) {
	n := len(t.order)
	i := t.rng.IntN(n)
	j := t.rng.IntN(n)
	i, j = min(i, j), max(i, j)
	a, b, c, d := t.order[i], t.order[(i+1)%n], t.order[j], t.order[(j+1)%n]
	length := t.length + t.cities.distance(a, c) + t.cities.distance(b, d) - t.cities.distance(a, b) - t.cities.distance(c, d)
	t.reversed = nil
	t.oldLength = t.length
	if i < j && -float64(length) >= floor { // The search would undo a change below floor.
		t.reversed = t.order[i+1 : j+1]
		t.length = length
		slices.Reverse(t.reversed)
	}
	return 1
}

func (t *tour) Undo() {
	slices.Reverse(t.reversed)
	t.length = t.oldLength
}

// Merit is higher for a better tour, although the game minimises.
func (t *tour) Merit() float64 { return -float64(t.length) }

// Scale is a small fraction of the average edge's length.
func (t *tour) Scale() float64 {
	return t.scaleFactor * (1 + 0.05*float64(t.length)/float64(len(t.order)))
}

func (t *tour) Score() (int64, bool) { return t.length, true }

func (t *tour) Answer() (answer []byte) {
	for _, city := range t.order {
		answer = fmt.Appendln(answer, city+1)
	}
	return answer
}
