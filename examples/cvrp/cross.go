package main

import (
	"math/rand/v2"
	"slices"
)

// Cross returns the shortest of a few children, each with the mate's routes in one area.
func (p *problem) Cross(answer, mate []byte, random *rand.Rand) ([]byte, error) {
	const tries = 12
	ours, err := p.readRoutes(answer)
	if err != nil {
		return nil, err
	}
	theirs, err := p.readRoutes(mate)
	if err != nil {
		return nil, err
	}
	donor := p.newPlan(theirs, random)
	var best *plan
	for range tries {
		if child := p.newPlan(exchange(ours, donor), random); best == nil || child.length < best.length {
			best = child
		}
	}
	return best.Answer(), nil
}

// exchange takes the donor's routes through a customer's nearest neighbours. Our routes lose the
// customers of those, and one that loses most of them is left out.
func exchange(ours [][]int, donor *plan) (routes [][]int) {
	near := donor.neighbours[1+donor.random.IntN(len(donor.places)-1)]
	taken := make([]bool, len(donor.routes))
	for _, customer := range near[:1+donor.random.IntN(len(near))] {
		if r := donor.routeOf[customer]; !taken[r] {
			taken[r] = true
			routes = append(routes, donor.routes[r].stops)
		}
	}
	for _, stops := range ours {
		left := slices.DeleteFunc(slices.Clone(stops), func(customer int) bool { return taken[donor.routeOf[customer]] })
		if 2*len(left) > len(stops) {
			routes = append(routes, left)
		}
	}
	return routes
}
