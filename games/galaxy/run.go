package galaxy

// run evaluates v until v is not a thunk. It uses the stack from base upwards.
func (m *machine) run(v value, base int) value {
	m.growStack(base + 1 + frameHeader)
	m.stack[base] = v
	return m.execute(haltAt, base)
}

// execute runs instructions until opHalt. The loop handles the common cases itself, and
// calls other methods for the rest and for every change of frame.
func (m *machine) execute(pc, fp int) value {
	for {
		in := &m.code[pc]
		pc++
		switch in.op {
		case opHalt:
			if v := m.load(fp, in.x); !v.is(tagThunk) {
				return v
			}
			pc, fp = m.force(in.x, pc-1, fp)
		case opResume:
			pc, fp = m.resume(fp)
		case opMove:
			m.stack[fp+int(in.to)] = m.load(fp, in.x)
		case opJump:
			pc = int(in.jump)
		case opReturn:
			if v := m.deref(m.load(fp, in.x)); v.is(tagThunk) {
				pc = m.enterThunk(v, fp)
			} else {
				pc, fp = m.popFrame(v, fp)
			}

		case opClear:
			for slot := in.x; slot != in.y; slot++ {
				m.stack[fp+int(slot)] = empty
			}
		case opFill:
			if slot := &m.stack[fp+int(in.to)]; *slot == empty {
				*slot, pc = small(int64(pc)), int(in.jump)
			}
		case opFilled:
			slot := &m.stack[fp+int(in.to)]
			*slot, pc = m.load(fp, in.x), int(slot.small())
		case opIfFilled:
			if m.load(fp, in.x) == empty {
				pc = int(in.jump)
			}

		case opPair:
			m.makeRoom(2, fp+int(in.top))
			at := m.used
			m.heap[at], m.heap[at+1], m.used = m.load(fp, in.x), m.load(fp, in.y), at+2
			m.stack[fp+int(in.to)] = tagged(tagPair, at)
		case opThunk:
			m.makeRoom(1+len(in.arguments), fp+int(in.top))
			at := m.used
			m.heap[at], m.used = tagged(tagCode, in.function.index), at+1+len(in.arguments)
			m.gather(m.heap[at+1:], in.arguments, fp)
			m.stack[fp+int(in.to)] = tagged(tagThunk, at)
		case opPartial:
			at := m.newPartial(in.function, len(in.arguments), fp+int(in.top))
			m.gather(m.heap[at+2:], in.arguments, fp)
			m.stack[fp+int(in.to)] = tagged(tagPartial, at)
		case opCall:
			fp = m.passArguments(in, pc, fp)
			if in.function.credit > 0 {
				pc, fp = m.callMemoised(in.function, fp)
			} else {
				pc = m.enterFunction(in.function, fp)
			}
		case opApply:
			f := m.load(fp, in.x)
			m.at = pc - 1
			pc, fp = m.apply(f, len(in.arguments), m.passArguments(in, pc, fp))

		case opAdd:
			if sum, ok := addSmall(m.load(fp, in.x), m.load(fp, in.y)); ok {
				m.stack[fp+int(in.to)] = sum
			} else {
				pc, fp = m.calculate(pc-1, fp)
			}
		case opAddEarly:
			if sum, ok := addSmall(m.load(fp, in.x), m.load(fp, in.y)); ok {
				m.stack[fp+int(in.to)], pc = sum, int(in.jump)
			}
		case opMul, opDiv:
			pc, fp = m.calculate(pc-1, fp)

		case opIfEqual:
			if x, y := m.load(fp, in.x), m.load(fp, in.y); !(x & y).isSmall() {
				pc, fp = m.calculate(pc-1, fp)
			} else if x != y {
				pc = int(in.jump)
			}
		case opIfLess:
			if x, y := m.load(fp, in.x), m.load(fp, in.y); !(x & y).isSmall() {
				pc, fp = m.calculate(pc-1, fp)
			} else if x >= y {
				pc = int(in.jump)
			}
		case opIfNil:
			switch v := m.load(fp, in.x); {
			case v.is(tagPair):
				pc = int(in.jump)
			case v.is(tagThunk):
				pc, fp = m.force(in.x, pc-1, fp)
			case v != null:
				m.programErrorf(pc-1, "isnil needs nil or a pair, but gets %s", v.describe())
			}
		case opIfTrue:
			switch v := m.load(fp, in.x); {
			case v == falsity:
				pc = int(in.jump)
			case v.is(tagThunk):
				pc, fp = m.force(in.x, pc-1, fp)
			case v != truth:
				pc = int(in.other)
			}
		case opUnpair:
			switch v := m.load(fp, in.x); {
			case v.is(tagPair):
				m.stack[fp+int(in.to)], m.stack[fp+int(in.to)+1] = m.heap[v.index()], m.heap[v.index()+1]
			case v.is(tagThunk):
				pc, fp = m.force(in.x, pc-1, fp)
			default:
				pc = int(in.other)
			}
		}
	}
}

func (m *machine) load(fp int, from operand) value {
	if from < 0 {
		return m.constants[^from]
	}
	return m.stack[fp+int(from)]
}

func (m *machine) gather(into []value, from []operand, fp int) {
	for i, operand := range from {
		into[i] = m.load(fp, operand)
	}
}
