package main

import (
	"math/rand/v2"
	"slices"
)

// Cross makes the problem games.Crossable. It is partition crossover (GPX; Whitley, Hains and
// Howe, 2009), and takes linear time. The edges that only one parent has fall into connected
// components. Where both parents enter and leave a component at the same cities, either's way
// through it makes a tour. The child takes the shorter, so it is never longer than answer.
func (p *problem) Cross(answer, mate []byte, _ *rand.Rand) ([]byte, error) {
	ourOrder, err := p.readOrder(answer)
	if err != nil {
		return nil, err
	}
	theirOrder, err := p.readOrder(mate)
	if err != nil {
		return nil, err
	}
	ours, theirs := linksOf(ourOrder), linksOf(theirOrder)
	components, componentOf := partition(ours, theirs)
	ourExits, theirExits := exits(ourOrder, componentOf), exits(theirOrder, componentOf)
	for _, component := range components {
		fits := !slices.ContainsFunc(component, func(city int) bool { return ourExits[city] != theirExits[city] })
		if fits && p.cost(component, theirs) < p.cost(component, ours) {
			for _, city := range component {
				ours[city] = theirs[city]
			}
		}
	}
	return writeOrder(ours.order()), nil
}

// links has the two cities next to each city of a tour, the lower first.
type links [][2]int

func linksOf(order []int) links {
	l := make(links, len(order))
	for i, city := range order {
		a, b := order[(i+1)%len(order)], order[(i+len(order)-1)%len(order)]
		l[city] = [2]int{min(a, b), max(a, b)}
	}
	return l
}

func (l links) order() []int {
	order := make([]int, len(l))
	previous, city := l[0][0], 0
	for i := range order {
		order[i] = city
		previous, city = city, l[city][0]+l[city][1]-previous
	}
	return order
}

// cost adds up the edges at each of the cities.
func (p *problem) cost(cities []int, l links) (total int64) {
	for _, city := range cities {
		total += p.distance(city, l[city][0]) + p.distance(city, l[city][1])
	}
	return total
}

// none stands for no component, or no city.
const none = -1

// partition groups the cities that are joined by edges which only one tour has.
func partition(ours, theirs links) (components [][]int, componentOf []int) {
	componentOf = slices.Repeat([]int{none}, len(ours))
	for first := range ours {
		if componentOf[first] != none || ours[first] == theirs[first] {
			continue
		}
		component := []int{first}
		componentOf[first] = len(components)
		for i := 0; i < len(component); i++ {
			our, their := ours[component[i]], theirs[component[i]]
			for _, next := range [...]int{our[0], our[1], their[0], their[1]} {
				shared := slices.Contains(our[:], next) && slices.Contains(their[:], next)
				if !shared && componentOf[next] == none {
					componentOf[next] = len(components)
					component = append(component, next)
				}
			}
		}
		components = append(components, component)
	}
	return components, componentOf
}

// exits pairs each city at which a tour enters a component with the city at which it leaves for another.
func exits(order, componentOf []int) []int {
	stops := slices.DeleteFunc(slices.Clone(order), func(city int) bool { return componentOf[city] == none })
	exit := slices.Repeat([]int{none}, len(order))
	entry := none
	// The second lap completes the visit that is under way at the end of the first.
	for i := range 2 * len(stops) {
		city, next := stops[i%len(stops)], stops[(i+1)%len(stops)]
		if componentOf[city] == componentOf[next] {
			continue
		}
		if entry != none {
			exit[entry], exit[city] = city, entry
		}
		entry = next
	}
	return exit
}
