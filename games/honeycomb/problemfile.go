package honeycomb

import "slices"

// A problemFile is a parsed problem file. It never changes.
type problemFile struct {
	id            int64
	width, height int
	filled        []cell
	units         []unit
	// length is how many units a game deals.
	length int
	// seeds may repeat.
	seeds []uint32
}

// A cell is a column and a row, from the top left. Odd rows sit half a cell to the right.
type cell struct{ x, y int }

// An axial is a cell, or an offset between cells, in axial coordinates, which can be
// added.
type axial struct{ q, y int }

func (c cell) axial() axial         { return axial{c.x - c.y>>1, c.y} }
func (a axial) cell() cell          { return cell{a.q + a.y>>1, a.y} }
func (a axial) plus(b axial) axial  { return axial{a.q + b.q, a.y + b.y} }
func (a axial) minus(b axial) axial { return axial{a.q - b.q, a.y - b.y} }
func (a axial) clockwise() axial    { return axial{-a.y, a.q + a.y} }
func (a axial) length() int         { return max(a.q, -a.q, a.y, -a.y, a.q+a.y, -a.q-a.y) }

// A unit is a shape as the file gives it. Its members are distinct.
type unit struct {
	members []cell
	pivot   cell
}

// offsets returns each member's offset from the pivot.
func (u unit) offsets() []axial {
	offsets := make([]axial, len(u.members))
	for i, member := range u.members {
		offsets[i] = member.axial().minus(u.pivot.axial())
	}
	return offsets
}

func (p *problemFile) contains(c cell) bool {
	return 0 <= c.x && c.x < p.width && 0 <= c.y && c.y < p.height
}

// spawn returns where a unit's pivot is when it enters the board.
func (p *problemFile) spawn(u unit) axial {
	top := slices.MinFunc(u.members, func(a, b cell) int { return a.y - b.y }).y
	var columns []int
	for _, member := range u.members {
		columns = append(columns, member.axial().minus(axial{0, top}).cell().x)
	}
	lo := slices.Min(columns)
	hi := slices.Max(columns)
	return u.pivot.axial().plus(axial{(p.width-(hi-lo+1))>>1 - lo, -top})
}

// maxUnitRadius returns the largest distance of any member from its pivot.
func (p *problemFile) maxUnitRadius() (radius int) {
	for _, u := range p.units {
		for _, offset := range u.offsets() {
			radius = max(radius, offset.length())
		}
	}
	return radius
}
