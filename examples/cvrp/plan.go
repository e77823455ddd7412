package main

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/evofarm/evofarm/games"
)

type tables struct {
	distances [][]int32
	// neighbours has the nearest customers to each node, the nearest first.
	neighbours [][]int
}

func (p *problem) makeTables() *tables {
	const neighbourCount = 200
	t := &tables{}
	for a := range p.places {
		row := make([]int32, len(p.places))
		for b := range row {
			row[b] = int32(p.distance(a, b))
		}
		near := p.customers()
		slices.SortFunc(near, func(b, c int) int { return cmp.Compare(row[b], row[c]) })
		t.distances = append(t.distances, row)
		t.neighbours = append(t.neighbours, slices.Clone(near[:min(neighbourCount, len(near))]))
	}
	return t
}

func (p *problem) customers() (all []int) {
	for customer := 1; customer < len(p.places); customer++ {
		all = append(all, customer)
	}
	return all
}

// A plan is a games.Candidate. Its changes are in change.go.
type plan struct {
	*problem
	*tables
	random *rand.Rand
	kind   int
	// Some routes may be empty. routeOf is for each customer.
	routes  []route
	routeOf []int
	length  int
	// removed are the customers who are on no route just now.
	removed []int

	// touched are the routes that the latest change has saved, for Undo.
	touched   []int
	oldLength int
}

type route struct {
	stops, oldStops []int
	load, oldLoad   int
}

func (p *problem) NewCandidate(answer []byte, _ games.Weights, random *rand.Rand) (games.Candidate, error) {
	if answer == nil {
		return p.newPlan(nil, random), nil
	}
	routes, err := p.readRoutes(answer)
	if err != nil {
		return nil, err
	}
	return p.newPlan(routes, random), nil
}

// newPlan inserts the customers who are on none of the routes.
func (p *problem) newPlan(routes [][]int, random *rand.Rand) *plan {
	c := &plan{problem: p, tables: p.tables(), random: random, kind: farFirst, routeOf: slices.Repeat([]int{-1}, len(p.places))}
	for r, stops := range routes {
		c.routes = append(c.routes, route{})
		for at, customer := range stops {
			c.insert(customer, r, at)
		}
	}
	c.removed = slices.DeleteFunc(p.customers(), func(customer int) bool { return c.routeOf[customer] >= 0 })
	c.repair(math.Inf(-1))
	return c
}

// detour is what a customer adds between two stops of a route. Beyond its ends is the depot.
func (c *plan) detour(customer int, stops []int, before, after int) int {
	from, to := 0, 0
	if before >= 0 {
		from = stops[before]
	}
	if after < len(stops) {
		to = stops[after]
	}
	return int(c.distances[customer][from] + c.distances[customer][to] - c.distances[from][to])
}

func (c *plan) insert(customer, r, at int) {
	route := c.touch(r)
	c.length += c.detour(customer, route.stops, at-1, at)
	route.stops = slices.Insert(route.stops, at, customer)
	route.load += c.demands[customer]
	c.routeOf[customer] = r
}

func (c *plan) remove(r, at int) {
	route := c.touch(r)
	customer := route.stops[at]
	c.length -= c.detour(customer, route.stops, at-1, at+1)
	route.stops = slices.Delete(route.stops, at, at+1)
	route.load -= c.demands[customer]
	c.removed = append(c.removed, customer)
}

// touch returns a route that is about to change.
func (c *plan) touch(r int) *route {
	route := &c.routes[r]
	if !slices.Contains(c.touched, r) {
		c.touched = append(c.touched, r)
		route.oldStops, route.oldLoad = append(route.oldStops[:0], route.stops...), route.load
	}
	return route
}

func (c *plan) Undo() {
	for _, r := range c.touched {
		route := &c.routes[r]
		route.stops, route.oldStops, route.load = route.oldStops, route.stops, route.oldLoad
		for _, customer := range route.stops {
			c.routeOf[customer] = r
		}
	}
	c.touched = c.touched[:0]
	c.length = c.oldLength
}

func (c *plan) Merit() float64 { return -float64(c.length) }

func (c *plan) Scale() float64 { return 1 + 0.05*float64(c.length)/float64(len(c.places)) }

func (c *plan) Score() (int64, bool) { return int64(c.length), true }

func (c *plan) Answer() (answer []byte) {
	count := 0
	for _, route := range c.routes {
		if len(route.stops) > 0 {
			count++
			answer = fmt.Appendf(answer, "Route #%d:", count)
			for _, customer := range route.stops {
				answer = strconv.AppendInt(append(answer, ' '), int64(customer), 10)
			}
			answer = append(answer, '\n')
		}
	}
	return fmt.Appendln(answer, "Cost", c.length)
}
