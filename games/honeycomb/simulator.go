package honeycomb

import (
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A playable is a problem that is narrow enough for the fast simulator.
type playable struct {
	*problem
	tables func() *tables
}

// A simulator holds what the states of one search share.
type simulator struct {
	*tables
	router    router
	evaluator evaluator
	chooser   chooser
}

func (p *playable) NewSimulator(weights games.Weights) games.Simulator {
	values := withDefaults(weights)
	t := p.tables()
	return &simulator{tables: t, router: router{tables: t, cache: wordCache{matcher: t.matcher}}, evaluator: newEvaluator(t, values.Guide), chooser: newChooser(values.Moves)}
}

func withDefaults(weights games.Weights) games.Weights {
	values := game{}.Info().DefaultWeights()
	copy(values.Moves, weights.Moves)
	copy(values.Guide, weights.Guide)
	return values
}

// MovesLeft counts placements.
func (p *playable) MovesLeft(s games.State) int { return p.length - s.(*state).locked }

func (sim *simulator) Start() games.State { return sim.newState() }

func (sim *simulator) newState() *state {
	s := &state{sim: sim, rows: slices.Clone(sim.start)}
	s.spawnNext()
	return s
}

func (sim *simulator) Answer(trace []games.Move) []byte {
	answer := []byte{}
	s := sim.newState()
	enter := func(char byte) {
		if _, legal := s.enter(char); legal {
			answer = append(answer, char)
		}
	}
	for _, move := range trace {
		switch {
		case s.over:
		case isCharacter(move):
			enter(byte(move))
		default:
			for _, char := range []byte(s.commandsFor(move)) {
				enter(char)
			}
		}
	}
	return answer
}

// Trace has a move for each character.
func (sim *simulator) Trace(answer []byte) ([]games.Move, error) {
	trace := make([]games.Move, 0, len(answer))
	s := sim.newState()
	for i, char := range answer {
		char = lowerCase(char)
		if _, legal := s.enter(char); legal {
			trace = append(trace, games.Move(char))
		} else if commandOf[char] != skipped {
			return trace, fmt.Errorf("character %d breaks a rule", i+1)
		}
	}
	return trace, nil
}

// StateBytes includes the choices that a state holds after a call of Choices.
func (sim *simulator) StateBytes() int { return 16*sim.height + 256 + 64*sim.chooser.maxChoices }
