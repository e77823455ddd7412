package galaxy

// Below a frame's slots is a header of three words: the return address, the caller's
// frame with its slot for the result, and the thunk to update with the result, if any.
const (
	frameHeader = 3
	returnWord  = -3
	callerWord  = -2
	thunkWord   = -1
)

// pushFrame starts a frame above the caller's frame, which has size slots.
func (m *machine) pushFrame(back, caller, size int, result operand) (fp int) {
	fp = caller + size + frameHeader
	header := m.stack[fp-frameHeader : fp]
	header[frameHeader+returnWord] = small(int64(back))
	header[frameHeader+callerWord] = small(int64(caller)<<32 | int64(result))
	header[frameHeader+thunkWord] = empty
	return fp
}

// popFrame returns an evaluated value from a frame.
func (m *machine) popFrame(v value, fp int) (pc, caller int) {
	header := m.stack[fp-frameHeader : fp]
	if thunk := header[frameHeader+thunkWord]; thunk != empty {
		m.heap[thunk.index()] = v
	}
	link := header[frameHeader+callerWord].small()
	pc = int(header[frameHeader+returnWord].small())
	caller = int(link >> 32)
	m.stack[caller+int(int32(link))] = v
	return pc, caller
}

// passArguments puts a call's arguments in a new frame or, for a tail call, in the
// caller's frame.
func (m *machine) passArguments(in *instruction, back, fp int) (callee int) {
	above := m.stack[fp+int(in.top)+frameHeader:]
	m.gather(above, in.arguments, fp)
	if in.to != tail {
		return m.pushFrame(back, fp, int(in.top), in.to)
	}
	for i := range in.arguments {
		m.stack[fp+i] = above[i]
	}
	return fp
}

// enterFunction counts a step, and compiles f and grows the stack if needed. It returns
// f's first instruction.
func (m *machine) enterFunction(f *function, fp int) (entry int) {
	m.fuel--
	if m.fuel < 0 || fp > len(m.stack)-f.stackWords {
		m.prepare(f, fp)
	}
	return f.entry
}

func (m *machine) prepare(f *function, fp int) {
	if f.entry == 0 {
		before := m.spent()
		m.compile(f)
		m.compiling += m.spent() - before
	}
	m.at = f.entry
	m.spend(0)
	m.checkSpeculation()
	m.growStack(fp + f.stackWords)
}

func (m *machine) growStack(words int) {
	if words <= len(m.stack) {
		return
	}
	if words > m.limits.stack {
		m.failAtf(m.at, "it recurses too deep: the limit is %d MB of stack", m.limits.stack*wordBytes>>20)
	}
	grown := make([]value, min(max(words, 4*len(m.stack)), m.limits.stack))
	copy(grown, m.stack)
	m.stack = grown
}

// force evaluates the thunk in an operand, then runs the same instruction again.
func (m *machine) force(o operand, at, fp int) (pc, frame int) {
	v := m.deref(m.load(fp, o))
	switch {
	case v.is(tagThunk):
		top := int(m.code[at].top)
		result := o
		if o < 0 {
			result = operand(top) // This slot is not read: the result is found through the thunk.
		}
		frame = m.pushFrame(at, fp, top, result)
		return m.enterThunk(v, frame), frame
	case o < 0:
		m.constants[^o] = v
	default:
		m.stack[fp+int(o)] = v
	}
	return at, fp
}

