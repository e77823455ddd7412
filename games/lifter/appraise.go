package lifter

import "math/rand/v2"

// An appraisal is what a candidate knows of a route.
type appraisal struct {
	merit float64
	last  stop
	won   bool
	// home means that the last stop is the lift or, while it is closed, beside it.
	home bool
	// finished is false while the greedy completion has more to do.
	finished bool
}

// An ambition is how a candidate looks for a win that it has not found yet. A
// win pays half as much again, yet the score gives no sign of one being near.
// Which sign helps depends on the mine, and all mislead in one that cannot be
// won, so each candidate draws its own.
type ambition struct {
	// lift and lambda are the cost of an obstacle on the way to either.
	lift, lambda float64
	// homeward routes always end at the lift, and gain lambdas one by one. The
	// others take all the lambdas they can, and look for a way to the lift.
	homeward bool
	// scale is the candidate's Scale until it wins: a part of a lambda to look for
	// more of them, or a move to polish an abort.
	scale float64
}

var (
	hopeful = []ambition{
		{lift: 20, lambda: 4, scale: 10},
		{lift: 100, lambda: 8, scale: 10},
		{homeward: true, scale: 10},
		{homeward: true, lambda: 4, scale: 10},
	}
	resigned = []ambition{{scale: 1}, {scale: 3}, {scale: 10}, {lambda: 4, scale: 5}}
)

func randomAmbition(start *state, random *rand.Rand) ambition {
	if !start.sim.isSurveyed() {
		return ambition{scale: 10}
	}
	if start.isWinnable(start.outlook()) && random.IntN(4) > 0 {
		return hopeful[random.IntN(len(hopeful))]
	}
	return resigned[random.IntN(len(resigned))]
}

// complete ends the edited route and appraises it. It is not ok if the route
// has lost a win, or its way home.
func (c *candidate) complete() (trial appraisal, ok bool) {
	p := &c.pilot
	if c.ambition.homeward && !c.current.won {
		loot := 0
		if !c.current.home || len(c.edit.stretches) == 0 {
			loot = c.random.IntN(1 + p.sim.lambdas - int(p.collected))
		}
		if p.goHome(loot, c.edit.deadline) {
			return c.appraise(true), true
		}
		if c.current.home {
			return trial, false
		}
	}
	finished := p.finish(c.edit.deadline)
	if c.current.won && p.outcome != won {
		return trial, false
	}
	trial = c.appraise(false)
	trial.finished = finished
	return trial, true
}

// appraise looks at where the pilot has got to.
func (c *candidate) appraise(home bool) appraisal {
	p := &c.pilot
	a := appraisal{merit: float64(p.latest.bestScore), last: p.latest, won: p.outcome == won, finished: true}
	a.home = home || a.won
	if a.won || c.ambition.lambda == 0 && !c.ambition.homeward {
		return a
	}
	o := p.outlook()
	a.merit = float64(pointsPerLambda[aborted]*int64(a.last.collected)) - float64(a.last.turn) -
		c.ambition.lambda*float64(o.lambdaObstacles)
	if !home && (c.ambition.lift > 0 || c.ambition.homeward) {
		a.merit -= c.ambition.lift*float64(o.liftObstacles) + float64(min(longestLink, c.atlas.distance(a.last.at, p.sim.lift)))
	}
	if !home && c.ambition.homeward {
		// Any way home beats any number of lambdas without one.
		a.merit -= float64(pointsPerLambda[won] * int64(p.sim.lambdas+p.sim.maxTurns()))
	}
	return a
}
