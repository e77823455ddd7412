package honeycomb

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"
	"sync"

	"github.com/evofarm/evofarm/games"
)

// A wideProblem has more columns than a mask. Its states play on a referee, so that masks can stay two words.
// A move is a character or, from firstPlacement on, the index of the pose at which the unit locks.
type wideProblem struct {
	*problem
	// tables has no masks, and no margin.
	tables func() *tables
}

func (p *problem) asWide() *wideProblem {
	return &wideProblem{p, sync.OnceValue(func() *tables {
		t := &tables{problem: p, matcher: p.matcher()}
		t.dealShapes()
		return t
	})}
}

type wideSimulator struct {
	*tables
	evaluator  wideEvaluator
	router     wideRouter
	maxChoices int
	greed      float32
}

func (p *wideProblem) NewSimulator(weights games.Weights) games.Simulator {
	values := withDefaults(weights)
	t := p.tables()
	c := newChooser(values.Moves)
	return &wideSimulator{
		tables: t, evaluator: newWideEvaluator(t, values.Guide), router: wideRouter{tables: t, radius: t.maxUnitRadius()},
		maxChoices: c.maxChoices, greed: c.greed,
	}
}

// MovesLeft counts placements.
func (p *wideProblem) MovesLeft(s games.State) int {
	return p.length - s.(*wideState).scene.referee.locked
}

func (sim *wideSimulator) Start() games.State { return sim.newState() }

func (sim *wideSimulator) newState() *wideState {
	return &wideState{sim: sim, scene: &scene{referee: sim.newReferee()}}
}

func (sim *wideSimulator) Answer(trace []games.Move) []byte {
	s := sim.newState()
	for _, move := range trace {
		if !s.Done() {
			s.Apply(move)
		}
	}
	return s.scene.Answer()
}

// Trace has a move for each character.
func (sim *wideSimulator) Trace(answer []byte) (trace []games.Move, _ error) {
	r := sim.newReferee()
	for i, char := range answer {
		wasOver := r.over
		if r.play(char) != nil {
			return trace, fmt.Errorf("character %d breaks a rule", i+1)
		}
		if !wasOver {
			trace = append(trace, games.Move(lowerCase(char)))
		}
	}
	return trace, nil
}

// StateBytes allows for the commands of a whole game.
func (sim *wideSimulator) StateBytes() int {
	return sim.height*(sim.width+24) + sim.length*(3*sim.height+sim.width/2) + 1024
}

// Restore plays a snapshot's commands, which lie between a version and a checksum.
func (sim *wideSimulator) Restore(snapshot []byte) (games.State, error) {
	end := len(snapshot) - crc32.Size
	if end < 1 || snapshot[0] != snapshotVersion || sim.checksum(snapshot[:end]) != binary.LittleEndian.Uint32(snapshot[end:]) {
		return nil, errSnapshot
	}
	s := sim.newState()
	for _, char := range snapshot[1:end] {
		if s.scene.enter(char) != nil {
			return nil, errSnapshot
		}
	}
	return s, nil
}

// checksum differs for each seed.
func (sim *wideSimulator) checksum(data []byte) uint32 {
	return crc32.Update(sim.seed, crc32.IEEETable, data)
}

type wideState struct {
	sim   *wideSimulator
	scene *scene
	// choices caches the result of findChoices. Copies of the state share the slice.
	choices []wideChoice
}

func (s *wideState) Done() bool                    { return s.scene.referee.over }
func (s *wideState) Score() (score int64, ok bool) { return s.scene.Score() }

func (s *wideState) CopyFrom(other games.State) {
	from := other.(*wideState)
	// A clone's answer is clipped, so neither state can append into the other's.
	s.scene = from.scene.clone()
	s.choices = from.choices
}

func (s *wideState) AppendSnapshot(buffer []byte) []byte {
	start := len(buffer)
	buffer = append(append(buffer, snapshotVersion), s.scene.answer...)
	return binary.LittleEndian.AppendUint32(buffer, s.sim.checksum(buffer[start:]))
}

// Sketch hashes only the board and the count of locked units.
func (s *wideState) Sketch() (hash uint64) {
	for y, row := range s.scene.referee.full {
		for x, full := range row {
			if full {
				hash = mix(hash, uint64(y*len(row)+x))
			}
		}
	}
	return mix(hash, uint64(s.scene.referee.locked))
}

