package lifter

import (
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A simulator holds what the states of one search share.
type simulator struct {
	// The mine is embedded by value to save a pointer hop on every step.
	mine
	// start is shared with other simulators, so it must only be cloned, never changed.
	start *state
	// steps is the distance that each of the four steps covers.
	steps       [4]place
	neighbours  [8]place
	weights     moveWeights
	stepWeights stepWeights

	distances    *distanceTable
	guideWeights guideWeights
	// analyser is made on the first call of reachability.
	analyser *analyser

	// now is the version that stamps the writes of the current move.
	now version
	// falls and newBeards are the plan for the current update.
	falls     []fall
	newBeards []place
}

func (p *problem) NewSimulator(weights games.Weights) games.Simulator { return p.newSimulator(weights) }

func (p *problem) newSimulator(weights games.Weights) *simulator {
	sim := newSimulator(p.mine)
	sim.start = p.start()
	sim.distances = p.distances.get(p.mine)
	sim.guideWeights = newGuideWeights(weights.Guide)
	sim.weights = newMoveWeights(weights.Moves)
	sim.stepWeights = newStepWeights(sim.weights)
	return sim
}

func newSimulator(m *mine) *simulator {
	sim := &simulator{
		mine:       *m,
		steps:      [4]place{moveLeft: -1, moveRight: 1, moveUp: m.up, moveDown: -m.up},
		neighbours: m.around(),
	}
	// Turn off growth and flooding that cannot happen within maxTurns, so that Hash ignores
	// the turn.
	if sim.growth > m.maxTurns() {
		sim.growth = 0
	}
	if sim.flooding >= m.maxTurns() {
		sim.flooding = 0
	}
	return sim
}

// startState returns the initial state, with the rocks that can move and the cells that
// beards can grow into.
func startState(m *mine) *state {
	s := &state{
		sim:      newSimulator(m),
		grid:     newPaged(m.cells),
		progress: progress{gridHash: uint64(m.fingerprint()), robot: m.robot, razors: int32(m.razors), previous: moveWait},
	}
	if s.sim.growth > 0 && slices.Contains(m.cells, beard) {
		s.frontier = newPlaceSet(len(m.cells))
	}
	for i, c := range m.cells {
		switch at := place(i); {
		case c.isRock():
			s.rockMoved = true
			s.loosenIfUnstable(at)
		case c == beard && s.sim.growth > 0:
			s.beards++
			s.extendFrontier(at)
		}
	}
	return s
}

func (sim *simulator) Start() games.State { return sim.newState() }

func (sim *simulator) newState() *state {
	return &state{
		sim:      sim,
		progress: sim.start.progress,
		grid:     sim.start.grid.clone(),
		loose:    append(make([]place, 0, len(sim.start.loose)+looseSpareCapacity), sim.start.loose...),
		frontier: placeSet{nodes: sim.start.frontier.nodes.clone(), firstLeaf: sim.start.frontier.firstLeaf},
	}
}

// Answer ends the route with a newline. No A is needed, because the end of a route
// counts as an abort.
func (sim *simulator) Answer(trace []games.Move) []byte {
	route := make([]byte, 0, len(trace)+1)
	for _, move := range trace {
		route = append(route, moveLetters[knownMove(move)])
	}
	return append(route, '\n')
}

// Trace leaves out the commands that would never be played.
func (sim *simulator) Trace(answer []byte) ([]games.Move, error) {
	commands, _ := readRoute(answer)
	trace := make([]games.Move, 0, min(len(commands), sim.maxTurns()))
	for s := sim.newState(); len(trace) < len(commands) && !s.Done(); {
		move := moveOf(commands[len(trace)])
		s.Apply(move)
		trace = append(trace, move)
	}
	return trace, nil
}

// knownMove replaces an unknown move, as from a damaged trace, with a wait.
func knownMove(move games.Move) games.Move {
	if move > moveShave {
		return moveWait
	}
	return move
}

// StateBytes allows for the stamps, the frontier and the lists beside the grid.
func (sim *simulator) StateBytes() int { return len(sim.cells)*5/4 + 400 }
