package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A schedule is a games.Candidate.
type schedule struct {
	*problem
	random *rand.Rand
	kind   int
	// cycles has a phase for each street in use, if only one of 0 seconds.
	cycles [][]phase
	lights []light
	timetable
	agenda agenda
	tails  []tail

	// Undo restores one cycle. It takes the timetable from spare after a simulation, and otherwise from journal.
	cycle, oldCycle []phase
	simulated       bool
	spare           timetable
	journal         []entry
}

func (p *problem) NewCandidate(answer []byte, _ games.Weights, random *rand.Rand) (_ games.Candidate, err error) {
	s := &schedule{
		problem: p, random: random, lights: make([]light, len(p.streets)), tails: make([]tail, len(p.streets)),
		timetable: p.newTimetable(), spare: p.newTimetable(), agenda: agenda{make([]int32, p.end+1), make([]link, 1)},
	}
	if answer == nil {
		s.start()
		return s, nil
	}
	if s.cycles, err = p.readCycles(answer); err != nil {
		return nil, err
	}
	for _, cycle := range s.cycles {
		setLights(s.lights, cycle)
	}
	for i, street := range p.streets {
		if street.visits > 0 && s.lights[i].period == 0 {
			s.cycles[street.crossing] = append(s.cycles[street.crossing], phase{street: int32(i)})
		}
	}
	s.simulate(nil)
	return s, nil
}

// start takes the best of a few ways to share out the green.
func (s *schedule) start() {
	var best int64
	bestCars := int32(len(s.visits))
	for cars := bestCars; cars > 4; cars = min(cars*2/3, 100) {
		if s.matchSlots(cars); s.score > best {
			best, bestCars = s.score, cars
		}
	}
	s.matchSlots(bestCars)
}

// matchSlots gives each street a second of green for so many cars. A street with only one second gets the
// first that is free when its first car arrives.
func (s *schedule) matchSlots(cars int32) {
	s.cycles = make([][]phase, s.crossings)
	for i, street := range s.streets {
		if street.visits > 0 {
			s.cycles[street.crossing] = append(s.cycles[street.crossing], phase{int32(i), min(max(1, street.visits/cars), s.end)})
		}
	}
	taken := make([][]bool, s.crossings)
	for crossing, cycle := range s.cycles {
		slices.SortStableFunc(cycle, func(a, b phase) int { return cmp.Compare(b.seconds, a.seconds) })
		setLights(s.lights, cycle)
		for _, phase := range cycle {
			for range phase.seconds {
				taken[crossing] = append(taken[crossing], phase.seconds > 1)
			}
		}
	}
	s.simulate(func(street, second int32) {
		if l, slots := &s.lights[street], taken[s.streets[street].crossing]; l.red == l.green+1 {
			for slots[second%l.period] {
				second++
			}
			l.green, l.red = second%l.period, second%l.period+1
			slots[l.green] = true
		}
	})
	for _, cycle := range s.cycles {
		slices.SortFunc(cycle, func(a, b phase) int { return cmp.Compare(s.lights[a.street].green, s.lights[b.street].green) })
	}
}

// Each kind of change is about the phase for which one car waits.
const (
	swapWithGreen = iota
	swapWithAny
	shift
	lengthen
	shorten
	takeSecond
	kinds
)

func (s *schedule) Kinds() int       { return kinds }
func (s *schedule) SetKind(kind int) { s.kind = kind }

func (s *schedule) Change(float64) (steps int) {
	v := s.waitingVisit()
	street := s.visits[v].street
	cycle := s.cycles[s.streets[street].crossing]
	s.cycle, s.oldCycle = cycle, append(s.oldCycle[:0], cycle...)
	s.journal, s.simulated = s.journal[:0], false

	own, other := slices.IndexFunc(cycle, func(p phase) bool { return p.street == street }), s.random.IntN(len(cycle))
	switch s.kind {
	case swapWithGreen:
		arrives := s.times[v].arrives
		other = max(0, slices.IndexFunc(cycle, func(p phase) bool { return s.lights[p.street].nextGreen(arrives, s.end) == arrives }))
		fallthrough
	case swapWithAny:
		cycle[own], cycle[other] = cycle[other], cycle[own]
	case shift:
		moved := cycle[own]
		_ = slices.Insert(slices.Delete(cycle, own, own+1), other, moved) // It works in place.
	case lengthen:
		cycle[own].seconds = min(cycle[own].seconds+1, s.end)
	case shorten:
		cycle[other].seconds = max(cycle[other].seconds-1, 0)
	case takeSecond:
		if cycle[other].seconds > 1 && cycle[own].seconds < s.end {
			cycle[other].seconds--
			cycle[own].seconds++
		}
	}
	if slices.Equal(cycle, s.oldCycle) {
		return 1
	}
	setLights(s.lights, cycle)
	if s.propagate(cycle) {
		return 1 + len(s.journal)
	}
	s.rollBack()
	s.timetable, s.spare, s.simulated = s.spare, s.timetable, true
	s.simulate(nil)
	return len(s.visits)
}

// waitingVisit prefers a long wait.
func (s *schedule) waitingVisit() int32 {
	wait := func(v int32) int32 { return s.times[v].leaves - s.times[v].arrives }
	v := s.random.Int32N(int32(len(s.visits)))
	for range s.random.IntN(4) {
		if other := s.random.Int32N(int32(len(s.visits))); wait(other) > wait(v) {
			v = other
		}
	}
	return v
}

func (s *schedule) Undo() {
	copy(s.cycle, s.oldCycle)
	setLights(s.lights, s.cycle)
	if s.simulated {
		s.timetable, s.spare = s.spare, s.timetable
	}
	s.rollBack()
}

func (s *schedule) Merit() float64 { return float64(s.score) }

// Scale is one second of one car.
func (s *schedule) Scale() float64 { return 1 }

func (s *schedule) Score() (int64, bool) { return s.score, true }

func (s *schedule) Answer() []byte {
	var body []byte
	count := 0
	for crossing, cycle := range s.cycles {
		if green := slices.DeleteFunc(slices.Clone(cycle), func(p phase) bool { return p.seconds == 0 }); len(green) > 0 {
			count++
			body = fmt.Appendf(body, "%d\n%d\n", crossing, len(green))
			for _, phase := range green {
				body = fmt.Appendln(body, s.streets[phase.street].name, phase.seconds)
			}
		}
	}
	return append(fmt.Appendln(nil, count), body...)
}
