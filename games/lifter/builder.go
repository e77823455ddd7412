package lifter

import (
	"math"
	"math/rand/v2"

	"github.com/evofarm/evofarm/games"
)

// A routeBuilder moves the robot in a real state, and logs the moves.
type routeBuilder struct {
	*state
	finder *pathFinder
	rng    *rand.Rand
	style  pathStyle
	// log is the route since the last reset. latest is the last waypoint in log or, if log
	// has none, before log.
	log    routeLog
	latest waypoint
	// rockWork is the cost of moving rocks since the last reset, in steps.
	rockWork int
}

// An ordinary step looks at up to about this many rocks.
const rocksPerStep = 4

// work returns the steps spent on path finding and on rocks since the last reset.
func (b *routeBuilder) work() int { return b.finder.work + b.rockWork }

// These limits keep one change short, even in a mine where every turn moves a million
// rocks. greedyWork limits the greedy completion, so a huge mine is completed over
// several changes. maxWork limits the whole change.
const (
	greedyWork = 1 << 20
	maxWork    = 8 * greedyWork
)

const noLimit = math.MaxInt32 / 2

func (b *routeBuilder) reset(latest waypoint) {
	b.log.turns = b.log.turns[:0]
	b.log.waypoints = b.log.waypoints[:0]
	b.latest = latest
	b.style = randomPathStyle(b.rng)
	b.finder.work = 0
	b.rockWork = 0
}

func (b *routeBuilder) play(move games.Move) {
	b.rockWork += len(b.loose) / rocksPerStep
	events := b.Apply(move)
	b.log.turns = append(b.log.turns, turn{b.robot, move, b.gridHash})
	if events&(eventLambda|eventRazor) != 0 || b.outcome == won {
		b.addWaypoint()
	}
}

func (b *routeBuilder) addWaypoint() {
	b.latest.turn = b.turn
	b.latest.at = b.robot
	b.latest.collected = b.collected
	if score, _ := b.Score(); score > b.latest.bestScore {
		b.latest.bestTurn = b.turn
		b.latest.bestScore = score
	}
	b.log.waypoints = append(b.log.waypoints, b.latest)
}

// try makes a move if the move is safe and maxWork has not been passed.
func (b *routeBuilder) try(move games.Move) bool {
	if b.Done() || b.work() > maxWork || !b.isSafe(move) {
		return false
	}
	b.play(move)
	return true
}

// travel moves the robot to goal, or beside a closed lift, by the turn deadline. After
// a failure the robot may have gone part of the way.
func (b *routeBuilder) travel(goal place, deadline int32) bool {
	// Each blocked move needs a new search. A longer path is allowed more searches.
	const (
		baseReplans    = 4
		turnsPerReplan = 4
		maxReplans     = 64
	)
	began := b.turn
	for plans := int32(0); plans < min(maxReplans, baseReplans+(b.turn-began)/turnsPerReplan) && !b.Done() && b.work() <= maxWork; plans++ {
		path, end, found := b.finder.find(b.state, goal, &b.style, deadline-b.turn)
		if !found {
			if !b.rockMoved || b.turn >= deadline || !b.try(moveWait) {
				return false
			}
			continue
		}
		for len(path) > 0 && b.try(path[0]) {
			path = path[1:]
		}
		besideLift := len(path) == 1 && b.robot+b.sim.steps[path[0]] == end && b.cell(end) == lift
		if besideLift || len(path) == 0 && (b.robot == end || b.sim.cells[end].isTrampoline()) {
			return true
		}
	}
	return false
}

// goToLift collects at most the given number of items, then goes to the lift, open or
// closed.
func (b *routeBuilder) goToLift(items int, deadline int32) bool {
	for items > 0 && b.travel(anyItem, deadline) {
		items--
	}
	if !b.travel(b.sim.lift, deadline) {
		return false
	}
	if b.latest.turn != b.turn {
		b.addWaypoint()
	}
	return true
}

// finishGreedily goes to the nearest item while there is one, then breaks horocks, and
// finally goes to the lift. It returns false if greedyWork ran out first.
func (b *routeBuilder) finishGreedily(deadline int32) bool {
	// Breaking a horock seldom succeeds after this many failures in a row.
	const maxFailures = 3
	workLimit := b.work() + greedyWork
	for failures := 0; !b.Done() && failures < maxFailures; {
		switch nearby := min(deadline, b.turn+b.searchRadius()); {
		case b.work() > workLimit:
			return false
		case b.hasAllLambdas():
			if b.sim.lift != 0 && (b.liftOpen() || b.try(moveWait)) {
				b.travel(b.sim.lift, deadline)
			}
			return true
		case b.travel(anyItem, nearby):
			failures = 0
		case b.sim.horocks > 0 && b.travel(anyHorock, nearby):
			b.dropHorock()
			failures++
		default:
			return true
		}
	}
	return true
}

// searchRadius returns how many turns away to look for items. Searching all of a large
// mine costs as much as a long replay, so the radius is large only after a long replay,
// or by chance.
func (b *routeBuilder) searchRadius() int32 {
	if b.sim.canAnalyse() {
		return noLimit / 2
	}
	turns := int32(48)
	for turns < noLimit/4 && (int(turns) < len(b.log.turns)/8 || b.rng.IntN(6) == 0) {
		turns *= 2
	}
	return turns
}

// dropHorock steps out from under a horock, and waits for the horock to land.
func (b *routeBuilder) dropHorock() {
	if side := games.Move(b.rng.IntN(2)); b.cell(b.robot+b.sim.up) == horock && !b.try(side) {
		b.try(side ^ 1)
	}
	const maxFallTurns = 32
	for range maxFallTurns {
		if !b.rockMoved || !b.try(moveWait) {
			return
		}
	}
}
