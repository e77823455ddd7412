package honeycomb

import (
	"errors"
	"slices"
)

// A hive is a game under the plain reading of the rules. It scores moves, not phrases.
type hive struct {
	*problem
	// full is by row, then column.
	full [][]bool
	// falling is the unit in the air, and been has its positions in this row.
	falling position
	been    []position

	locked, cleared, lastCleared int
	moveScore                    int64
	over                         bool
}

// A position's arms are never changed.
type position struct {
	pivot axial
	arms  []axial
}

func (p *problem) newHive() *hive {
	h := &hive{problem: p, full: make([][]bool, p.height)}
	for y := range h.full {
		h.full[y] = make([]bool, p.width)
	}
	for _, c := range p.filled {
		h.full[c.y][c.x] = true
	}
	h.spawnNext()
	return h
}

func (h *hive) clone() *hive {
	clone := *h
	clone.full = slices.Clone(h.full)
	clone.been = slices.Clone(h.been)
	for y, row := range h.full {
		clone.full[y] = slices.Clone(row)
	}
	return &clone
}

func (h *hive) spawnNext() {
	h.over = h.locked == h.length
	if h.over {
		return
	}
	next := h.units[h.source()[h.locked]]
	h.falling = position{h.spawn(next), next.arms()}
	h.been, h.over = append(h.been[:0], h.falling), !h.fits(h.falling)
}

func (h *hive) fits(p position) bool {
	return !slices.ContainsFunc(p.arms, func(arm axial) bool {
		c := p.pivot.plus(arm).cell()
		return !h.contains(c) || h.full[c.y][c.x]
	})
}

var strides = [...]axial{moveWest: {-1, 0}, moveEast: {1, 0}, moveSouthWest: {-1, 1}, moveSouthEast: {0, 1}}

func (p position) after(c command) position {
	if c < turnClockwise {
		return position{p.pivot.plus(strides[c]), p.arms}
	}
	turned := make([]axial, len(p.arms))
	for i, arm := range p.arms {
		turned[i] = arm.clockwise()
		if c == turnBack {
			turned[i] = arm.minus(turned[i])
		}
	}
	return position{p.pivot, turned}
}

func (p position) equals(other position) bool {
	return p.pivot == other.pivot && !slices.ContainsFunc(p.arms, func(arm axial) bool { return !slices.Contains(other.arms, arm) })
}

// The rules that a character can break.
var (
	errUnknown  = errors.New("is not a command")
	errTooLate  = errors.New("comes after the end of the game")
	errRepeated = errors.New("takes the unit to a position that it has already held")
)

// fault says which rule a character would break, if any.
func (h *hive) fault(char byte) error {
	switch c := commandOf[lowerCase(char)]; {
	case c == unknown:
		return errUnknown
	case c == skipped:
		return nil
	case h.over:
		return errTooLate
	case !c.descends() && slices.ContainsFunc(h.been, h.falling.after(c).equals):
		return errRepeated
	}
	return nil
}

// play changes nothing if the character breaks a rule.
func (h *hive) play(char byte) error {
	c := commandOf[lowerCase(char)]
	if err := h.fault(char); err != nil || c == skipped {
		return err
	}
	next := h.falling.after(c)
	if !h.fits(next) {
		h.lock()
		return nil
	}
	if c.descends() {
		// A pivot never goes up, so no earlier position can come again.
		h.been = h.been[:0]
	}
	h.falling = next
	h.been = append(h.been, next)
	return nil
}

func (h *hive) lock() {
	for _, arm := range h.falling.arms {
		c := h.falling.pivot.plus(arm).cell()
		h.full[c.y][c.x] = true
	}
	lines := 0
	for y, row := range h.full {
		if !slices.Contains(row, false) {
			clear(row)
			copy(h.full[1:], h.full[:y])
			h.full[0] = row
			lines++
		}
	}
	points := int64(len(h.falling.arms) + 100*lines*(lines+1)/2)
	h.moveScore += points
	if h.lastCleared > 1 {
		h.moveScore += int64(h.lastCleared-1) * points / 10
	}
	h.locked = h.locked + 1
	h.cleared = h.cleared + lines
	h.lastCleared = lines
	h.spawnNext()
}
