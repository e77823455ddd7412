package main

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A simulator's move is a flight: to which target, and in how many digits.
type simulator struct {
	*problem
	*chart
	weights []float64
	// options is scratch memory.
	options []option
}

func (p *problem) NewSimulator(weights games.Weights) games.Simulator {
	return &simulator{problem: p, chart: p.chart(), weights: weights.Guide}
}

func (p *problem) encode(target, time int) games.Move {
	return games.Move(time*len(p.targets) + target)
}

// longestFlight is the most digits that a move can hold.
func (p *problem) longestFlight() int { return math.MaxUint32/len(p.targets) - 1 }

func (p *problem) decode(move games.Move) (target, time int) {
	return int(move) % len(p.targets), int(move) / len(p.targets)
}

// MovesLeft makes the problem games.Paced.
func (p *problem) MovesLeft(state games.State) int { return state.(*ship).left }

func (s *simulator) StateBytes() int { return 128 + len(s.targets)/8 }

func (s *simulator) Start() games.State {
	start := &ship{simulator: s, visited: s.newSet(), course: course{left: len(s.targets)}}
	start.visit(s.origin())
	return start
}

// AppendSnapshot leaves out what follows from the visited targets.
func (s *ship) AppendSnapshot(buffer []byte) []byte {
	for _, number := range [...]int{s.at, s.time, s.x.low, s.x.high, s.y.low, s.y.high, s.strayed} {
		buffer = binary.LittleEndian.AppendUint64(buffer, uint64(number))
	}
	return append(buffer, s.visited...)
}

func (s *simulator) Restore(snapshot []byte) (games.State, error) {
	restored := s.Start().(*ship)
	var n [7]int64
	size, err := binary.Decode(snapshot, binary.LittleEndian, &n)
	visited := set(snapshot[size:])
	if err != nil || len(visited) != len(restored.visited) || n[0] < 0 || n[0] >= int64(len(s.targets)) {
		return nil, errors.New("damaged snapshot")
	}
	for target := range s.targets {
		if visited.has(target) && !restored.visited.has(target) {
			restored.visit(target)
		}
	}
	restored.at, restored.time, restored.strayed = int(n[0]), int(n[1]), int(n[6])
	restored.velocities = velocities{speeds{int(n[2]), int(n[3])}, speeds{int(n[4]), int(n[5])}}
	return restored, nil
}

// Answer chooses the speeds at last, from the end back.
func (s *simulator) Answer(trace []games.Move) []byte {
	state := s.Start().(*ship)
	courses := make([]course, len(trace))
	for i, move := range trace {
		courses[i] = state.course
		state.Apply(move)
	}
	digits := bytes.Repeat([]byte{'1'}, state.time)
	to, velocity := state.course, point{state.x.low, state.y.low}
	for _, from := range slices.Backward(courses) {
		way, flight := s.targets[from.at].to(s.targets[to.at]), digits[from.time:to.time]
		to, velocity = from, point{from.x.steer(flight, 1, way.x, velocity.x), from.y.steer(flight, 3, way.y, velocity.y)}
	}
	return append(digits, '\n')
}

func (s *simulator) Trace(answer []byte) (trace []games.Move, err error) {
	times, _, err := s.fly(answer)
	var order []int
	for target, time := range times {
		if time > 0 {
			order = append(order, target)
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(times[a], times[b]) })
	now := 0
	for _, target := range order {
		if times[target]-now > s.longestFlight() {
			return trace, fmt.Errorf("the search cannot hold a flight of %d digits", times[target]-now)
		}
		trace, now = append(trace, s.encode(target, times[target]-now)), times[target]
	}
	return trace, err
}
