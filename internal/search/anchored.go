package search

import (
	"context"
	"errors"
	"slices"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/ability"
)

// Anchor returns a problem whose start is the position that the answer start reaches. Its traces begin at that
// position, but its answers are complete answers to the original problem. judged, unless it is nil, gets the score
// of each valid answer.
func Anchor(info games.Info, problem games.Problem, start []byte, judged func(score int64)) (games.Problem, error) {
	if remote, ok := problem.(Remote); ok {
		return remote.Anchor(start, judged)
	}
	abilities := ability.Of(problem)
	if !abilities.Playable {
		return nil, errors.New("this game has no moves that a search could go on from")
	}
	playable := problem.(games.Playable)
	prefix, err := playable.NewSimulator(info.DefaultWeights()).Trace(start)
	if err != nil {
		return nil, err
	}
	return &anchoredProblem{
		problem:   problem,
		playable:  playable,
		abilities: ability.Set{Playable: true, Paced: abilities.Paced, Malleable: abilities.Malleable},
		prefix:    prefix,
		judged:    judged,
	}, nil
}

type anchoredProblem struct {
	problem   games.Problem
	playable  games.Playable
	abilities ability.Set
	prefix    []games.Move
	judged    func(int64)
}

func (p *anchoredProblem) Abilities() ability.Set { return p.abilities }

// MovesLeft needs no correction for the prefix, since the states are the original problem's.
func (p *anchoredProblem) MovesLeft(state games.State) int {
	return p.problem.(games.Paced).MovesLeft(state)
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

// An anchoredSimulator returns the original game's own states, so they keep their hints.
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
