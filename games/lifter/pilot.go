package lifter

import (
	"math"
	"math/rand/v2"

	"github.com/evofarm/evofarm/games"
)

// A pilot drives the robot through a real state, and writes down what it does.
type pilot struct {
	*state
	finder *finder
	random *rand.Rand
	style  style
	// log is the route since the pilot took over, and latest the last stop
	// before or in it.
	log    itinerary
	latest stop
	// rockWork is what moving rocks has cost since then, in steps.
	rockWork int
}

// An ordinary step looks at up to about this many rocks.
const rocksPerStep = 4

// work is the steps since the pilot took over, beside its moves.
func (p *pilot) work() int { return p.finder.work + p.rockWork }

// The bounds on the work of one change, which keep it short even in a mine
// where every turn moves a million rocks: one for its greedy completion, so
// that a huge mine is taken in several, and one for all of it.
const (
	greedyWork = 1 << 20
	mostWork   = 8 * greedyWork
)

const noLimit = math.MaxInt32 / 2

func (p *pilot) takeOver(latest stop) {
	p.log.turns = p.log.turns[:0]
	p.log.stops = p.log.stops[:0]
	p.latest = latest
	p.style = randomStyle(p.random)
	p.finder.work = 0
	p.rockWork = 0
}

func (p *pilot) play(move games.Move) {
	p.rockWork += len(p.loose) / rocksPerStep
	events := p.Apply(move)
	p.log.turns = append(p.log.turns, turn{p.robot, move, p.gridHash})
	if events&(eventLambda|eventRazor) != 0 || p.outcome == won {
		p.stop()
	}
}

func (p *pilot) stop() {
	p.latest.turn = p.turn
	p.latest.at = p.robot
	p.latest.collected = p.collected
	if score, _ := p.Score(); score > p.latest.bestScore {
		p.latest.bestTurn = p.turn
		p.latest.bestScore = score
	}
	p.log.stops = append(p.log.stops, p.latest)
}

// try makes a move if it is safe, and the pilot has not worked too long.
func (p *pilot) try(move games.Move) bool {
	if p.Done() || p.work() > mostWork || !p.isSafe(move) {
		return false
	}
	p.play(move)
	return true
}

// travel goes to a goal, or beside a closed lift, by the given turn. If
// it fails it may have gone part of the way.
func (p *pilot) travel(goal place, deadline int32) bool {
	// Each surprise costs a new search; a long way may hold many.
	const surprises, turnsPerSurprise, mostSurprises = 4, 4, 64
	began := p.turn
	for plans := int32(0); plans < min(mostSurprises, surprises+(p.turn-began)/turnsPerSurprise) && !p.Done() && p.work() <= mostWork; plans++ {
		path, end, found := p.finder.find(p.state, goal, &p.style, deadline-p.turn)
		if !found {
			if !p.rockMoved || p.turn >= deadline || !p.try(moveWait) {
				return false
			}
			continue
		}
		for len(path) > 0 && p.try(path[0]) {
			path = path[1:]
		}
		atDoor := len(path) == 1 && p.robot+p.sim.steps[path[0]] == end && p.cell(end) == lift
		if atDoor || len(path) == 0 && (p.robot == end || p.sim.cells[end].isTrampoline()) {
			return true
		}
	}
	return false
}

// goHome takes up to some more loot, and goes to the lift, open or not.
func (p *pilot) goHome(loot int, deadline int32) bool {
	for loot > 0 && p.travel(anyLoot, deadline) {
		loot--
	}
	if !p.travel(p.sim.lift, deadline) {
		return false
	}
	if p.latest.turn != p.turn {
		p.stop()
	}
	return true
}

// finish goes on greedily: to the nearest loot while there is any, then to a
// horock to break, and at last to the lift. It reports whether it came to an
// end within greedyWork.
func (p *pilot) finish(deadline int32) bool {
	// Working on horocks seldom pays after this many tries in a row.
	const patience = 3
	workLimit := p.work() + greedyWork
	for fruitless := 0; !p.Done() && fruitless < patience; {
		switch nearby := min(deadline, p.turn+p.horizon()); {
		case p.work() > workLimit:
			return false
		case p.hasAllLambdas():
			if p.sim.lift != 0 && (p.liftOpen() || p.try(moveWait)) {
				p.travel(p.sim.lift, deadline)
			}
			return true
		case p.travel(anyLoot, nearby):
			fruitless = 0
		case p.sim.horocks > 0 && p.travel(anyHorock, nearby):
			p.letFall()
			fruitless++
		default:
			return true
		}
	}
	return true
}

// horizon is how far to look for loot. Looking all over a large mine costs as
// much as a long replay, so it is done after one, and otherwise only now and then.
func (p *pilot) horizon() int32 {
	if p.sim.isSurveyed() {
		return noLimit / 2
	}
	turns := int32(48)
	for turns < noLimit/4 && (int(turns) < len(p.log.turns)/8 || p.random.IntN(6) == 0) {
		turns *= 2
	}
	return turns
}

// letFall steps out from under a horock, and waits for it to land.
func (p *pilot) letFall() {
	if side := games.Move(p.random.IntN(2)); p.cell(p.robot+p.sim.up) == horock && !p.try(side) {
		p.try(side ^ 1)
	}
	const longestFall = 32
	for range longestFall {
		if !p.rockMoved || !p.try(moveWait) {
			return
		}
	}
}
