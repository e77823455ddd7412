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
	// spawnArea has, for each row, the cells that some unit needs to spawn.
	spawnArea []mask
	// dealt has the shape of each unit of the game.
	dealt   []*shape
	matcher *matcher
	// routes caches the commands of recent placements, so that a replay seldom needs the
	// router.
	routes []atomic.Pointer[cachedRoute]
}

const maxRotations = 6

// A shape is a unit in all of its rotations.
type shape struct {
	// period is the number of distinct rotations.
	period    int
	rotations [maxRotations]footprint
	spawn     pose
}

// A footprint is a unit in one rotation.
type footprint struct {
	// members are relative to the pivot: index 0 for a pivot in an even row, and 1 for an
	// odd row.
	members     [2][]cell
	top, bottom int
}

// A pose is where a falling unit is: its pivot's row and mask column, and its rotation.
type pose struct{ y, x, rotation int }

// after returns the pose to which a command leads, for a unit of some period.
func (p pose) after(c command, period int) pose {
	switch c {
	case moveWest:
		p.x--
	case moveEast:
		p.x++
	case moveSouthWest:
		p.x += p.y&1 - 1
		p.y++
	case moveSouthEast:
		p.x += p.y & 1
		p.y++
	case turnClockwise:
		p.rotation++
		if p.rotation == period {
			p.rotation = 0
		}
	case turnCounterClockwise:
		p.rotation--
		if p.rotation < 0 {
			p.rotation = period - 1
		}
	}
	return p
}

// prefixValue returns the value of a prefix to the game's unit with the given index.
func (t *tables) prefixValue(unit int, prefix uint16) *prefixValue {
	if unit >= len(t.dealt) {
		return &noPrefixValue
	}
	return &t.matcher.statsByPeriod[t.dealt[unit].period].prefixValues[prefix]
}

var noPrefixValue prefixValue

func (s *shape) members(at pose) []cell { return s.rotations[at.rotation].members[at.y&1] }

func (p *problem) newTables() *tables {
	t := &tables{
		problem: p, margin: p.maxUnitRadius(), start: make([]mask, p.height), spawnArea: make([]mask, p.height),
		matcher: p.matcher(), routes: make([]atomic.Pointer[cachedRoute], routesPerUnit*max(1, p.length)),
	}
	for x := range p.width {
		t.inside = t.inside.or(column(t.margin + x))
	}
	for _, c := range p.filled {
		t.start[c.y] = t.start[c.y].or(column(t.margin + c.x))
	}
	t.dealShapes()
	return t
}

func (t *tables) dealShapes() {
	shapes := make([]*shape, len(t.units))
	for _, index := range t.source() {
		if shapes[index] == nil {
			shapes[index] = t.newShape(t.units[index])
		}
		t.dealt = append(t.dealt, shapes[index])
	}
}

func (t *tables) newShape(u unit) *shape {
	pivot := t.spawn(u).cell()
	s := &shape{spawn: pose{y: pivot.y, x: t.margin + pivot.x}}
	first := position{offsets: u.offsets()}
	for turned := first; s.period == 0 || !turned.equals(first); turned = turned.after(turnClockwise) {
		s.rotations[s.period] = newFootprint(turned.offsets)
		s.period++
	}
	for _, member := range s.members(s.spawn) {
		if x, y := s.spawn.x+member.x, s.spawn.y+member.y; y < t.height && t.inside.has(x) {
			t.spawnArea[y] = t.spawnArea[y].or(column(x))
		}
	}
	return s
}

func newFootprint(offsets []axial) (f footprint) {
	for parity := range f.members {
		for _, offset := range offsets {
			f.members[parity] = append(f.members[parity], cell{axial{0, parity}.plus(offset).cell().x, offset.y})
		}
	}
	byRow := func(a, b axial) int { return a.y - b.y }
	f.top = slices.MinFunc(offsets, byRow).y
	f.bottom = slices.MaxFunc(offsets, byRow).y
	return f
}
