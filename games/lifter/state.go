package lifter

import "github.com/evofarm/evofarm/games"

// A state is a game state in the fast simulator. The cost of a move depends on how many
// cells change, not on the size of the mine.
type state struct {
	sim *simulator
	progress
	grid paged[cell]
	// loose holds every rock that can move in the next update. It may also hold duplicates,
	// and places where nothing will happen.
	loose []place
	// frontier holds every empty cell next to a beard, and maybe others. It is
	// kept only while there are beards that can grow.
	frontier placeSet
}

// progress is the part of a state that is copied by assignment.
type progress struct {
	// gridHash is updated by every write to the grid.
	gridHash uint64
	// layoutHash is like gridHash, but treats empty, earth and the robot as equal.
	layoutHash uint64
	robot      place
	turn       int32
	collected  int32
	razors     int32
	wet        int32
	// beards counts the beards that can grow, so it is 0 in a mine without growth.
	beards int32

	// previous, tookLambda and rockMoved describe the last turn, for Choices.
	previous   games.Move
	tookLambda bool
	rockMoved  bool

	outcome outcome
}

func (s *state) Done() bool { return s.outcome != playing }

var pointsPerLambda = [...]int64{playing: 50, aborted: 50, won: 75, crushed: 25, drowned: 25}

// Score treats an unfinished game as aborted.
func (s *state) Score() (score int64, ok bool) {
	return pointsPerLambda[s.outcome]*int64(s.collected) - int64(s.turn), true
}

func (s *state) CopyFrom(other games.State) {
	from := other.(*state)
	s.progress = from.progress
	s.grid.copyFrom(&from.grid)
	if len(s.loose)+len(from.loose) > 0 {
		s.loose = append(s.loose[:0], from.loose...)
	}
	// A state without beards never gets new ones, so its frontier is never read.
	if from.beards > 0 {
		s.frontier.nodes.copyFrom(&from.frontier.nodes)
	}
}

func (s *state) Apply(move games.Move) games.Events {
	s.sim.now++
	move = knownMove(move)
	var events games.Events
	if move < moveWait {
		events = s.step(move)
	} else if move == moveShave {
		events = s.shave()
	}
	s.turn++
	s.previous = move
	s.tookLambda = events == eventLambda
	s.rockMoved = false
	if s.hasAllLambdas() {
		events |= eventComplete
	}
	if s.outcome != won {
		s.endTurn()
	}
	return events
}

// endTurn is all that happens after the robot has acted.
func (s *state) endTurn() {
	if s.beards > 0 && s.turn%int32(s.sim.growth) == 0 {
		s.updateWithGrowth()
	} else if len(s.loose) > 0 {
		s.planFalls()
		s.moveRocks()
	}
	if s.sim.water+s.sim.flooding > 0 && s.robot < s.firstDryPlace(s.turn) {
		s.wet++
	} else {
		s.wet = 0
	}
	switch {
	case s.outcome == crushed:
	case int(s.wet) > s.sim.waterproof:
		s.outcome = drowned
	case int(s.turn) == s.sim.maxTurns():
		s.outcome = aborted
	}
}

// waterLevel is the highest row that counts as wet at the end of a turn.
func (s *state) waterLevel(turn int32) int {
	level := s.sim.water
	if s.sim.flooding > 0 {
		level += int((turn - 1) / int32(s.sim.flooding))
	}
	return min(level, s.sim.height)
}

// firstDryPlace is the lowest place that is dry at the end of a turn.
func (s *state) firstDryPlace(turn int32) place { return s.sim.at(0, s.waterLevel(turn)+1) }

func (s *state) hasAllLambdas() bool { return int(s.collected) == s.sim.lambdas }

// liftOpen checks the turn too: in a mine without lambdas, the lift opens in the first
// update.
func (s *state) liftOpen() bool { return s.hasAllLambdas() && s.turn > 0 }

func (s *state) cell(at place) cell { return s.grid.data[at] }

// set is the only way in which the grid changes.
func (s *state) set(at place, c cell) {
	key := placeKey(at)
	old := s.cell(at)
	s.gridHash += key * (uint64(c) - uint64(old))
	s.layoutHash += key * (uint64(layoutOf[c]) - uint64(layoutOf[old]))
	s.grid.set(uint(at), c, s.sim.now)
}

// vacate empties a cell. Only an emptied cell can let a resting rock move, or an
// enclosed beard grow.
func (s *state) vacate(at place) {
	s.set(at, empty)
	s.loosenAround(at)
	if s.beards > 0 && s.nextToBeard(at) {
		s.frontier.add(at, s.sim.now)
	}
}
