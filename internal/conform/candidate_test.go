package conform_test

import (
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A toyCandidate has enough digits to reach the goal, whatever they are.
type toyCandidate struct {
	*toyProblem
	random         *rand.Rand
	digits, before []byte
}

func (p *toyProblem) NewCandidate(answer []byte, _ games.Weights, random *rand.Rand) (games.Candidate, error) {
	switch {
	case p.flaw == "refuses its answer" && answer != nil:
		return nil, errors.New("unreadable")
	case p.flaw == "ignores its answer", answer == nil:
		answer = slices.Repeat([]byte("3"), goal)
	}
	if p.flaw == "own dice" {
		random = rand.New(rand.NewPCG(uint64(p.load), 0))
	}
	return &toyCandidate{toyProblem: p, random: random, digits: slices.Clone(answer)}, nil
}

func (c *toyCandidate) Change(float64) int {
	c.before = slices.Clone(c.digits)
	c.digits[c.random.IntN(len(c.digits))] = '1' + byte(c.random.IntN(3))
	if c.flaw == "free change" {
		return 0
	}
	return 1
}

func (c *toyCandidate) Undo() {
	c.digits = c.before
	if c.flaw == "undo reorders" {
		slices.Sort(c.digits)
	}
}

func (c *toyCandidate) cost() (cost int64) {
	for _, char := range c.digits {
		cost += int64(char-'0') * int64(char-'0')
	}
	return cost
}

func (c *toyCandidate) Merit() float64 {
	if c.flaw == "undo leaves merit" && c.before != nil {
		return -1000
	}
	return -float64(c.cost())
}

func (c *toyCandidate) Scale() float64 {
	if c.flaw == "no scale" {
		return 0
	}
	return 3
}

func (c *toyCandidate) Score() (int64, bool) {
	if c.flaw == "candidate overclaims" {
		return c.cost() - 1, true
	}
	return c.cost(), true
}

func (c *toyCandidate) Answer() []byte {
	if c.flaw == "shared answer" {
		return c.digits
	}
	return slices.Clone(c.digits)
}
