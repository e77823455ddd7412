package main

import (
	"math"
	"slices"
)

// A set has a bit for each target.
type set []byte

func (s set) has(target int) bool { return s[target>>3]>>(target&7)&1 != 0 }
func (s set) add(target int)      { s[target>>3] |= 1 << (target & 7) }

func (p *problem) newSet() set { return make(set, len(p.targets)/8+1) }

// A chart says which targets are near each other.
type chart struct {
	// neighbours has the nearest to each target first.
	neighbours [][]int
	// closeTo has those among whose closest each target is.
	closeTo [][]int
	// detours has about the time that it takes to come back for each target, in hundredths.
	detours []int
}

const neighbourCount, closeCount = 32, 6

func (c *chart) closest(target int) []int {
	return c.neighbours[target][:min(closeCount, len(c.neighbours[target]))]
}

func (p *problem) makeChart() *chart {
	c := &chart{closeTo: make([][]int, len(p.targets))}
	none := p.newSet()
	meanDistance := func(target int, others []int) (sum float64) {
		for _, other := range others {
			sum += math.Sqrt(float64(p.targets[target].to(p.targets[other]).squared()))
		}
		return max(1, sum/float64(max(1, len(others))))
	}
	var spacings, farthest float64
	for target, at := range p.targets {
		c.neighbours = append(c.neighbours, p.nearest(make([]int, 0, neighbourCount), target, none))
		for _, other := range c.closest(target) {
			c.closeTo[other] = append(c.closeTo[other], target)
		}
		spacings += meanDistance(target, c.closest(target))
		farthest = max(farthest, math.Sqrt(float64(at.squared())))
	}
	// These two are about 1 where the targets fill the plane. They are more along a line, where the ship will not pass again.
	length := max(1, farthest*math.Sqrt(float64(len(p.targets)))/spacings/1.4)
	for target := range p.targets {
		spacing := meanDistance(target, c.closest(target))
		spread := meanDistance(target, c.neighbours[target]) / spacing / 2.3
		c.detours = append(c.detours, int(100*math.Sqrt(spacing*spread)*spread*math.Cbrt(length)))
	}
	return c
}

// nearest fills a list with the targets nearest to one, but for those visited. It looks left and right by
// turns, until the gap in x alone rules out the rest.
func (p *problem) nearest(list []int, from int, visited set) []int {
	at, limit := p.targets[from], math.MaxInt
	for gap, open := 1, true; open; gap++ {
		open = false
		for _, other := range [...]int{from - gap, from + gap} {
			if other < 0 || other >= len(p.targets) {
				continue
			}
			way := at.to(p.targets[other])
			open = open || way.x*way.x < limit
			if way.squared() >= limit || visited.has(other) {
				continue
			}
			list = list[:min(len(list), cap(list)-1)]
			place := len(list)
			for place > 0 && at.to(p.targets[list[place-1]]).squared() > way.squared() {
				place--
			}
			if list = slices.Insert(list, place, other); len(list) == cap(list) {
				limit = at.to(p.targets[list[len(list)-1]]).squared()
			}
		}
	}
	return list
}
