package lifter

import "math/rand/v2"

// An evaluation is how good a route is, and how the route ends.
type evaluation struct {
	fitness float64
	last    waypoint
	won     bool
	// atLift means that the last waypoint is the lift, or a cell beside the closed lift.
	atLift bool
	// finished is false while the greedy completion of the route has more to do.
	finished bool
}

// An objective is the fitness function that a candidate uses until its route wins. A
// win pays 50% more, but the score does not show that a win is near. The best heuristic
// depends on the mine, and every heuristic misleads in a mine that cannot be won, so
// each candidate picks one at random.
type objective struct {
	// These are the costs of one obstacle on the path to the lift, and to a lambda.
	liftObstacleCost, lambdaObstacleCost float64
	// endsAtLift makes the route always end at the lift, and gain lambdas one by one. Other
	// routes collect all the lambdas they can, then look for a path to the lift.
	endsAtLift bool
	// scale is the candidate's Scale until the route wins: a fraction of a lambda's points
	// to look for more lambdas, or about one move to shorten a route that aborts.
	scale float64
}

var (
	winObjectives = []objective{
		{liftObstacleCost: 20, lambdaObstacleCost: 4, scale: 10},
		{liftObstacleCost: 100, lambdaObstacleCost: 8, scale: 10},
		{endsAtLift: true, scale: 10},
		{endsAtLift: true, lambdaObstacleCost: 4, scale: 10},
	}
	abortObjectives = []objective{{scale: 1}, {scale: 3}, {scale: 10}, {lambdaObstacleCost: 4, scale: 5}}
)

func randomObjective(start *state, rng *rand.Rand) objective {
	if !start.sim.canAnalyse() {
		return objective{scale: 10}
	}
	if start.isWinnable(start.reachability()) && rng.IntN(4) > 0 {
		return winObjectives[rng.IntN(len(winObjectives))]
	}
	return abortObjectives[rng.IntN(len(abortObjectives))]
}

// complete adds an ending to the edited route and evaluates the route. ok is false if
// the old route won, or reached the lift, and the new route does not.
func (c *candidate) complete() (trial evaluation, ok bool) {
	b := &c.builder
	if c.objective.endsAtLift && !c.current.won {
		items := 0
		if !c.current.atLift || len(c.edit.segments) == 0 {
			items = c.rng.IntN(1 + b.sim.lambdas - int(b.collected))
		}
		if b.goToLift(items, c.edit.deadline) {
			return c.evaluate(true), true
		}
		if c.current.atLift {
			return trial, false
		}
	}
	finished := b.finishGreedily(c.edit.deadline)
	if c.current.won && b.outcome != won {
		return trial, false
	}
	trial = c.evaluate(false)
	trial.finished = finished
	return trial, true
}

// evaluate rates the route that the builder has played so far.
func (c *candidate) evaluate(atLift bool) evaluation {
	b := &c.builder
	e := evaluation{fitness: float64(b.latest.bestScore), last: b.latest, won: b.outcome == won, finished: true}
	e.atLift = atLift || e.won
	if e.won || c.objective.lambdaObstacleCost == 0 && !c.objective.endsAtLift {
		return e
	}
	r := b.reachability()
	e.fitness = float64(pointsPerLambda[aborted]*int64(e.last.collected)) - float64(e.last.turn) -
		c.objective.lambdaObstacleCost*float64(r.lambdaObstacles)
	if !atLift && (c.objective.liftObstacleCost > 0 || c.objective.endsAtLift) {
		e.fitness -= c.objective.liftObstacleCost*float64(r.liftObstacles) + float64(min(maxEdgeLength, c.distances.distance(e.last.at, b.sim.lift)))
	}
	if !atLift && c.objective.endsAtLift {
		// A route that reaches the lift must beat every route that does not.
		e.fitness -= float64(pointsPerLambda[won] * int64(b.sim.lambdas+b.sim.maxTurns()))
	}
	return e
}
