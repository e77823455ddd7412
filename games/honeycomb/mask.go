package honeycomb

import "math/bits"

// A mask is a set of columns. The board's columns start after a margin, because a pivot
// may be outside the board.
type mask struct{ lo, hi uint64 }

const maskBits = 128

func column(x int) mask {
	if x < 64 {
		return mask{lo: 1 << (x & 63)}
	}
	return mask{hi: 1 << (x & 63)}
}

func (m mask) and(o mask) mask     { return mask{m.lo & o.lo, m.hi & o.hi} }
func (m mask) or(o mask) mask      { return mask{m.lo | o.lo, m.hi | o.hi} }
func (m mask) without(o mask) mask { return mask{m.lo &^ o.lo, m.hi &^ o.hi} }
func (m mask) empty() bool         { return m.lo|m.hi == 0 }
func (m mask) has(x int) bool      { return uint(x) < maskBits && !m.and(column(x)).empty() }
func (m mask) count() int          { return bits.OnesCount64(m.lo) + bits.OnesCount64(m.hi) }
func (m mask) east() mask          { return mask{m.lo << 1, m.hi<<1 | m.lo>>63} }
func (m mask) west() mask          { return mask{m.lo>>1 | m.hi<<63, m.hi >> 1} }

// step moves every column by -1, 0 or 1.
func (m mask) step(by int) mask {
	switch {
	case by > 0:
		return m.east()
	case by < 0:
		return m.west()
	}
	return m
}

// shifted moves every column to the east, or to the west if by is negative.
func (m mask) shifted(by int) mask {
	// A negative count wraps round to a huge uint, and a shift by that count gives 0.
	if n := uint(by); by >= 0 {
		return mask{m.lo << n, m.hi<<n | m.lo>>(64-n) | m.lo<<(n-64)}
	}
	n := uint(-by)
	return mask{m.lo>>n | m.hi<<(64-n) | m.hi>>(n-64), m.hi >> n}
}

// slid returns the columns that m reaches by one or more steps in the direction by,
// through open columns only.
func (m mask) slid(by int, open mask) (reached mask) {
	for m = m.step(by).and(open); !m.empty(); m = m.step(by).and(open).without(reached) {
		reached = reached.or(m)
	}
	return reached
}

// next splits off the first column of a mask that is not empty.
func (m mask) next() (x int, rest mask) {
	if m.lo != 0 {
		return bits.TrailingZeros64(m.lo), mask{m.lo & (m.lo - 1), m.hi}
	}
	return 64 + bits.TrailingZeros64(m.hi), mask{0, m.hi & (m.hi - 1)}
}
