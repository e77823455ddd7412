package galaxy

// constantOf returns where the value of a closed term is. It lasts from click to click.
func (m *machine) constantOf(t *term) operand {
	if t.constant != 0 {
		return t.constant
	}
	var v value
	switch a, b, isPair := t.operands(primCons); {
	case isPair:
		first := m.constantOf(a)
		second := m.constantOf(b)
		v = m.newPair(tagPair, m.constants[^first], m.constants[^second])
	case t.kind == number:
		v = m.newNumber(t.n)
	case t.is(primNil):
		v = null
	case t.kind == builtin || t.kind == lambda:
		v = tagged(tagFunction, m.functionOf(t).index)
	default:
		at := m.allocate(1)
		m.heap[at], v = tagged(tagCode, m.newFunction(nil, t).index), tagged(tagThunk, at)
	}
	t.constant = m.addConstant(v)
	return t.constant
}

func (m *machine) addConstant(v value) operand {
	m.constants = append(m.constants, v)
	return ^operand(len(m.constants) - 1)
}

// literal builds an expression that is plain data straight on the heap. Most of
// a program's text is such, and would be slow to take through terms.
func (m *machine) literal(e expression) (v value, ok bool) {
	if ok = e.isPair(); !ok {
		return empty, false
	}
	// A part is a value, unless it is a primitive that lacks arguments. With one of two, cons holds it.
	type part struct {
		value
		lacks int
		primitive
	}
	whole := fold(e, func(t token) part {
		p := primitive(t.n)
		switch {
		case t.kind == number:
			return part{value: m.newNumber(t.n)}
		case t.kind == builtin && (p == primNil || p == primCons || p == primNeg):
			return part{null, primitives[p].arity, p}
		}
		ok = false
		return part{}
	}, func(f, x part) part {
		switch {
		case !ok || f.lacks == 0 || x.lacks > 0:
		case f.lacks == 2:
			return part{x.value, 1, primCons}
		case f.primitive == primCons:
			return part{value: m.newPair(tagPair, f.value, x.value)}
		case x.isSmall():
			return part{value: m.newNumber(-x.small())}
		}
		ok = false
		return part{}
	})
	return whole.value, ok
}
