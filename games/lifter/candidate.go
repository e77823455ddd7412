package lifter

import (
	"math/rand/v2"

	"github.com/evofarm/evofarm/games"
)

// A candidate is a route that is improved by editing its list of waypoints. An edit is
// replayed from the first changed turn, and the rest of the route is completed
// greedily.
type candidate struct {
	rng         *rand.Rand
	distances   *distanceTable
	builder     routeBuilder
	checkpoints checkpoints
	objective   objective

	route   routeLog
	current evaluation
	// missing lists the items and horocks that this route, or a recent one, does not
	// collect. stepsSinceScan counts the steps since scanMissing made the list.
	missing        []place
	stepsSinceScan int
	// endingBudget is how many steps must be spent on new endings before any other edit.
	endingBudget int

	// While pending is true, the latest route is route up to edit.keep, followed by
	// builder.log.
	pending bool
	edit    edit
	trial   evaluation
}

func (p *problem) NewCandidate(answer []byte, weights games.Weights, rng *rand.Rand) (games.Candidate, error) {
	sim := p.newSimulator(weights)
	c := &candidate{
		rng:            rng,
		distances:      sim.distances,
		builder:        routeBuilder{state: sim.newState(), finder: newPathFinder(sim.distances), rng: rng},
		checkpoints:    newCheckpoints(sim),
		route:          routeLog{turns: []turn{{at: sim.robot}}, waypoints: []waypoint{{at: sim.robot}}},
		stepsSinceScan: len(sim.cells),
		pending:        true,
	}
	c.objective = randomObjective(c.builder.state, rng)
	c.builder.reset(c.route.waypoints[0])
	commands, _ := readRoute(answer)
	for i := 0; i < len(commands) && !c.builder.Done(); i++ {
		c.builder.play(moveOf(commands[i]))
	}
	c.trial = c.evaluate(false)
	c.trial.finished = c.trial.won
	c.commit()
	return c, nil
}

// Change leaves the candidate unchanged if the edit fails.
func (c *candidate) Change(floor float64) (steps int) {
	c.commit()
	zero, unit := c.meritScale(&c.current)
	c.propose(int32(max(0, min(c.current.fitness-(zero+floor*unit), noLimit/2))))

	b := &c.builder
	steps = c.checkpoints.restore(b.state, &c.route, c.edit.keep)
	b.reset(c.route.waypoints[c.route.waypointFrom(c.edit.keep+1)-1])
	if c.applyEdit() {
		c.trial, c.pending = c.complete()
	}
	// Continue the greedy completion only once: if that is undone, a repeat will not help.
	c.current.finished = true

	steps += 1 + len(b.log.turns) + b.work()
	c.stepsSinceScan += steps
	c.updateEndingBudget(steps)
	return steps
}

// updateEndingBudget reserves half of a long route's steps for new endings. A long
// route usually ends where the robot has trapped itself, and one escape gains more than
// many expensive edits of earlier turns.
func (c *candidate) updateEndingBudget(steps int) {
	switch {
	case c.latest().atLift || c.route.lastTurn() < cheapReplayTurns:
		c.endingBudget = 0
	case c.endingBudget > 0:
		c.endingBudget = max(0, c.endingBudget-steps)
	default:
		c.endingBudget = steps
	}
}

func (c *candidate) Undo() { c.pending = false }

// maxTailLength limits the moves after the last waypoint. These moves do not lower the
// fitness, so that several changes together can build a path to the next lambda.
const maxTailLength = 48

func (c *candidate) commit() {
	if !c.pending {
		return
	}
	keep := c.edit.keep
	log := &c.builder.log
	c.route.waypoints = append(c.route.waypoints[:c.route.waypointFrom(keep+1)], log.waypoints...)
	c.route.turns = append(c.route.turns[:keep+1], log.turns...)
	end := c.route.lastTurn()
	if c.builder.Done() && end > c.route.lastWaypoint().turn {
		end-- // Nothing can follow the move that ended the game.
	}
	end = min(end, c.route.lastWaypoint().turn+maxTailLength)
	c.route.turns = c.route.turns[:end+1]
	c.checkpoints.invalidateAfter(min(keep, end))
	c.pending = false
	c.current = c.trial
	c.scanMissing()
}

func (c *candidate) scanMissing() {
	cells := c.builder.grid.data
	if c.current.won {
		c.missing = nil
	} else if c.stepsSinceScan >= len(cells) {
		c.missing = c.missing[:0]
		c.stepsSinceScan = 0
		for at, content := range cells {
			if content.isItem() || content == horock {
				c.missing = append(c.missing, place(at))
			}
		}
	}
}

func (c *candidate) latest() *evaluation {
	if c.pending {
		return &c.trial
	}
	return &c.current
}

func (c *candidate) Merit() float64 {
	zero, unit := c.meritScale(c.latest())
	return (c.latest().fitness - zero) / unit
}

// meritScale turns fitness into merit. The unit is a loss that is worth taking, so that one
// temperature suits every objective. A route that does not win counts what it lacks, so any win outranks it.
func (c *candidate) meritScale(e *evaluation) (zero, unit float64) {
	if e.won {
		return 0, 1
	}
	return float64(pointsPerLambda[aborted] * int64(c.builder.sim.lambdas)), c.objective.scale
}

func (c *candidate) Scale() float64 { return 1 }

func (c *candidate) Score() (score int64, ok bool) { return c.latest().last.bestScore, true }

// Answer cuts the route at the turn where an abort scores best.
func (c *candidate) Answer() []byte {
	kept := c.route.turns
	added := []turn(nil)
	if c.pending {
		kept = kept[:c.edit.keep+1]
		added = c.builder.log.turns
	}
	answer := make([]byte, 0, len(kept)+len(added))
	for _, turns := range [...][]turn{kept[1:], added} {
		for _, t := range turns {
			answer = append(answer, moveLetters[t.move])
		}
	}
	return append(answer[:c.latest().last.bestTurn], '\n')
}
