package lifter

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/evofarm/evofarm/games"
)

// A scene is a state and the route that led to the state. Its inputs are the moves.
type scene struct {
	state *state
	route []games.Move
}

// plainSimulator returns a simulator whose states support Apply, but not Guide or
// Choices.
func (p *problem) plainSimulator() *simulator {
	sim := newSimulator(p.mine)
	sim.start = p.start()
	return sim
}

func (p *problem) NewScene() games.Scene { return &scene{state: p.plainSimulator().newState()} }

func (p *problem) Inputs(answer []byte) ([]games.Input, error) {
	moves, err := p.plainSimulator().Trace(answer)
	inputs := make([]games.Input, len(moves))
	for i, move := range moves {
		inputs[i] = games.Input(move)
	}
	return inputs, err
}

var controls = []games.Control{
	{Keys: []string{"h", "left"}, Help: "left", Input: games.Input(moveLeft)},
	{Keys: []string{"j", "down"}, Help: "down", Input: games.Input(moveDown)},
	{Keys: []string{"k", "up"}, Help: "up", Input: games.Input(moveUp)},
	{Keys: []string{"l", "right"}, Help: "right", Input: games.Input(moveRight)},
	{Keys: []string{".", "space"}, Help: "wait", Input: games.Input(moveWait)},
	{Keys: []string{"s"}, Help: "shave", Input: games.Input(moveShave)},
}

func (s *scene) Controls() []games.Control {
	return slices.DeleteFunc(slices.Clone(controls), func(control games.Control) bool {
		return s.state.Done() || games.Move(control.Input) == moveShave && s.state.razors == 0
	})
}

func (s *scene) Play(input games.Input) error {
	if s.state.Done() {
		return games.Invalid("the game has ended")
	}
	move := knownMove(games.Move(input))
	s.state.Apply(move)
	s.route = append(s.route, move)
	return nil
}

func (s *scene) Answer() []byte                { return s.state.sim.Answer(s.route) }
func (s *scene) Score() (score int64, ok bool) { return s.state.Score() }

// Clone also makes a new simulator, because the states of one simulator share its
// scratch memory.
func (s *scene) Clone() games.Scene {
	from := s.state
	sim := newSimulator(&from.sim.mine)
	sim.start = from.sim.start
	sim.now = from.sim.now
	clone := sim.newState()
	clone.CopyFrom(from)
	return &scene{state: clone, route: slices.Clip(s.route)}
}

func (s *scene) Draw(frame *games.Frame) {
	st := s.state
	sim := s.state.sim
	frame.Cells = slices.Grow(frame.Cells[:0], sim.width*sim.height)[:sim.width*sim.height]
	looks := lookOf
	if st.liftOpen() {
		looks[lift] = looks[openLift]
	}
	level := st.waterLevel(max(1, st.turn))
	for y := sim.height; y >= 1; y-- {
		var wet uint8
		if y <= level {
			wet = uint8(len(dryLooks))
		}
		row := frame.Cells[(sim.height-y)*sim.width:][:sim.width]
		for x, c := range st.grid.data[sim.at(1, y):][:sim.width] {
			row[x] = looks[c] + wet
		}
	}
	frame.Focus = games.Point{X: float64(st.robot%sim.up - 1), Y: float64(sim.height - int(st.robot/sim.up))}
	frame.Shapes = nil
	frame.Facts = st.appendFacts(frame.Facts[:0])
	frame.Banner = banners[st.outcome]
}

var banners = map[outcome]string{
	won:     "The robot has left by the lift",
	crushed: "The robot was crushed",
	drowned: "The robot has drowned",
	aborted: "The route is as long as the mine allows",
}

func (s *state) appendFacts(facts []games.Fact) []games.Fact {
	sim := s.sim
	turn := int(s.turn)
	add := func(label, value string) { facts = append(facts, games.Fact{Label: label, Value: value}) }
	add("turn", strconv.Itoa(turn))
	add("lambdas", fmt.Sprintf("%d/%d", s.collected, sim.lambdas))
	add("rocks falling", strconv.Itoa(s.fallingRocks()))
	if sim.flooding > 0 {
		// A rise first counts on the turn after a multiple of the period.
		rises := max(0, turn-1) / sim.flooding
		add("water rises in", strconv.Itoa((rises+1)*sim.flooding+1-turn))
	}
	if sim.water+sim.flooding > 0 {
		add("wet", fmt.Sprintf("%d/%d", s.wet, sim.waterproof))
	}
	if s.razors > 0 || sim.start.beards > 0 {
		add("razors", strconv.Itoa(int(s.razors)))
	}
	if s.beards > 0 {
		add("beards grow in", strconv.Itoa(sim.growth-turn%sim.growth))
	}
	return facts
}

// fallingRocks counts the rocks that would move if the robot waited.
func (s *state) fallingRocks() int {
	falling := slices.DeleteFunc(slices.Clone(s.loose), func(at place) bool { return !s.cell(at).isRock() || s.destination(at) == 0 })
	slices.Sort(falling)
	return len(slices.Compact(falling))
}
