package schedule

import (
	"math"
	"slices"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/population"
)

// A Cost is some work, in both of the units in which a run may count it.
type Cost struct {
	Steps      int64   `cbor:"1,keyasint"`
	CPUSeconds float64 `cbor:"2,keyasint"`
}

func (c Cost) in(steps bool) float64 {
	if steps {
		return float64(c.Steps)
	}
	return c.CPUSeconds
}

// A Curve is how one strategy's own best score on a problem has risen with its work. It is stored.
type Curve struct {
	Spent Cost `cbor:"1,keyasint"`
	// Shown is Spent as of the latest round that was not midway.
	Shown Cost `cbor:"3,keyasint"`
	// Points has the best last. It is replaced, never changed.
	Points []Point `cbor:"2,keyasint"`
}

// A Point is a score, and the work after which it was reached.
type Point struct {
	Score int64 `cbor:"1,keyasint"`
	Cost  Cost  `cbor:"2,keyasint"`
}

// A Round is what a curve needs to know of one.
type Round struct {
	Cost    Cost
	Members []population.Member
	// Before is the problem's best score at the round's start, or nil.
	Before *int64
	// Midway is as in search.Outcome.
	Midway bool
	// Greedy is as in search.Strategy. Only its finished games count.
	Greedy bool
}

// With returns the curve after a round. A member that descends from another strategy's counts only for
// what it adds to the problem's best, or a strategy that merely polishes would seem the quickest.
func (c Curve) With(round Round, direction games.Direction) Curve {
	cost, before := round.Cost, round.Before
	c.Spent = Cost{c.Spent.Steps + cost.Steps, c.Spent.CPUSeconds + cost.CPUSeconds}
	own, had := c.best()
	best, has := own, had
	for _, member := range round.Members {
		if member.Score == nil || round.Greedy && !member.Done {
			continue
		}
		score := *member.Score
		if member.Origin.Ancestor != "" {
			if !had || before == nil || !direction.Better(score, *before) {
				continue
			}
			if direction.Better(*before, own) {
				score = own + (score - *before)
			}
		}
		if !has || direction.Better(score, best) {
			best, has = score, true
		}
	}
	if has && (!had || best != own) {
		c.Points = append(c.thinned(), Point{best, c.counted()})
	}
	if !round.Midway {
		c = c.settled()
	}
	return c
}

// counted is the work by which the curve is judged. A search that is midway is not expected to
// show much, so its work counts for little until it ends.
func (c Curve) counted() Cost {
	const parts = 20
	return Cost{
		Steps:      c.Shown.Steps + (c.Spent.Steps-c.Shown.Steps+parts-1)/parts,
		CPUSeconds: c.Shown.CPUSeconds + (c.Spent.CPUSeconds-c.Shown.CPUSeconds)/parts,
	}
}

// settled ends a search. Its points become one, at its true cost.
func (c Curve) settled() Curve {
	if i := slices.IndexFunc(c.Points, func(p Point) bool { return p.Cost.Steps > c.Shown.Steps }); i >= 0 {
		c.Points = append(slices.Clone(c.Points[:i]), Point{c.last().Score, c.Spent})
	}
	c.Shown = c.Spent
	return c
}

func (c Curve) best() (score int64, ok bool) {
	if len(c.Points) == 0 {
		return 0, false
	}
	return c.Points[len(c.Points)-1].Score, true
}

// thinned returns a copy of the points, less the last if it is close to the one before. It goes by
// steps, so that a run in steps repeats exactly.
func (c Curve) thinned() []Point {
	const spacing = 1.25
	n := len(c.Points)
	if n >= 2 && float64(c.Points[n-1].Cost.Steps) <= spacing*float64(c.Points[n-2].Cost.Steps) {
		n--
	}
	return slices.Clone(c.Points[:n])
}

// Capped returns the curve with no score above the best that the judge has given.
func (c Curve) Capped(best int64, direction games.Direction) Curve {
	if i := slices.IndexFunc(c.Points, func(p Point) bool { return direction.Better(p.Score, best) }); i >= 0 {
		capped := Point{best, c.Points[i].Cost}
		c.Points = slices.Clone(c.Points[:i])
		// Each point must be better than the one before.
		if i == 0 || c.Points[i-1].Score != best {
			c.Points = append(c.Points, capped)
		}
	}
	return c
}

// costOf is the work after which the curve had a score at least as good, or infinity.
func (c Curve) costOf(score int64, direction games.Direction, inSteps bool) float64 {
	for _, p := range c.Points {
		if !direction.Better(score, p.Score) {
			return p.Cost.in(inSteps)
		}
	}
	return math.Inf(1)
}

// stalled is the share of the curve's work that came after its best.
func (c Curve) stalled(inSteps bool) float64 {
	spent := c.counted().in(inSteps)
	if spent == 0 {
		return 0
	}
	return 1 - c.last().Cost.in(inSteps)/spent
}

func (c Curve) last() Point { return c.Points[len(c.Points)-1] }
