package honeycomb

import (
	"errors"
	"slices"
)

// A referee plays a game by a simple, direct implementation of the rules. It counts the
// move score, but not the power score.
type referee struct {
	*problem
	// full is indexed by row, then by column.
	full [][]bool
	// falling is the current unit. visited has the positions that the unit has held in this
	// row.
	falling position
	visited []position

	locked, cleared, lastCleared int
	moveScore                    int64
	over                         bool
}

// A position is a pivot and the members' offsets from the pivot. The offsets slice is
// shared, and never changed.
type position struct {
	pivot   axial
	offsets []axial
}

func (p *problem) newReferee() *referee {
	r := &referee{problem: p, full: make([][]bool, p.height)}
	for y := range r.full {
		r.full[y] = make([]bool, p.width)
	}
	for _, c := range p.filled {
		r.full[c.y][c.x] = true
	}
	r.spawnNext()
	return r
}

func (r *referee) clone() *referee {
	clone := *r
	clone.full = slices.Clone(r.full)
	clone.visited = slices.Clone(r.visited)
	for y, row := range r.full {
		clone.full[y] = slices.Clone(row)
	}
	return &clone
}

func (r *referee) spawnNext() {
	r.over = r.locked == r.length
	if r.over {
		return
	}
	next := r.units[r.source()[r.locked]]
	r.falling = position{r.spawn(next), next.offsets()}
	r.visited = append(r.visited[:0], r.falling)
	r.over = !r.fits(r.falling)
}

func (r *referee) fits(p position) bool {
	return !slices.ContainsFunc(p.offsets, func(offset axial) bool {
		c := p.pivot.plus(offset).cell()
		return !r.contains(c) || r.full[c.y][c.x]
	})
}

var moveOffsets = [...]axial{moveWest: {-1, 0}, moveEast: {1, 0}, moveSouthWest: {-1, 1}, moveSouthEast: {0, 1}}

func (p position) after(c command) position {
	if c < turnClockwise {
		return position{p.pivot.plus(moveOffsets[c]), p.offsets}
	}
	turned := make([]axial, len(p.offsets))
	for i, offset := range p.offsets {
		turned[i] = offset.clockwise()
		if c == turnCounterClockwise {
			turned[i] = offset.minus(turned[i])
		}
	}
	return position{p.pivot, turned}
}

func (p position) equals(other position) bool {
	return p.pivot == other.pivot && !slices.ContainsFunc(p.offsets, func(offset axial) bool { return !slices.Contains(other.offsets, offset) })
}

// The rules that a character can break.
var (
	errUnknown  = errors.New("is not a command")
	errTooLate  = errors.New("comes after the end of the game")
	errRepeated = errors.New("takes the unit to a position that it has already held")
)

// checkCommand returns the rule that char would break, or nil.
func (r *referee) checkCommand(char byte) error {
	switch c := commandOf[lowerCase(char)]; {
	case c == unknown:
		return errUnknown
	case c == skipped:
		return nil
	case r.over:
		return errTooLate
	case !c.descends() && slices.ContainsFunc(r.visited, r.falling.after(c).equals):
		return errRepeated
	}
	return nil
}

// play changes nothing if the character breaks a rule.
func (r *referee) play(char byte) error {
	c := commandOf[lowerCase(char)]
	if err := r.checkCommand(char); err != nil || c == skipped {
		return err
	}
	next := r.falling.after(c)
	if !r.fits(next) {
		r.lock()
		return nil
	}
	if c.descends() {
		// A pivot never goes up, so no earlier position can come again.
		r.visited = r.visited[:0]
	}
	r.falling = next
	r.visited = append(r.visited, next)
	return nil
}

func (r *referee) lock() {
	for _, offset := range r.falling.offsets {
		c := r.falling.pivot.plus(offset).cell()
		r.full[c.y][c.x] = true
	}
	lines := 0
	for y, row := range r.full {
		if !slices.Contains(row, false) {
			clear(row)
			copy(r.full[1:], r.full[:y])
			r.full[0] = row
			lines++
		}
	}
	points := int64(len(r.falling.offsets) + 100*lines*(lines+1)/2)
	r.moveScore += points
	if r.lastCleared > 1 {
		r.moveScore += int64(r.lastCleared-1) * points / 10
	}
	r.locked++
	r.cleared += lines
	r.lastCleared = lines
	r.spawnNext()
}
