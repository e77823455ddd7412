package main

import (
	"math"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A ship is a games.State.
type ship struct {
	*simulator
	visited set
	course
}

type course struct {
	at, time, left int
	velocities
	// strayed is 1 once it has flown to any but the nearest target.
	strayed int
	// stranded adds up the strandedness of the targets that are left, and hash has a term for each of the others.
	stranded int
	hash     uint64
}

// An option is a target, with the least time to it.
type option struct{ target, time int }

// lookAround returns the nearest targets that are left, the nearest first, and the least time to any of them.
func (s *ship) lookAround() (options []option, least int) {
	const few, many = 3, 8
	near := make([]int, 0, many)
	for _, target := range s.neighbours[s.at] {
		if !s.visited.has(target) {
			if near = append(near, target); len(near) == many {
				break
			}
		}
	}
	if len(near) == 0 {
		near = s.nearest(near[:0:few], s.at, s.visited)
	}
	s.options, least = s.options[:0], math.MaxInt
	for _, target := range near {
		time := s.earliest(s.wayTo(target), 1)
		s.options, least = append(s.options, option{target, time}), min(least, time)
	}
	return s.options, least
}

func (s *ship) wayTo(target int) point { return s.targets[s.at].to(s.targets[target]) }

// Choices has slower flights too, since the fastest leaves no choice of speed.
func (s *ship) Choices(buffer []games.Choice) []games.Choice {
	options, least := s.lookAround()
	for i, o := range options {
		latest := least + least/2 + 2
		if i < 3 {
			latest++
		}
		if i == 0 {
			latest = max(latest, o.time)
		}
		// From rest, it may pay to back away and reach the first target at speed.
		isRunUp := i == 0 && s.time == 0
		if isRunUp {
			latest = 8 * o.time
		}
		for time := o.time; time <= min(latest, s.longestFlight()); {
			buffer = append(buffer, games.Choice{Move: s.encode(o.target, time), Weight: float32(least) / float32(time)})
			if !isRunUp {
				time += (time - o.time) / 2
			}
			time = s.earliest(s.wayTo(o.target), time+1+least/32)
		}
	}
	return buffer
}

func (s *ship) Apply(move games.Move) games.Events {
	target, time := s.decode(move)
	near := s.neighbours[s.at]
	if i := slices.IndexFunc(near, func(other int) bool { return !s.visited.has(other) }); i >= 0 && near[i] != target {
		s.strayed = 1
	}
	s.velocities = s.after(s.wayTo(target), time)
	s.time += time
	s.visit(target)
	return 0
}

func (s *ship) visit(target int) {
	s.stranded -= s.strandedness(target, s.visitedNear(target))
	for _, other := range s.closeTo[target] {
		if !s.visited.has(other) {
			count := s.visitedNear(other)
			s.stranded += s.strandedness(other, count+1) - s.strandedness(other, count)
		}
	}
	s.visited.add(target)
	s.at, s.left, s.hash = target, s.left-1, s.hash+mix(0, target)
}

func (s *ship) visitedNear(target int) (count int) {
	for _, other := range s.closest(target) {
		if s.visited.has(other) {
			count++
		}
	}
	return count
}

// strandedness is a share of a target's detour, in hundredths. It grows as its closest neighbours are visited.
func (s *ship) strandedness(target, visitedNear int) int {
	return s.detours[target] * visitedNear * visitedNear / (closeCount * closeCount)
}

// Guide counts the next flight too, or the search would prefer ships that are too fast to go on well.
func (s *ship) Guide() float64 {
	// A beam adds up to 1 by chance, which is to matter less than a digit.
	const perDigit = 16
	time := float64(s.time) + s.weights[strandedWeight]*float64(s.stranded)/100
	if !s.Done() {
		_, next := s.lookAround()
		time += s.weights[aheadWeight]*float64(next) - s.weights[freedomWeight]*float64(s.x.high-s.x.low+s.y.high-s.y.low)
	}
	return -perDigit * time
}

// class is equal for numbers within about a fifth of each other.
func class(number int) int { return int(6 * math.Log(float64(1+number))) }

func (s *ship) leastSpeed() int { return max(s.x.low, -s.x.high, s.y.low, -s.y.high, 0) }

// Niche keeps some slow ships and some careful ones, which may lead only much later. It also keeps
// every ship that has reached a target with each digit.
func (s *ship) Niche() uint64 {
	if s.time+s.left == len(s.targets)-1 {
		return s.Hash()
	}
	return mix(0, class(s.leastSpeed()), s.strayed)
}

// Sketch takes ships of about one speed as alike. Run-ups differ only in their top speeds, so they all count.
func (s *ship) Sketch() uint64 {
	if isRunUp := s.left == len(s.targets)-2; isRunUp {
		return s.Hash()
	}
	return mix(s.hash, s.at, class(s.leastSpeed()))
}

func (s *ship) Hash() uint64 { return mix(s.hash, s.at, s.x.low, s.x.high, s.y.low, s.y.high) }

func mix(hash uint64, numbers ...int) uint64 {
	for _, number := range numbers {
		hash = (hash + uint64(number) + 1) * 0x9e3779b97f4a7c15
		hash = (hash ^ hash>>32) * 0x9e3779b97f4a7c15
	}
	return hash
}

func (s *ship) Done() bool { return s.left == 0 }

func (s *ship) Score() (int64, bool) { return int64(s.time), s.Done() && s.time <= maxDigits }

func (s *ship) CopyFrom(other games.State) {
	s.course = other.(*ship).course
	copy(s.visited, other.(*ship).visited)
}
