package galaxy

// Below a frame's slots are the instruction to return to, the caller's frame
// with its slot for the result, and the thunk that the result replaces, if any.
const (
	frameHeader = 3
	returnWord  = -3
	callerWord  = -2
	thunkWord   = -1
)

// push starts a frame above the caller's, which has size slots.
func (m *machine) push(back, caller, size int, result operand) (fp int) {
	fp = caller + size + frameHeader
	header := m.stack[fp-frameHeader : fp]
	header[frameHeader+returnWord] = small(int64(back))
	header[frameHeader+callerWord] = small(int64(caller)<<32 | int64(result))
	header[frameHeader+thunkWord] = empty
	return fp
}

// leave returns an evaluated value from a frame.
func (m *machine) leave(v value, fp int) (pc, caller int) {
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

// pass puts a call's arguments in a new frame or, for a tail call, in the caller's.
func (m *machine) pass(in *instruction, back, fp int) (callee int) {
	above := m.stack[fp+int(in.top)+frameHeader:]
	m.gather(above, in.arguments, fp)
	if in.to != tail {
		return m.push(back, fp, int(in.top), in.to)
	}
	for i := range in.arguments {
		m.stack[fp+i] = above[i]
	}
	return fp
}

// admit counts a step, and readies a function to run in a frame.
func (m *machine) admit(f *function, fp int) (entry int) {
	m.fuel--
	if m.fuel < 0 || fp > len(m.stack)-f.room {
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
	m.checkPeek()
	m.growStack(fp + f.room)
}

func (m *machine) growStack(words int) {
	if words <= len(m.stack) {
		return
	}
	if words > m.limits.stack {
		m.blamef(m.at, "it recurses too deep: the limit is %d MB of stack", m.limits.stack*wordBytes>>20)
	}
	grown := make([]value, min(max(words, 4*len(m.stack)), m.limits.stack))
	copy(grown, m.stack)
	m.stack = grown
}

// demand evaluates the thunk in an operand, and then comes back to the same instruction.
func (m *machine) demand(o operand, at, fp int) (pc, frame int) {
	v := m.chase(m.load(fp, o))
	switch {
	case v.is(tagThunk):
		top := int(m.code[at].top)
		result := o
		if o < 0 {
			result = operand(top) // It is thrown away, and found again through the thunk.
		}
		frame = m.push(at, fp, top, result)
		return m.enter(v, frame), frame
	case o < 0:
		m.constants[^o] = v
	default:
		m.stack[fp+int(o)] = v
	}
	return at, fp
}

// enter starts a thunk that has no result yet, in a frame that has nothing else left to do.
func (m *machine) enter(thunk value, fp int) (pc int) {
	at := thunk.index()
	if m.heap[at] == underway {
		m.brokenf(haltAt, "it loops: a value is needed to compute itself")
	}
	f := m.functions[m.heap[at].index()]
	pc = m.admit(f, fp)
	slots := m.stack[fp:]
	for i, input := range m.heap[at+1 : at+1+len(f.inputs)] {
		slots[i] = input
	}
	if m.peek.active {
		m.peek.entered = append(m.peek.entered, enteredThunk{at, m.heap[at]})
	}
	// Two thunks with one result need only one frame.
	if waiting := m.stack[fp+thunkWord]; waiting != empty {
		m.heap[at] = waiting
	} else {
		m.heap[at] = underway
		m.stack[fp+thunkWord] = thunk
	}
	return pc
}

// apply applies any value to the n arguments at the start of a frame.
func (m *machine) apply(f value, n, fp int) (pc, frame int) {
	for {
		f = m.chase(f)
		switch {
		case f.is(tagFunction):
			return m.applyFunction(m.functions[f.index()], n, fp)
		case f.is(tagPartial):
			at := f.index()
			f = m.heap[at]
			n = m.replace(0, m.heap[at+2:][:m.heap[at+1].small()], n, fp)
		case f.is(tagPair):
			halves := m.heap[f.index():][:2]
			f = m.stack[fp]
			n = m.replace(1, halves, n, fp)
		case f.is(tagThunk):
			frame = m.postpone(0, n, fp)
			return m.enter(f, frame), frame
		case f == null && n == 1:
			return m.leave(truth, fp)
		case f == null:
			f = truth
			n = m.replace(1, nil, n, fp)
		default:
			m.brokenf(m.at, "the number %d is applied as a function", m.numberIn(f))
		}
	}
}

func (m *machine) applyFunction(f *function, n, fp int) (pc, frame int) {
	if n < len(f.inputs) {
		stage := m.firstStage(f)
		if stage == nil || n < len(stage.inputs) {
			at := m.newPartial(f, n, fp+n)
			copy(m.heap[at+2:], m.stack[fp:fp+n])
			return m.leave(tagged(tagPartial, at), fp)
		}
		f = stage
	}
	if n > len(f.inputs) {
		fp = m.postpone(len(f.inputs), n, fp)
	}
	return m.admit(f, fp), fp
}

// newPartial leaves the arguments for the caller to fill in. The stack is in use up to top.
func (m *machine) newPartial(f *function, arguments, top int) (at int) {
	m.makeRoom(2+arguments, top)
	at = m.used
	m.heap[at], m.heap[at+1] = tagged(tagFunction, f.index), small(int64(arguments))
	m.used += 2 + arguments
	return at
}

// replace puts others in the place of the first few of n arguments, and returns how many there are then.
func (m *machine) replace(few int, others []value, n, fp int) int {
	m.spend(1 + n/8)
	m.checkPeek()
	m.growStack(fp + n + len(others))
	copy(m.stack[fp+len(others):], m.stack[fp+few:fp+n])
	copy(m.stack[fp:], others)
	return n - few + len(others)
}

// postpone moves the first few of n arguments to a new frame. The rest wait for
// its result, after a slot for that and their count.
func (m *machine) postpone(few, n, fp int) (frame int) {
	m.spend(n / 8)
	m.growStack(fp + 2 + n + frameHeader)
	m.scratch = append(m.scratch[:0], m.stack[fp:fp+few]...)
	copy(m.stack[fp+2:], m.stack[fp+few:fp+n])
	m.stack[fp+1] = small(int64(n - few))
	frame = m.push(resumeAt, fp, 2+n-few, 0)
	copy(m.stack[frame:], m.scratch)
	return frame
}

func (m *machine) resume(fp int) (pc, frame int) {
	f := m.stack[fp]
	n := int(m.stack[fp+1].small())
	copy(m.stack[fp:], m.stack[fp+2:fp+2+n])
	return m.apply(f, n, fp)
}
