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
	c.now = c.match()
	if penalised, ok := c.Candidate.(games.Penalised); ok {
		return struct {
			*anchoredCandidate
			games.Penalised
		}{c, penalised}, nil
	}
	return c, nil
}

// An anchoredCandidate undoes every change that alters the prefix, so a game's candidate needs no support for
// anchoring.
type anchoredCandidate struct {
	games.Candidate
	simulator games.Simulator
	prefix    []games.Move

	now, before prefixMatch
	undone      bool
}

// A prefixMatch is an answer with the number of the prefix's moves that it begins with, or -1 if it has a
// different move. A candidate may start with too few, since its answer can stop where it scores best.
type prefixMatch struct {
	answer []byte
	shared int
}

// match replays the candidate's answer only if the answer has changed.
func (c *anchoredCandidate) match() prefixMatch {
	next := prefixMatch{answer: c.Answer()}
	if c.now.answer != nil && bytes.Equal(next.answer, c.now.answer) {
		return c.now
	}
	trace, _ := c.simulator.Trace(next.answer) // An unreadable answer shares no moves.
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
		return steps
	}
	c.now = c.match()
	if c.now.shared < c.before.shared {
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

func (c *anchoredCandidate) Close() { release(c.Candidate) }

// Kinds implements games.Mixed. It is 0 if the game's candidate has none.
func (c *anchoredCandidate) Kinds() int {
	if mixed, ok := c.Candidate.(games.Mixed); ok {
		return mixed.Kinds()
	}
	return 0
}

func (c *anchoredCandidate) SetKind(kind int) { c.Candidate.(games.Mixed).SetKind(kind) }
