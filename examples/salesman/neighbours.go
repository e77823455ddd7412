package main

import (
	"cmp"
	"math"
	"slices"
)

// Nearly every edge of a good tour joins a city to one of its few nearest neighbours.
// A change that tries only those is far more often kept.
const neighbourCount = 6

// findNeighbours lists each city's neighbours, nearest first. It looks left and right
// from the city, until the gap in x alone rules out the rest.
func (p *problem) findNeighbours() [][]int {
	byX := p.allCities()
	slices.SortStableFunc(byX, func(a, b int) int { return cmp.Compare(p.cities[a].x, p.cities[b].x) })

	neighbours := make([][]int, len(p.cities))
	for i, city := range byX {
		nearest := make([]int, 0, neighbourCount+1)
		limit := math.Inf(1)
		for _, direction := range []int{-1, 1} {
			for j := i + direction; j >= 0 && j < len(byX); j += direction {
				other := byX[j]
				if dx := p.cities[other].x - p.cities[city].x; dx*dx >= limit {
					break
				}
				if p.squaredDistance(city, other) >= limit {
					continue
				}
				at, _ := slices.BinarySearchFunc(nearest, other, p.byDistanceFrom(city))
				if nearest = slices.Insert(nearest, at, other); len(nearest) >= neighbourCount {
					nearest = nearest[:neighbourCount]
					limit = p.squaredDistance(city, nearest[neighbourCount-1])
				}
			}
		}
		neighbours[city] = nearest
	}
	return neighbours
}

func (p *problem) allCities() []int {
	all := make([]int, len(p.cities))
	for city := range all {
		all[city] = city
	}
	return all
}

func (p *problem) squaredDistance(a, b int) float64 {
	return squared(p.cities[a].x-p.cities[b].x, p.cities[a].y-p.cities[b].y)
}

func (p *problem) byDistanceFrom(city int) func(a, b int) int {
	return func(a, b int) int { return cmp.Compare(p.squaredDistance(city, a), p.squaredDistance(city, b)) }
}

// nearestNeighbourTour always goes on to the nearest city that it has not visited.
func (p *problem) nearestNeighbourTour(city int) []int {
	order := []int{city}
	visited := make([]bool, len(p.cities))
	isVisited := func(city int) bool { return visited[city] }
	left := p.allCities()
	for len(order) < len(p.cities) {
		visited[city] = true
		near := p.neighbours()[city]
		if i := slices.IndexFunc(near, func(other int) bool { return !visited[other] }); i >= 0 {
			city = near[i]
		} else {
			left = slices.DeleteFunc(left, isVisited)
			city = slices.MinFunc(left, p.byDistanceFrom(city))
		}
		order = append(order, city)
	}
	return order
}
