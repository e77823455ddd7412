package honeycomb

import (
	"math/bits"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A state is a position in the tuned simulator.
type state struct {
	sim *simulator
	progress
	rows []mask
	// options are what Choices found, for Apply. Copies share them.
	options []option
}

// progress is the part of a state that is copied by assignment.
type progress struct {
	boardHash uint64
	score     int64
	used      phraseSet
	stem      uint16
	over      bool
	// locked counts the units, and lastCleared the rows that the last one cleared.
	locked, lastCleared int
	// falling is at its spawn unless single characters have moved it. been then
	// has its other places in this row, by turn.
	falling pose
	been    [mostTurns]mask
}

func (s *state) Done() bool                    { return s.over }
func (s *state) Score() (score int64, ok bool) { return s.score, true }

func (s *state) CopyFrom(other games.State) {
	from := other.(*state)
	s.progress = from.progress
	s.options = from.options
	copy(s.rows, from.rows)
}

func mix(hash, value uint64) uint64 {
	hi, lo := bits.Mul64((hash*0x9E3779B97F4A7C15+value)^0xA0761D6478BD642F, 0xE7037ED1A0B428DB)
	return hi ^ lo
}

func (s *state) Hash() uint64 {
	hash := mix(mix(s.Sketch(), uint64(s.used)), uint64(s.stem)<<32|uint64(s.lastCleared))
	if s.over || s.falling == s.shape().spawn {
		return hash
	}
	hash = mix(hash, uint64(placementOf(s.falling, s.shape(), 0)))
	for _, been := range s.been {
		hash = mix(mix(hash, been.lo), been.hi)
	}
	return hash
}

// Sketch leaves out how the board was reached.
func (s *state) Sketch() uint64 { return mix(s.boardHash, uint64(s.locked)) }

func (s *state) shape() *shape { return s.sim.dealt[s.locked] }

func (s *state) spelling() spelling { return spelling{used: s.used, stem: s.stem} }

func (s *state) aim() int { return s.sim.outlook(s.locked, s.stem).aim(s.used) }

func (s *state) Apply(move games.Move) (events games.Events) {
	if isCharacter(move) {
		events, _ = s.enter(byte(move))
		return events
	}
	for i := range s.options {
		if o := &s.options[i]; o.move == move {
			return s.spell(o.spelled) | s.lock(o.at)
		}
	}
	for _, char := range []byte(s.commandsFor(move)) {
		met, _ := s.enter(char)
		events |= met
	}
	return events
}

// enter plays one character. One that breaks a rule is not legal, and changes nothing.
func (s *state) enter(char byte) (events games.Events, legal bool) {
	c := commandOf[char]
	if c == unknown || s.over {
		return 0, false
	}
	next := s.falling.after(c, s.shape().period)
	if c != skipped && !c.descends() && (next == s.falling || s.been[next.turn].has(next.x)) {
		return 0, false
	}
	events = s.spell(s.sim.speller.read(s.spelling(), char))
	s.options = nil
	switch {
	case c == skipped:
	case !s.fits(next):
		events |= s.lock(s.falling)
	case c.descends():
		s.falling = next
		s.been = [mostTurns]mask{}
	default:
		s.been[s.falling.turn] = s.been[s.falling.turn].or(column(s.falling.x))
		s.falling = next
	}
	return events, true
}

func (s *state) spell(spelled spelling) (events games.Events) {
	if spelled.used != s.used {
		events = eventPhrase
	}
	s.score = s.score + int64(spelled.points)
	s.used = spelled.used
	s.stem = spelled.stem
	return events
}

func (s *state) fits(at pose) bool {
	for _, member := range s.shape().members(at) {
		y := at.y + member.y
		if uint(y) >= uint(len(s.rows)) || !s.sim.inside.without(s.rows[y]).has(at.x+member.x) {
			return false
		}
	}
	return true
}

func (s *state) lock(at pose) (events games.Events) {
	members := s.shape().members(at)
	for _, member := range members {
		s.rows[at.y+member.y] = s.rows[at.y+member.y].or(column(at.x + member.x))
	}
	lines := s.sim.clearRows(s.rows)
	if lines > 0 {
		events = eventClear
	}
	s.score += lockPoints(len(members), lines, s.lastCleared)
	s.locked = s.locked + 1
	s.lastCleared = lines
	s.spawnNext()
	return events
}

func lockPoints(members, lines, lastCleared int) int64 {
	points := int64(members + 50*lines*(lines+1))
	return points + int64(max(0, lastCleared-1))*points/10
}

// clearRows removes the full rows, and returns how many there were.
func (t *tables) clearRows(rows []mask) (lines int) {
	for y, row := range slices.Backward(rows) {
		if row == t.inside {
			lines++
		} else if lines > 0 {
			rows[y+lines] = row
		}
	}
	clear(rows[:lines])
	return lines
}

func (s *state) spawnNext() {
	s.hashBoard()
	s.falling = pose{}
	s.been = [mostTurns]mask{}
	s.options = nil
	s.over = s.locked == len(s.sim.dealt)
	if !s.over {
		s.falling = s.shape().spawn
		s.over = !s.fits(s.falling)
	}
}

func (s *state) hashBoard() {
	s.boardHash = 0
	for y, row := range s.rows {
		if !row.empty() {
			s.boardHash += mix(mix(uint64(y), row.lo), row.hi)
		}
	}
}