// enterThunk starts evaluating a thunk that has no result yet, as a tail call in the
// frame fp.
func (m *machine) enterThunk(thunk value, fp int) (pc int) {
	at := thunk.index()
	if m.heap[at] == inProgress {
		m.programErrorf(haltAt, "it loops: a value is needed to compute itself")
	}
	f := m.functions[m.heap[at].index()]
	pc = m.enterFunction(f, fp)
	slots := m.stack[fp:]
	for i, input := range m.heap[at+1 : at+1+len(f.inputs)] {
		slots[i] = input
	}
	if m.speculation.active {
		m.speculation.entered = append(m.speculation.entered, enteredThunk{at, m.heap[at]})
	}
	// If the frame already updates another thunk, point this thunk at that one, since both
	// have the same result.
	if waiting := m.stack[fp+thunkWord]; waiting != empty {
		m.heap[at] = waiting
	} else {
		m.heap[at] = inProgress
		m.stack[fp+thunkWord] = thunk
	}
	return pc
}

// apply applies any value to the n arguments at the start of a frame.
func (m *machine) apply(f value, n, fp int) (pc, frame int) {
	for {
		f = m.deref(f)
		switch {
		case f.is(tagFunction):
			return m.applyFunction(m.functions[f.index()], n, fp)
		case f.is(tagPartial):
			at := f.index()
			f = m.heap[at]
			n = m.replaceArguments(0, m.heap[at+2:][:m.heap[at+1].small()], n, fp)
		case f.is(tagPair):
			halves := m.heap[f.index():][:2]
			f = m.stack[fp]
			n = m.replaceArguments(1, halves, n, fp)
		case f.is(tagThunk):
			frame = m.splitArguments(0, n, fp)
			return m.enterThunk(f, frame), frame
		case f == null && n == 1:
			return m.popFrame(truth, fp)
		case f == null:
			f = truth
			n = m.replaceArguments(1, nil, n, fp)
		default:
			m.programErrorf(m.at, "the number %d is applied as a function", m.numberIn(f))
		}
	}
}

func (m *machine) applyFunction(f *function, n, fp int) (pc, frame int) {
	if n < len(f.inputs) {
		stage := m.firstStage(f)
		if stage == nil || n < len(stage.inputs) {
			at := m.newPartial(f, n, fp+n)
			copy(m.heap[at+2:], m.stack[fp:fp+n])
			return m.popFrame(tagged(tagPartial, at), fp)
		}
		f = stage
	}
	if n > len(f.inputs) {
		fp = m.splitArguments(len(f.inputs), n, fp)
	}
	return m.enterFunction(f, fp), fp
}

// newPartial leaves the arguments for the caller to fill in. The stack is in use up to top.
func (m *machine) newPartial(f *function, arguments, top int) (at int) {
	m.makeRoom(2+arguments, top)
	at = m.used
	m.heap[at] = tagged(tagFunction, f.index)
	m.heap[at+1] = small(int64(arguments))
	m.used += 2 + arguments
	return at
}

// replaceArguments replaces the first count of n arguments with others, and returns the
// new number of arguments.
func (m *machine) replaceArguments(count int, others []value, n, fp int) int {
	m.spend(1 + n/8)
	m.checkSpeculation()
	m.growStack(fp + n + len(others))
	copy(m.stack[fp+len(others):], m.stack[fp+count:fp+n])
	copy(m.stack[fp:], others)
	return n - count + len(others)
}

// splitArguments moves the first count of n arguments to a new frame. The old frame
// keeps a slot for the result, the number of remaining arguments, and these arguments,
// for resume.
func (m *machine) splitArguments(count, n, fp int) (frame int) {
	m.spend(n / 8)
	m.growStack(fp + 2 + n + frameHeader)
	m.scratch = append(m.scratch[:0], m.stack[fp:fp+count]...)
	copy(m.stack[fp+2:], m.stack[fp+count:fp+n])
	m.stack[fp+1] = small(int64(n - count))
	frame = m.pushFrame(resumeAt, fp, 2+n-count, 0)
	copy(m.stack[frame:], m.scratch)
	return frame
}

func (m *machine) resume(fp int) (pc, frame int) {
	f := m.stack[fp]
	n := int(m.stack[fp+1].small())
	copy(m.stack[fp:], m.stack[fp+2:fp+2+n])
	return m.apply(f, n, fp)
}
