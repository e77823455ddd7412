package honeycomb

import (
	"math/bits"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// An option is a placement whose route is known, so that making it needs no router.
type option struct {
	move    games.Move
	at      pose
	spelled spelling
}

// A chooser is the settings and the scratch memory of Choices.
type chooser struct {
	routed, most int
	greed        float32
	replete      bool

	// rowWorths are those of the present board, and trial is a copy of it to place units on.
	rowWorths  []float64
	trial      []mask
	spots      []spot
	placements []pose
	routes     []ratedRoute
}

// A spot is a place where the falling unit can lock.
type spot struct {
	at pose
	// worth is the lock's points and the board's rating; promise adds a guess at the phrases.
	worth, promise float64
	// cells is equal for placements that fill the same ones.
	cells uint64
}

type ratedRoute struct {
	spot, aim int
	worth     float64
}

func newChooser(weights []float64) chooser {
	const mostSpots = 1000
	count := func(weight float64) int { return int(max(1, min(weight, mostSpots))) }
	return chooser{
		routed: count(weights[weightRouted]), most: count(weights[weightChoices]),
		greed: float32(max(1, weights[weightGreed])), replete: weights[weightReplete] > 0,
	}
}

// Choices rates every placement cheaply, routes the best, and offers the best of those.
func (s *state) Choices(buffer []games.Choice) []games.Choice {
	c := &s.sim.chooser
	if c.replete {
		return append(buffer, games.Choice{Move: repleteMove, Weight: 1})
	}
	if s.options == nil {
		s.options = s.findOptions()
	}
	weight := float32(1)
	for _, o := range s.options {
		buffer = append(buffer, games.Choice{Move: o.move, Weight: weight})
		weight /= c.greed
	}
	if len(s.options) == 0 {
		// Single characters have led where the router sees no way on, but a unit can always go down.
		return append(buffer, games.Choice{Move: games.Move(spellings[moveSouthEast][0]), Weight: 1})
	}
	return buffer
}

func (s *state) findOptions() []option {
	c, r := &s.sim.chooser, &s.sim.router
	r.survey(s)
	s.findSpots()
	c.placements = c.placements[:0]
	for _, spot := range c.spots {
		c.placements = append(c.placements, spot.at)
	}
	r.route(c.placements)
	s.rateRoutes()

	options := make([]option, len(c.routes))
	for i, route := range c.routes {
		at := c.spots[route.spot].at
		options[i] = option{placementOf(at, s.shape(), route.aim), at, r.arrival(route.spot, route.aim).spelling}
	}
	if len(options) > 0 {
		s.expectRoute(options[0].move, r.commands(c.routes[0].spot, c.routes[0].aim))
	}
	return options
}

// aimsPerSpot keeps the many phrases that one placement could begin from crowding out all others.
const aimsPerSpot = 3

// rateRoutes leaves the best routes in order, with no two that end alike.
func (s *state) rateRoutes() {
	c, r, left := &s.sim.chooser, &s.sim.router, s.sim.length-s.locked-1
	worthOf := func(route ratedRoute) float64 { return route.worth }
	c.routes = c.routes[:0]
	for i, spot := range c.spots {
		var room [aimsPerSpot + 1]ratedRoute
		own := room[:0]
		for aims := r.found[i]; aims != 0; aims &= aims - 1 {
			aim := bits.TrailingZeros64(aims)
			spelled := r.arrival(i, aim).spelling
			own = rank(own, ratedRoute{i, aim, spot.worth + float64(spelled.points) + s.sim.rater.phrasing(spelled, left)}, aimsPerSpot, worthOf)
		}
		for _, route := range own {
			twin := slices.IndexFunc(c.routes, func(other ratedRoute) bool { return other.aim == route.aim && c.spots[other.spot].cells == spot.cells })
			if twin >= 0 && c.routes[twin].worth >= route.worth {
				continue
			}
			if twin >= 0 {
				c.routes = slices.Delete(c.routes, twin, twin+1)
			}
			c.routes = rank(c.routes, route, c.most, worthOf)
		}
	}
}

// rank puts an item in its place among at most so many, the highest first.
func rank[Item any](ranking []Item, item Item, most int, worth func(Item) float64) []Item {
	place, own := len(ranking), worth(item)
	for place > 0 && worth(ranking[place-1]) < own {
		place--
	}
	if place == most {
		return ranking
	}
	return slices.Insert(ranking[:min(len(ranking), most-1)], place, item)
}
