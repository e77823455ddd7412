package search

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// Anchor returns a problem that starts where an answer to another ends. Its traces
// count from there, but its answers are the other's, whole. judged, unless it is
// nil, hears the score of each valid one.
func Anchor(info games.Info, problem games.Problem, start []byte, judged func(score int64)) (games.Problem, error) {
	if remote, ok := problem.(Remote); ok {
		return remote.Anchor(start, judged)
	}
	playable, ok := problem.(games.Playable)
	if !ok {
		return nil, errors.New("this game has no moves that a search could go on from")
	}
	prefix, err := playable.NewSimulator(info.DefaultWeights()).Trace(start)
	if err != nil {
		return nil, err
	}
	anchored := &anchoredProblem{problem: problem, playable: playable, prefix: prefix, judged: judged}
	// The states are the game's own, so it can still say how many moves they have left.
	paced, isPaced := problem.(games.Paced)
	switch malleable, isMalleable := problem.(games.Malleable); {
	case isMalleable && isPaced:
		return struct {
			anchoredMalleable
			games.Paced
		}{anchoredMalleable{anchored, malleable}, paced}, nil
	case isMalleable:
		return anchoredMalleable{anchored, malleable}, nil
	case isPaced:
		return struct {
			*anchoredProblem
			games.Paced
		}{anchored, paced}, nil
	}
	return anchored, nil
}

type anchoredProblem struct {
	problem  games.Problem
	playable games.Playable
	prefix   []games.Move
	judged   func(int64)
}

func (p *anchoredProblem) Judge(ctx context.Context, answer []byte) (games.Verdict, error) {
	verdict, err := p.problem.Judge(ctx, answer)
	if err == nil && p.judged != nil {
		p.judged(verdict.Score)
	}
	return verdict, err
}

func (p *anchoredProblem) NewSimulator(weights games.Weights) games.Simulator {
	return &anchoredSimulator{Simulator: p.playable.NewSimulator(weights), prefix: p.prefix}
}

// An anchoredSimulator hands out the other game's own states, so they keep their hints.
type anchoredSimulator struct {
	games.Simulator
	prefix []games.Move
	// position is made when it is first wanted.
	position games.State
}

func (s *anchoredSimulator) Start() games.State {
	if s.position == nil {
		s.position = s.Simulator.Start()
		for _, move := range s.prefix {
			s.position.Apply(move)
		}
	}
	state := s.Simulator.Start()
	state.CopyFrom(s.position)
	return state
}

func (s *anchoredSimulator) Answer(trace []games.Move) []byte {
	return s.Simulator.Answer(slices.Concat(s.prefix, trace))
}

func (s *anchoredSimulator) Trace(answer []byte) ([]games.Move, error) {
	trace, err := s.Simulator.Trace(answer)
	if err != nil {
		return nil, err
	}
	if !beginsWith(trace, s.prefix) {
		return nil, games.Invalid("it does not pass through the position")
	}
	return trace[len(s.prefix):], nil
}

func (s *anchoredSimulator) StateBytes() int {
	if sized, ok := s.Simulator.(games.Sized); ok {
		return sized.StateBytes()
	}
	return 1 << 10 // As games.Sized says.
}

func beginsWith(trace, prefix []games.Move) bool {
	return len(trace) >= len(prefix) && slices.Equal(trace[:len(prefix)], prefix)
}

type anchoredMalleable struct {
	*anchoredProblem
	malleable games.Malleable
}

func (p anchoredMalleable) NewCandidate(answer []byte, weights games.Weights, random *rand.Rand) (games.Candidate, error) {
	c := &anchoredCandidate{simulator: p.playable.NewSimulator(weights), prefix: p.prefix}
	if answer == nil && len(p.prefix) > 0 {
		answer = c.simulator.Answer(p.prefix)
	}
	var err error
	if c.Candidate, err = p.malleable.NewCandidate(answer, weights, random); err != nil {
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
	c.before, c.undone = c.now, false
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
		c.now, c.undone = c.before, true
	}
}

func (c *anchoredCandidate) Score() (score int64, ok bool) {
	score, ok = c.Candidate.Score()
	return score, ok && c.now.shared == len(c.prefix)
}
