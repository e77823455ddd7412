package search

import (
	"bytes"
	"math/rand/v2"

	"github.com/evofarm/evofarm/games"
)

func (p *anchoredProblem) NewCandidate(answer []byte, weights games.Weights, random *rand.Rand) (games.Candidate, error) {
	c := &anchoredCandidate{simulator: p.playable.NewSimulator(weights), prefix: p.prefix}
	if answer == nil && len(p.prefix) > 0 {
		answer = c.simulator.Answer(p.prefix)
	}
	var err error
	if c.Candidate, err = p.problem.(games.Malleable).NewCandidate(answer, weights, random); err != nil {
		return nil, err
	}
	c.now = c.look()
	return c, nil
}

// An anchoredCandidate takes back every change that touches the prefix. The
// game's own candidate knows nothing of it, and so needs no help from the game.
type anchoredCandidate struct {
	games.Candidate
	simulator games.Simulator
	prefix    []games.Move

	now, before footing
	undone      bool
}

// A footing is an answer, and how many moves of the prefix it begins with, or -1
// if it goes another way. A candidate may start with too few, since its answer
// can stop where it scores best.
type footing struct {
	answer []byte
	shared int
}

// look replays the answer only if it is new.
func (c *anchoredCandidate) look() footing {
	next := footing{answer: c.Answer()}
	if c.now.answer != nil && bytes.Equal(next.answer, c.now.answer) {
		return c.now
	}
	trace, _ := c.simulator.Trace(next.answer) // What cannot be read shares nothing.
	for next.shared < min(len(trace), len(c.prefix)) && trace[next.shared] == c.prefix[next.shared] {
		next.shared++
	}
	if next.shared < min(len(trace), len(c.prefix)) {
		next.shared = -1
	}
	return next
}

func (c *anchoredCandidate) Change(floor float64) (steps int) {
	steps = c.Candidate.Change(floor)
	c.before = c.now
	c.undone = false
	if len(c.prefix) == 0 {
		return steps
	}
	if c.Merit() < floor {
		c.Undo()
	} else if c.now = c.look(); c.now.shared < c.before.shared {
		c.Undo()
	}
	return steps
}

func (c *anchoredCandidate) Undo() {
	if !c.undone {
		c.Candidate.Undo()
		c.now = c.before
		c.undone = true
	}
}

func (c *anchoredCandidate) Score() (score int64, ok bool) {
	score, ok = c.Candidate.Score()
	return score, ok && c.now.shared == len(c.prefix)
}
