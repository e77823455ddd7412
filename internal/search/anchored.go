package search

import (
	"context"
	"errors"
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

func (s *anchoredSimulator) StateBytes() int { return stateBytes(s.Simulator) }

func beginsWith(trace, prefix []games.Move) bool {
	return len(trace) >= len(prefix) && slices.Equal(trace[:len(prefix)], prefix)
}
