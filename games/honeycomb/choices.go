package honeycomb

import (
	"math/bits"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A routedPlacement is a placement whose route is known, so that Apply does not need
// the router.
type routedPlacement struct {
	move    games.Move
	at      pose
	spelled matchState
}

// A chooser is the settings and the scratch memory of Choices.
type chooser struct {
	maxRouted, maxChoices int
	greed                 float32
	replete               bool

	// rowValues has the value of each row of the current board. trial is a copy of the
	// board, for trying placements.
	rowValues  []float64
	trial      []mask
	rated      []ratedPlacement
	placements []pose
	routes     []ratedRoute
}

// A ratedPlacement is a pose at which the falling unit can lock, with its rating.
type ratedPlacement struct {
	at pose
	// value is the lock's points plus the board's rating. priority adds an estimate of the
	// points from phrases.
	value, priority float64
	// cells is a hash of the cells that the placement fills.
	cells uint64
}

type ratedRoute struct {
	placement, goalPhrase int
	value                 float64
}

func newChooser(weights []float64) chooser {
	const maxCount = 1000
	count := func(weight float64) int { return int(max(1, min(weight, maxCount))) }
	return chooser{
		maxRouted: count(weights[weightRouted]), maxChoices: count(weights[weightChoices]),
		greed: float32(max(1, weights[weightGreed])), replete: weights[weightReplete] > 0,
	}
}

// Choices rates every placement cheaply, finds routes to the best placements, and
// offers the best routes.
func (s *state) Choices(buffer []games.Choice) []games.Choice {
	c := &s.sim.chooser
	if c.replete {
		return append(buffer, games.Choice{Move: repleteMove, Weight: 1})
	}
	if s.choices == nil {
		s.choices = s.findChoices()
	}
	weight := float32(1)
	for _, o := range s.choices {
		buffer = append(buffer, games.Choice{Move: o.move, Weight: weight})
		weight /= c.greed
	}
	if len(s.choices) == 0 {
		// After single-character moves the router may find no route, but a move down is always
		// legal.
		return append(buffer, games.Choice{Move: games.Move(commandCharacters[moveSouthEast][0]), Weight: 1})
	}
	return buffer
}

func (s *state) findChoices() []routedPlacement {
	c, r := &s.sim.chooser, &s.sim.router
	r.findReachable(s)
	s.findPlacements()
	c.placements = c.placements[:0]
	for _, placement := range c.rated {
		c.placements = append(c.placements, placement.at)
	}
	r.route(c.placements)
	s.rateRoutes()

	choices := make([]routedPlacement, len(c.routes))
	for i, route := range c.routes {
		at := c.rated[route.placement].at
		choices[i] = routedPlacement{encodePlacement(at, s.shape(), route.goalPhrase), at, r.arrival(route.placement, route.goalPhrase).matchState}
	}
	if len(choices) > 0 {
		s.cacheLikelyRoute(choices[0].move, r.commands(c.routes[0].placement, c.routes[0].goalPhrase))
	}
	return choices
}

// maxRoutesPerPlacement stops one placement, which could begin many phrases, from
// taking all the choices.
const maxRoutesPerPlacement = 3

// rateRoutes puts the best routes in chooser.routes, best first. No two have the same
// cells and the same goal phrase.
func (s *state) rateRoutes() {
	c := &s.sim.chooser
	r := &s.sim.router
	left := s.sim.length - s.locked - 1
	valueOf := func(route ratedRoute) float64 { return route.value }
	c.routes = c.routes[:0]
	for i, placement := range c.rated {
		var storage [maxRoutesPerPlacement + 1]ratedRoute
		own := storage[:0]
		for goalPhrases := r.found[i]; goalPhrases != 0; goalPhrases &= goalPhrases - 1 {
			goalPhrase := bits.TrailingZeros64(goalPhrases)
			spelled := r.arrival(i, goalPhrase).matchState
			own = insertRanked(own, ratedRoute{i, goalPhrase, placement.value + float64(spelled.points) + s.sim.evaluator.phraseValue(spelled, left)}, maxRoutesPerPlacement, valueOf)
		}
		for _, route := range own {
			duplicate := slices.IndexFunc(c.routes, func(other ratedRoute) bool {
				return other.goalPhrase == route.goalPhrase && c.rated[other.placement].cells == placement.cells
			})
			if duplicate >= 0 && c.routes[duplicate].value >= route.value {
				continue
			}
			if duplicate >= 0 {
				c.routes = slices.Delete(c.routes, duplicate, duplicate+1)
			}
			c.routes = insertRanked(c.routes, route, c.maxChoices, valueOf)
		}
	}
}

// insertRanked inserts item into ranking, which is sorted highest first, and keeps at
// most limit items.
func insertRanked[Item any](ranking []Item, item Item, limit int, value func(Item) float64) []Item {
	index := len(ranking)
	own := value(item)
	for index > 0 && value(ranking[index-1]) < own {
		index--
	}
	if index == limit {
		return ranking
	}
	return slices.Insert(ranking[:min(len(ranking), limit-1)], index, item)
}
