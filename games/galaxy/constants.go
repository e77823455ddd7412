package galaxy

// constantOf returns the operand that holds a closed term's value. The value is kept
// between clicks.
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
		m.heap[at] = tagged(tagCode, m.newFunction(nil, t).index)
		v = tagged(tagThunk, at)
	}
	t.constant = m.addConstant(v)
	return t.constant
}

func (m *machine) addConstant(v value) operand {
	m.constants = append(m.constants, v)
	return ^operand(len(m.constants) - 1)
}

// literal builds an expression that is plain data directly on the heap. Most of a
// program's text is plain data, which would be slow to convert to terms.
func (m *machine) literal(e expression) (v value, ok bool) {
	ok = e.isPair()
	if !ok {
		return empty, false
	}
	// A part is a value, or a primitive that needs more arguments. For cons with one
	// argument, value is that argument.
	type part struct {
		value
		missingArguments int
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
		case !ok || f.missingArguments == 0 || x.missingArguments > 0:
		case f.missingArguments == 2:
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
