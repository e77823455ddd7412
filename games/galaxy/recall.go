package galaxy

import "slices"

// Sharing ends with the click, but a program often asks the same costly question
// again, as a game's search does of a board. So a machine remembers calls whose
// arguments and result are small data. Laziness forbids simply evaluating those,
// as they may be endless or broken and never needed: it peeks, and can back out.

const (
	// A function is tried while it has credit. A try costs one, or more if its peek
	// fails, and a call that is worth remembering earns one for each worthySteps.
	firstCredit, mostCredit = 8, 1 << 12
	worthySteps             = 1500
	failureCost             = 3
	// A peek gives up beyond so many steps, or numbers and pairs.
	peekSteps, peekSize = 1000, 64
	// Calls that are being timed nest on Go's stack.
	deepestTiming, deepestTimingOfOne = 64, 4
	mostRecollections                 = 1 << 16
)

type question struct {
	function *function
	// arguments are modulated, as is a recollection's result.
	arguments string
}

type recollection struct {
	result string
	credit int
}

// A peek is an evaluation that may be taken back. The collector must not run meanwhile.
type peek struct {
	active bool
	// deadline is in steps spent.
	deadline int64
	entered  []enteredThunk
	signal   []byte
}

type enteredThunk struct {
	at   int
	code value
}

// backOut unwinds a peek.
type backOut struct{}

// recall makes a call whose arguments are in a frame.
func (m *machine) recall(f *function, fp int) (pc, frame int) {
	if m.limits.worthy == 0 || m.peek.active || m.timing == deepestTiming || f.timing == deepestTimingOfOne {
		return m.admit(f, fp), fp
	}
	f.credit--
	arguments, ok := m.peekAt(fp, len(f.inputs))
	if !ok {
		f.credit -= failureCost
		return m.admit(f, fp), fp
	}
	q := question{f, arguments}
	known, found := m.recollections[q]
	var v value
	if found {
		d, _ := demodulate(known.result) // It was modulated here.
		m.makeRoom(2*peekSize, fp)
		v = m.valueOf(d)
	} else {
		v, known = m.time(q, fp)
	}
	f.credit = min(f.credit+known.credit, mostCredit)
	return m.leave(v, fp)
}

// time runs a call to its end, and remembers it if it was worth that.
func (m *machine) time(q question, fp int) (v value, learnt recollection) {
	f := q.function
	n := len(q.function.inputs)
	m.growStack(fp + 1 + frameHeader + n)
	copy(m.stack[fp+1+frameHeader:], m.stack[fp:fp+n])
	inner := m.push(haltAt, fp, 1, 0)
	pc := m.admit(f, inner)
	before := m.running()
	m.timing, f.timing = m.timing+1, f.timing+1
	m.execute(pc, inner)
	m.timing, f.timing = m.timing-1, f.timing-1

	if credit := int(min((m.running()-before)/m.limits.worthy, mostCredit)); credit > 0 {
		if result, ok := m.peekAt(fp, 1); ok {
			if len(m.recollections) == mostRecollections {
				clear(m.recollections)
			}
			learnt = recollection{result, credit}
			m.recollections[q] = learnt
		}
	}
	return m.stack[fp], learnt // The peek may have moved it.
}

// peekAt modulates the values in the first n slots of a frame, if they are small data and soon evaluated.
func (m *machine) peekAt(fp, n int) (signal string, ok bool) {
	m.makeRoom(8*peekSteps, fp+n)
	p := &m.peek
	held := len(m.held)
	p.active, p.deadline, p.entered, p.signal = true, m.running()+peekSteps, p.entered[:0], p.signal[:0]
	m.reserve = m.reserve + m.fuel
	m.fuel = 0 // The next call takes only a peek's worth.
	defer func() {
		p.active = false
		m.held = m.held[:held]
		switch cause := recover().(type) {
		case nil:
		case backOut:
			// The last go first, as they may wait for the result of an earlier one.
			for _, thunk := range slices.Backward(p.entered) {
				if m.chase(tagged(tagThunk, thunk.at)).is(tagThunk) {
					m.heap[thunk.at] = thunk.code
				}
			}
		default:
			panic(cause)
		}
	}()
	r := reader{machine: m, base: fp + n, most: peekSize}
	for i := range n {
		p.signal = modulate(p.signal, r.read(m.stack[fp+i], 0))
	}
	return string(p.signal), true
}

// checkPeek backs out of a peek that takes too long.
func (m *machine) checkPeek() {
	if m.peek.active && m.running() > m.peek.deadline {
		panic(backOut{})
	}
}

// abandonPeek backs out of a peek, if there is one.
func (m *machine) abandonPeek() {
	if m.peek.active {
		panic(backOut{})
	}
}
