package toygame

import (
	"encoding/binary"
	"errors"
	"math/bits"

	"github.com/evofarm/evofarm/games"
)

// NewSimulator returns the problem itself, as it needs no scratch memory.
func (p *problem) NewSimulator(games.Weights) games.Simulator { return p }

func (p *problem) Start() games.State { return &state{problem: p} }

func (p *problem) Restore(snapshot []byte) (games.State, error) {
	s := &state{problem: p}
	if _, err := binary.Decode(snapshot, binary.LittleEndian, &s.progress); err != nil || int(s.City) >= len(p.roads) {
		return nil, errors.New("damaged snapshot")
	}
	return s, nil
}

type state struct {
	problem *problem
	progress
}

// progress is the whole of a snapshot.
type progress struct {
	City games.Move
	// Reached has a bit for each city. That of city 0 is set last.
	Reached uint32
	Length  int64
}

const nearestEvent games.Events = 1

func (s *state) Choices(buffer []games.Choice) []games.Choice {
	cities := len(s.problem.roads)
	if bits.OnesCount32(s.Reached) == cities-1 {
		return append(buffer, games.Choice{Move: 0, Weight: 1})
	}
	for city := 1; city < cities; city++ {
		if s.Reached&(1<<city) == 0 {
			buffer = append(buffer, games.Choice{Move: games.Move(city), Weight: 1})
		}
	}
	return buffer
}

func (s *state) Apply(to games.Move) games.Events {
	if hook := s.problem.game.BeforeMove; hook != nil {
		hook(s.problem.file)
	}
	roads, events := s.problem.roads[s.City], nearestEvent
	for other, cost := range roads {
		if games.Move(other) != s.City && cost < roads[to] {
			events = 0
		}
	}
	s.progress = progress{City: to, Reached: s.Reached | 1<<to, Length: s.Length + roads[to]}
	return events
}

func (s *state) Done() bool { return s.Reached&1 != 0 }

func (s *state) Score() (int64, bool) { return s.Length - s.problem.game.Overclaim, s.Done() }

func (s *state) Hash() uint64 { return uint64(s.Reached)<<32 | uint64(s.City) }

func (s *state) CopyFrom(other games.State) { s.progress = other.(*state).progress }

func (s *state) AppendSnapshot(buffer []byte) []byte {
	buffer, _ = binary.Append(buffer, binary.LittleEndian, s.progress) // It fails only for a type of no fixed size.
	return buffer
}

// Guide is a bound on the whole tour: no city is reached for less than its
// cheapest road.
func (s *state) Guide() float64 {
	length := s.Length
	for city, cost := range s.problem.cheapest {
		if s.Reached&(1<<city) == 0 {
			length += cost
		}
	}
	return -float64(length)
}

// Niche is where the salesman is, and how far he has come.
func (s *state) Niche() uint64 { return uint64(bits.OnesCount32(s.Reached))<<32 | uint64(s.City) }
