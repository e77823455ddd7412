package main

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A tour is a games.Candidate, which is all that anneal needs.
type tour struct {
	cities cities
	random *rand.Rand
	order  []int
	length int64

	// These undo the latest change.
	reversed []int
	before   int64
}

func (c cities) NewCandidate(answer []byte, _ games.Weights, random *rand.Rand) (_ games.Candidate, err error) {
	order := random.Perm(len(c))
	if answer != nil {
		if order, err = c.readOrder(answer); err != nil {
			return nil, err
		}
	}
	return &tour{cities: c, random: random, order: order, length: c.length(order)}, nil
}

// Change reverses a stretch of the tour, which replaces two of its legs (2-opt).
func (t *tour) Change(floor float64) (steps int) {
	n := len(t.order)
	i := t.random.IntN(n)
	j := t.random.IntN(n)
	i, j = min(i, j), max(i, j)
	a, b, c, d := t.order[i], t.order[(i+1)%n], t.order[j], t.order[(j+1)%n]
	length := t.length + t.cities.distance(a, c) + t.cities.distance(b, d) - t.cities.distance(a, b) - t.cities.distance(c, d)
	t.reversed = nil
	t.before = t.length
	if i < j && -float64(length) >= floor { // Otherwise it would only be undone.
		t.reversed = t.order[i+1 : j+1]
		t.length = length
		slices.Reverse(t.reversed)
	}
	return 1
}

func (t *tour) Undo() {
	slices.Reverse(t.reversed)
	t.length = t.before
}

// Merit is higher for a better tour, although the game minimises.
func (t *tour) Merit() float64 { return -float64(t.length) }

// Scale is a small part of an average leg.
func (t *tour) Scale() float64 { return 1 + 0.05*float64(t.length)/float64(len(t.order)) }

func (t *tour) Score() (int64, bool) { return t.length, true }

func (t *tour) Answer() (answer []byte) {
	for _, city := range t.order {
		answer = fmt.Appendln(answer, city+1)
	}
	return answer
}
