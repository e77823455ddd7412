package search

import (
	"math/rand/v2"
	"slices"
)

// families is the population of an outside solver, with the best first. It has one answer for each fresh
// start: a child can only take the place of its own parent, so the best answer's copies crowd out no other.
// It is replaced, never changed.
type families []replica

const maxFamilies = 16

func (f families) index(family uint64) int {
	return slices.IndexFunc(f, func(r replica) bool { return r.Family == family })
}

func (f families) with(child replica) families {
	// A crossover may turn a child into a copy of its mate.
	isCopy := slices.ContainsFunc(f, func(r replica) bool { return r.Merit == child.Merit && r.Family != child.Family })
	parent := f.index(child.Family)
	if isCopy || parent >= 0 && f[parent].Merit > child.Merit {
		return f
	}
	others := slices.DeleteFunc(slices.Clone(f), func(r replica) bool { return r.Family == child.Family })
	ranked := bestFirst(append(others, child))
	return firstFitting(ranked[:min(len(ranked), maxFamilies)], maxStoredBytes)
}

// isBehind reports whether the farm has a better answer than any of the families.
func (f families) isBehind(best *float64) bool {
	return best != nil && (len(f) == 0 || *best > f[0].Merit)
}

// draw takes one of the top few or the top many, since no one count suits every problem. If the farm's
// best is ahead of them all, it has the first place, as the family 0.
func (f families) draw(d SolverDraw) (parent SolverParent, family uint64) {
	place := d.Random.IntN(1 << d.Random.IntN(5))
	if f.isBehind(d.Best) {
		if place%(len(f)+1) == 0 {
			return SolverParent{OnBest: true}, 0
		}
		place--
	}
	if len(f) == 0 {
		return SolverParent{}, d.Random.Uint64()
	}
	return f[place%len(f)].asParent(), f[place%len(f)].Family
}

// mate draws from the other families, if there are any.
func (f families) mate(family uint64, random *rand.Rand) SolverParent {
	others := slices.DeleteFunc(slices.Clone(f), func(r replica) bool { return r.Family == family })
	if len(others) == 0 {
		return SolverParent{}
	}
	return others[random.IntN(len(others))].asParent()
}

// maxStoredBytes bounds the answers in one stored list.
const maxStoredBytes = 4 << 20

// firstFitting returns as many of the first replicas as fit some bytes. Two always fit.
func firstFitting(replicas []replica, bytes int) []replica {
	for i, r := range replicas {
		if bytes -= len(r.Answer); i >= 2 && bytes < 0 {
			return slices.Clone(replicas[:i])
		}
	}
	return replicas
}
