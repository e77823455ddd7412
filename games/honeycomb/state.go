package honeycomb

import (
	"math/bits"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A state is a game state in the fast simulator.
type state struct {
	sim *simulator
	progress
	rows []mask
	// choices caches the result of findChoices, for Apply. Copies of the state share the
	// slice.
	choices []routedPlacement
}

// progress is the part of a state that is copied by assignment.
type progress struct {
	boardHash uint64
	score     int64
	used      phraseSet
	prefix    uint16
	over      bool
	// locked counts the locked units. lastCleared counts the rows that the last unit
	// cleared.
	locked, lastCleared int
	// falling is at its spawn pose unless single characters have moved the unit. visited
	// then has the unit's earlier columns in this row, by rotation.
	falling pose
	visited [maxRotations]mask
}

func (s *state) Done() bool                    { return s.over }
func (s *state) Score() (score int64, ok bool) { return s.score, true }

func (s *state) CopyFrom(other games.State) {
	from := other.(*state)
	s.progress = from.progress
	s.choices = from.choices
	copy(s.rows, from.rows)
}

func mix(hash, value uint64) uint64 {
	hi, lo := bits.Mul64((hash*0x9E3779B97F4A7C15+value)^0xA0761D6478BD642F, 0xE7037ED1A0B428DB)
	return hi ^ lo
}

func (s *state) Hash() uint64 {
	hash := mix(mix(s.Sketch(), uint64(s.used)), uint64(s.prefix)<<32|uint64(s.lastCleared))
	if s.over || s.falling == s.shape().spawn {
		return hash
	}
	hash = mix(hash, uint64(encodePlacement(s.falling, s.shape(), 0)))
	for _, visited := range s.visited {
		hash = mix(mix(hash, visited.lo), visited.hi)
	}
	return hash
}

// Sketch hashes only the board and the count of locked units.
func (s *state) Sketch() uint64 { return mix(s.boardHash, uint64(s.locked)) }

func (s *state) shape() *shape { return s.sim.dealt[s.locked] }

func (s *state) matchState() matchState { return matchState{used: s.used, prefix: s.prefix} }

func (s *state) goalPhrase() int { return s.sim.prefixValue(s.locked, s.prefix).goalPhrase(s.used) }

func (s *state) Apply(move games.Move) (events games.Events) {
	if isCharacter(move) {
		events, _ = s.enter(byte(move))
		return events
	}
	for i := range s.choices {
		if o := &s.choices[i]; o.move == move {
			return s.spell(o.spelled) | s.lock(o.at)
		}
	}
	for _, char := range []byte(s.commandsFor(move)) {
		caused, _ := s.enter(char)
		events |= caused
	}
	return events
}

// enter plays one character. If the character breaks a rule, legal is false and nothing
// changes.
func (s *state) enter(char byte) (events games.Events, legal bool) {
	c := commandOf[char]
	if c == unknown || s.over {
		return 0, false
	}
	next := s.falling.after(c, s.shape().period)
	if c != skipped && !c.descends() && (next == s.falling || s.visited[next.rotation].has(next.x)) {
		return 0, false
	}
	events = s.spell(s.sim.matcher.read(s.matchState(), char))
	s.choices = nil
	switch {
	case c == skipped:
	case !s.fits(next):
		events |= s.lock(s.falling)
	case c.descends():
		s.falling = next
		s.visited = [maxRotations]mask{}
	default:
		s.visited[s.falling.rotation] = s.visited[s.falling.rotation].or(column(s.falling.x))
		s.falling = next
	}
	return events, true
}

func (s *state) spell(spelled matchState) (events games.Events) {
	if spelled.used != s.used {
		events = eventPhrase
	}
	s.score += int64(spelled.points)
	s.used = spelled.used
	s.prefix = spelled.prefix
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
	s.locked++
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
	s.visited = [maxRotations]mask{}
	s.choices = nil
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
