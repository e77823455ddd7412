package honeycomb

import (
	"slices"
	"sync/atomic"
)

// tables are what all simulators of a problem share.
type tables struct {
	*problem
	// margin is the column of a mask at which the board begins.
	margin int
	// inside is a full row.
	inside mask
	start  []mask
	// doorway has, for each row, the cells that some unit needs to spawn.
	doorway []mask
	// dealt has the shape of each unit of the game.
	dealt   []*shape
	speller *speller
	// routes remembers recent placements' commands, so that a replay seldom needs the router.
	routes []atomic.Pointer[knownRoute]
}

const mostTurns = 6

// A shape is a unit in all of its turns.
type shape struct {
	// period is how many turns differ.
	period int
	turns  [mostTurns]footprint
	spawn  pose
}

// A footprint is a unit in one of its turns.
type footprint struct {
	// members are relative to the pivot, which is in an even row or in an odd one.
	members     [2][]cell
	top, bottom int
}

// A pose is where a falling unit is: its pivot's row and mask column, and how it is turned.
type pose struct{ y, x, turn int }

// after returns the pose to which a command leads, for a unit of some period.
func (p pose) after(c command, period int) pose {
	switch c {
	case moveWest:
		p.x--
	case moveEast:
		p.x++
	case moveSouthWest:
		p.x = p.x - 1 + p.y&1
		p.y = p.y + 1
	case moveSouthEast:
		p.x = p.x + p.y&1
		p.y = p.y + 1
	case turnClockwise:
		p.turn++
		if p.turn == period {
			p.turn = 0
		}
	case turnBack:
		p.turn--
		if p.turn < 0 {
			p.turn = period - 1
		}
	}
	return p
}

// outlook is that of the game's unit with some number, counting from 0.
func (t *tables) outlook(unit int, stem uint16) *outlook {
	if unit >= len(t.dealt) {
		return &hopeless
	}
	return &t.speller.vocabularies[t.dealt[unit].period].outlooks[stem]
}

var hopeless outlook

func (s *shape) members(at pose) []cell { return s.turns[at.turn].members[at.y&1] }

func (p *problem) newTables() *tables {
	t := &tables{
		problem: p, margin: p.reach(), start: make([]mask, p.height), doorway: make([]mask, p.height),
		speller: p.speller(), routes: make([]atomic.Pointer[knownRoute], routesPerUnit*max(1, p.length)),
	}
	for x := range p.width {
		t.inside = t.inside.or(column(t.margin + x))
	}
	for _, c := range p.filled {
		t.start[c.y] = t.start[c.y].or(column(t.margin + c.x))
	}
	shapes := make([]*shape, len(p.units))
	for _, index := range p.source() {
		if shapes[index] == nil {
			shapes[index] = t.newShape(p.units[index])
		}
		t.dealt = append(t.dealt, shapes[index])
	}
	return t
}

func (t *tables) newShape(u unit) *shape {
	pivot := t.spawn(u).cell()
	s := &shape{spawn: pose{y: pivot.y, x: t.margin + pivot.x}}
	first := position{arms: u.arms()}
	for turned := first; s.period == 0 || !turned.equals(first); turned = turned.after(turnClockwise) {
		s.turns[s.period] = newFootprint(turned.arms)
		s.period++
	}
	for _, member := range s.members(s.spawn) {
		if x, y := s.spawn.x+member.x, s.spawn.y+member.y; y < t.height && t.inside.has(x) {
			t.doorway[y] = t.doorway[y].or(column(x))
		}
	}
	return s
}

func newFootprint(arms []axial) (f footprint) {
	for parity := range f.members {
		for _, arm := range arms {
			f.members[parity] = append(f.members[parity], cell{axial{0, parity}.plus(arm).cell().x, arm.y})
		}
	}
	byRow := func(a, b axial) int { return a.y - b.y }
	f.top = slices.MinFunc(arms, byRow).y
	f.bottom = slices.MaxFunc(arms, byRow).y
	return f
}