func (s *wideState) Hash() uint64 {
	r := s.scene.referee
	hash := mix(mix(s.Sketch(), uint64(s.scene.spelled.used)), uint64(s.scene.spelled.prefix)<<32|uint64(r.lastCleared))
	if r.over {
		return hash
	}
	for _, visited := range r.visited {
		at := r.poseOf(visited)
		hash = mix(mix(mix(hash, uint64(at.y)), uint64(at.x)), uint64(at.rotation))
	}
	return hash
}

// poseOf is for a position of the falling unit.
func (r *referee) poseOf(p position) pose {
	at := pose{y: p.pivot.y, x: p.pivot.cell().x}
	for turned := (position{p.pivot, r.units[r.source()[r.locked]].offsets()}); !turned.equals(p); turned = turned.after(turnClockwise) {
		at.rotation++
	}
	return at
}

func (s *wideState) Apply(move games.Move) (events games.Events) {
	cleared, used := s.scene.referee.cleared, s.scene.spelled.used
	for _, char := range []byte(s.commandsFor(move)) {
		_ = s.scene.enter(char) // A character that breaks a rule changes nothing.
	}
	s.choices = nil
	if s.scene.referee.cleared != cleared {
		events |= eventClear
	}
	if s.scene.spelled.used != used {
		events |= eventPhrase
	}
	return events
}

// commandsFor returns "" for an impossible move, as from a damaged trace.
func (s *wideState) commandsFor(move games.Move) string {
	if isCharacter(move) {
		return string(rune(move))
	}
	if i := slices.IndexFunc(s.choices, func(c wideChoice) bool { return c.move == move }); i >= 0 {
		return s.choices[i].commands
	}
	r := &s.sim.router
	for at := range r.locks(s.scene) {
		if r.moveTo(at) == move {
			return r.commands(at)
		}
	}
	return ""
}

func (s *wideState) Choices(buffer []games.Choice) []games.Choice {
	if s.choices == nil {
		s.choices = s.findChoices()
	}
	weight := float32(1)
	for _, c := range s.choices {
		buffer = append(buffer, games.Choice{Move: c.move, Weight: weight})
		weight /= s.sim.greed
	}
	return buffer
}

// A wideChoice is a placement, with its rating and its route.
type wideChoice struct {
	ratedPlacement
	move     games.Move
	commands string
}

func (s *wideState) findChoices() (choices []wideChoice) {
	r, evaluator, board := &s.sim.router, &s.sim.evaluator, s.scene.referee
	left := board.length - board.locked - 1
	evaluator.load(board.full)
	var cells []cell
	for at, spelled := range r.locks(s.scene) {
		rated := ratedPlacement{at: at}
		cells = cells[:0]
		for _, member := range r.unit.members(at) {
			c := cell{at.x + member.x, at.y + member.y}
			cells = append(cells, c)
			rated.cells += mix(uint64(c.y)<<32, uint64(c.x))
		}
		// Of poses that fill the same cells, the first has the most phrases.
		if slices.ContainsFunc(choices, func(c wideChoice) bool { return c.cells == rated.cells }) {
			continue
		}
		value, lines := evaluator.with(board.full, cells)
		rated.value = float64(lockPoints(len(cells), lines, board.lastCleared)) + evaluator.boardShare(left)*value +
			float64(spelled.points) + evaluator.phraseValue(matchState{used: spelled.used}, left)
		choices = insertRanked(choices, wideChoice{ratedPlacement: rated}, s.sim.maxChoices, func(c wideChoice) float64 { return c.value })
	}
	for i, c := range choices {
		choices[i].move = r.moveTo(c.at)
		choices[i].commands = r.commands(c.at)
	}
	return choices
}

func (s *wideState) Guide() float64 {
	score, _ := s.Score()
	if s.Done() {
		return float64(score)
	}
	r, board := &s.sim.evaluator, s.scene.referee
	left := board.length - board.locked
	r.load(board.full)
	return float64(score) + r.boardShare(left)*r.total + r.phraseValue(matchState{used: s.scene.spelled.used}, left)
}

func (s *wideState) Niche() uint64 { return uint64(s.scene.referee.locked) }
