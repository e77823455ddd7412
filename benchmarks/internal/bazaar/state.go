package bazaar

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/games"
)

const (
	eventIncome games.Events = 1 << iota
	eventPoints
)

// A move packs an action and the depth of its card.
func (a action) move(depth int32) games.Move {
	return games.Move(depth)<<5 | games.Move(a.target)<<2 | games.Move(a.verb)
}

func actionOf(move games.Move) action { return action{verb(move & 3), int(move >> 2 & 7)} }

type simulator struct {
	*market
	buyWeight, skipWeight float32
	incomeWorth           float64
}

func (m *market) NewSimulator(weights games.Weights) games.Simulator {
	return &simulator{m, float32(weights.Moves[0]), float32(weights.Moves[1]), weights.Guide[0]}
}

func (sim *simulator) Start() games.State { return &state{sim: sim} }

func (sim *simulator) Restore(snapshot []byte) (games.State, error) {
	s := &state{sim: sim}
	size, err := binary.Decode(snapshot, binary.LittleEndian, &s.position)
	if err != nil || size != len(snapshot) || slices.Min(s.Depths[:]) < 0 || slices.Max(s.Depths[:]) > s.Turn || int(s.Turn) > sim.turns {
		return nil, errors.New("the snapshot is damaged")
	}
	return s, nil
}

func (sim *simulator) Answer(trace []games.Move) (answer []byte) {
	for _, move := range trace {
		a := actionOf(move)
		answer = fmt.Appendln(answer, verbs[a.verb], a.target)
	}
	return answer
}

func (sim *simulator) Trace(answer []byte) (trace []games.Move, err error) {
	actions, err := sim.readActions(answer)
	s := state{sim: sim}
	for turn, a := range actions {
		if a.verb == buy && !s.canBuy(a.target) {
			return trace, games.Invalid("turn %d: the card costs too much", turn+1)
		}
		move := a.move(0)
		if a.verb != gather {
			move = a.move(s.Depths[a.target])
		}
		s.Apply(move)
		trace = append(trace, move)
	}
	return trace, err
}

// A position's fields are exported for encoding/binary.
type position struct {
	Turn, Points  int32
	Stock, Income [goods]int32
	Depths        [stalls]int32
}

type state struct {
	sim *simulator
	position
}

func (s *state) top(stall int) *card { return &s.sim.cards[stall][s.Depths[stall]] }

func (s *state) canBuy(stall int) bool {
	for good, cost := range &s.top(stall).cost {
		if s.Stock[good] < cost {
			return false
		}
	}
	return true
}

func (s *state) Choices(buffer []games.Choice) []games.Choice {
	for good := range goods {
		buffer = append(buffer, games.Choice{Move: action{gather, good}.move(0), Weight: 1})
	}
	for stall, depth := range s.Depths {
		buffer = append(buffer, games.Choice{Move: action{skip, stall}.move(depth), Weight: s.sim.skipWeight})
		if s.canBuy(stall) {
			buffer = append(buffer, games.Choice{Move: action{buy, stall}.move(depth), Weight: s.sim.buyWeight})
		}
	}
	return buffer
}

func (s *state) Apply(move games.Move) (events games.Events) {
	switch a := actionOf(move); a.verb {
	case gather:
		s.Stock[a.target] += gathered
	case buy:
		events = s.buy(s.top(a.target))
		s.Depths[a.target]++
	case skip:
		s.Depths[a.target]++
	}
	for good, income := range s.Income {
		s.Stock[good] += income
	}
	s.Turn++
	return events
}

func (s *state) buy(c *card) games.Events {
	for good := range goods {
		s.Stock[good] -= c.cost[good]
		s.Income[good] += c.income[good]
	}
	s.Points += c.points
	if c.points > 0 {
		return eventPoints
	}
	return eventIncome
}

func (s *state) Done() bool { return int(s.Turn) == s.sim.turns }

func (s *state) Score() (int64, bool) { return int64(s.Points), true }

func (s *state) Hash() uint64 {
	hash := uint64(s.Turn)
	for _, numbers := range [...][]int32{s.Stock[:], s.Income[:], s.Depths[:]} {
		for _, number := range numbers {
			hash = (hash ^ hash>>29 ^ uint64(number)<<16) * 0x9E3779B97F4A7C15
		}
	}
	return hash
}

func (s *state) CopyFrom(other games.State) { s.position = other.(*state).position }

func (s *state) AppendSnapshot(buffer []byte) []byte {
	buffer, _ = binary.Append(buffer, binary.LittleEndian, &s.position) // It fails only for a type of no fixed size.
	return buffer
}

func (s *state) Guide() float64 {
	guide := float64(s.Points)
	for _, income := range s.Income {
		guide += s.sim.incomeWorth * float64(income)
	}
	return guide
}

func (s *state) Niche() uint64 { return uint64(s.Turn) }
