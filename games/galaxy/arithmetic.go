package galaxy

import (
	"math"
	"math/bits"
)

// addSmall returns ok = false unless x, y and their sum are all small numbers.
func addSmall(x, y value) (sum value, ok bool) {
	sum = x + (y - 1)
	return sum, (x & y).isSmall() && (x^sum)&(y^sum) >= 0
}

// calculate runs an arithmetic or comparison instruction on numbers of any size. It
// forces a thunk operand first.
func (m *machine) calculate(at, fp int) (pc, frame int) {
	in := &m.code[at]
	x := m.load(fp, in.x)
	y := m.load(fp, in.y)
	switch {
	case (x & y).isSmall():
	case x.is(tagThunk):
		return m.force(in.x, at, fp)
	case !x.isNumber():
		m.programErrorf(at, "a number is needed, but it gets %s", x.describe())
	case y.is(tagThunk):
		return m.force(in.y, at, fp)
	case !y.isNumber():
		m.programErrorf(at, "a number is needed, but it gets %s", y.describe())
	}
	a := m.numberIn(x)
	b := m.numberIn(y)
	var result int64
	var fits bool
	switch in.op {
	case opAdd:
		result = a + b
		fits = (a^result)&(b^result) >= 0
	case opMul:
		high, low := bits.Mul64(uint64(a), uint64(b))
		result = int64(low)
		fits = int64(high)-a>>63&b-b>>63&a == result>>63
	case opDiv:
		if b == 0 {
			m.programErrorf(at, "%d is divided by zero", a)
		}
		result = a / b
		fits = a != math.MinInt64 || b != -1
	default:
		if in.op == opIfEqual && a == b || in.op == opIfLess && a < b {
			return at + 1, fp
		}
		return int(in.jump), fp
	}
	if !fits {
		m.programErrorf(at, "the result of arithmetic on %d and %d does not fit in 64 bits", a, b)
	}
	m.makeRoom(2, fp+int(in.top))
	m.stack[fp+int(in.to)] = m.newNumber(result)
	return at + 1, fp
}
