package main

import (
	"cmp"
	"math"
	"slices"
)

// The kinds of change differ in who goes back on a route first.
const (
	anyFirst = iota
	heavyFirst
	farFirst
	nearFirst
	kinds
)

func (c *plan) Kinds() int       { return kinds }
func (c *plan) SetKind(kind int) { c.kind = kind }

// Change is ruin and repair by string removals (SISR; Christiaens and Vanden Berghe, 2020).
func (c *plan) Change(floor float64) (steps int) {
	c.touched, c.removed, c.oldLength = c.touched[:0], c.removed[:0], c.length
	c.ruin()
	if !c.repair(floor) {
		c.Undo()
	}
	return len(c.removed)
}

// ruin takes a string of customers from each of a few routes that pass near one place.
func (c *plan) ruin() {
	const mostRemoved, longestString = 16, 10
	wanted := 1 + c.random.IntN(mostRemoved)
	for _, customer := range c.neighbours[1+c.random.IntN(len(c.places)-1)] {
		r := c.routeOf[customer]
		if len(c.removed) >= wanted {
			return
		}
		if slices.Contains(c.touched, r) {
			continue
		}
		stops := c.routes[r].stops
		count := 1 + c.random.IntN(min(longestString, len(stops)))
		// Half of the strings have a middle part that stays.
		kept, keptAt := 0, 1+c.random.IntN(count)
		if keptAt < count && count < len(stops) && c.random.IntN(2) == 0 {
			kept = 1 + c.random.IntN(len(stops)-count)
		}
		first := min(max(0, slices.Index(stops, customer)-c.random.IntN(count+kept)), len(stops)-count-kept)
		for i := range count {
			if i == keptAt {
				first += kept
			}
			c.remove(r, first)
		}
	}
}

// repair puts each removed customer where they add the least. It gives up once the merit is below floor.
func (c *plan) repair(floor float64) (done bool) {
	c.random.Shuffle(len(c.removed), func(i, j int) { c.removed[i], c.removed[j] = c.removed[j], c.removed[i] })
	depot := c.distances[0]
	switch c.kind {
	case heavyFirst:
		slices.SortFunc(c.removed, func(a, b int) int { return cmp.Compare(c.demands[b], c.demands[a]) })
	case farFirst:
		slices.SortFunc(c.removed, func(a, b int) int { return cmp.Compare(depot[b], depot[a]) })
	case nearFirst:
		slices.SortFunc(c.removed, func(a, b int) int { return cmp.Compare(depot[a], depot[b]) })
	}
	for _, customer := range c.removed {
		r, at := c.cheapestPlace(customer)
		if r == len(c.routes) {
			c.routes = append(c.routes, route{})
		}
		if c.insert(customer, r, at); c.Merit() < floor {
			return false
		}
	}
	return true
}

// cheapestPlace returns a new route if no other has room.
func (c *plan) cheapestPlace(customer int) (bestRoute, bestAt int) {
	// It overlooks one place in so many, so that equal ruins do not always get equal repairs.
	const blinkOdds = 100
	bestRoute, least := len(c.routes), int32(math.MaxInt32)
	row, room := c.distances[customer], c.capacity-c.demands[customer]
	for r := range c.routes {
		if c.routes[r].load > room {
			continue
		}
		stops, from := c.routes[r].stops, 0
		for at := range len(stops) + 1 {
			to := 0
			if at < len(stops) {
				to = stops[at]
			}
			if cost := row[from] + row[to] - c.distances[from][to]; cost < least && (len(stops) == 0 || c.random.IntN(blinkOdds) > 0) {
				bestRoute, bestAt, least = r, at, cost
			}
			from = to
		}
	}
	return bestRoute, bestAt
}
