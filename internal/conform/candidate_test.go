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
	case p.flaw == "refuses its answer" && answer != nil, slices.Contains(answer, '?'):
		return nil, errors.New("unreadable")
	case p.flaw == "ignores its answer", answer == nil:
		answer = slices.Repeat([]byte("3"), goal)
	}
	if p.flaw == "own dice" {
		random = rand.New(rand.NewPCG(uint64(p.load), 0))
	}
	*p.open++
	p.latest = &toyCandidate{toyProblem: p, random: random, digits: slices.Clone(answer)}
	return p.latest, nil
}

func (c *toyCandidate) Close() { *c.open-- }

func (p *toyProblem) Cross(answer, mate []byte, random *rand.Rand) ([]byte, error) {
	cut := random.IntN(len(answer))
	switch p.flaw {
	case "cross fails":
		return nil, errors.New("no child")
	case "cross has own dice":
		cut = p.load % 2 * len(answer)
	case "cross in place":
		copy(answer[cut:], mate[cut:])
	case "cross in a candidate":
		copy(p.latest.digits, mate)
	case "short child":
		return answer[:1], nil
	case "unreadable child":
		return []byte("?"), nil
	}
	return slices.Concat(answer[:cut], mate[cut:]), nil
}

func (c *toyCandidate) Change(float64) int {
	c.before = slices.Clone(c.digits)
	c.undo = c.before
	c.digits[c.random.IntN(len(c.digits))] = '1' + byte(c.random.IntN(3))
	if c.flaw == "free change" {
		return 0
	}
	return 1
}

func (c *toyCandidate) Undo() {
	c.digits = c.before
	if c.flaw == "shared undo" {
		c.digits = slices.Clone(c.undo)
	}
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
