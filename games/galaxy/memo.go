package galaxy

import "slices"

// Lazy sharing lasts for one click only, but programs often repeat an expensive call,
// such as a game's search of one board. So a machine memoises calls whose arguments and
// result are small data. The machine cannot simply evaluate the arguments, because a
// lazy argument may be infinite or faulty and never needed. It evaluates them
// speculatively, and can roll back.

const (
	// Memoising a function is tried while the function has credit. A try costs 1, plus
	// failureCost if the speculation fails. A memoised call earns 1 for every memoThreshold
	// steps.
	initialCredit        = 8
	maxCredit            = 1 << 12
	defaultMemoThreshold = 1500
	failureCost          = 3
	// A speculation is rolled back after this many steps, or this many numbers and pairs.
	maxSpeculationSteps = 1000
	maxSpeculationSize  = 64
	// These limit the depth of measureCall, which recurses on Go's stack.
	maxMeasuringDepth            = 64
	maxMeasuringDepthPerFunction = 4
	maxMemoEntries               = 1 << 16
)

type memoKey struct {
	function *function
	// arguments are modulated, as is a memo entry's result.
	arguments string
}

type memoEntry struct {
	result string
	credit int
}

// A speculation is an evaluation that can be rolled back. The collector must not run
// during a speculation.
type speculation struct {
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

// rollback is the panic value that ends a speculation.
type rollback struct{}

// callMemoised calls f on the arguments in the frame fp, and uses the memoised result
// if there is one.
func (m *machine) callMemoised(f *function, fp int) (pc, frame int) {
	if m.limits.memoThreshold == 0 || m.speculation.active || m.measuring == maxMeasuringDepth || f.measuring == maxMeasuringDepthPerFunction {
		return m.enterFunction(f, fp), fp
	}
	f.credit--
	arguments, ok := m.speculate(fp, len(f.inputs))
	if !ok {
		f.credit -= failureCost
		return m.enterFunction(f, fp), fp
	}
	key := memoKey{f, arguments}
	entry, found := m.memo[key]
	var v value
	if found {
		d, _ := demodulate(entry.result) // The result came from modulate, so it is valid.
		m.makeRoom(2*maxSpeculationSize, fp)
		v = m.valueOf(d)
	} else {
		v, entry = m.measureCall(key, fp)
	}
	f.credit = min(f.credit+entry.credit, maxCredit)
	return m.popFrame(v, fp)
}

// measureCall runs a call to its end, and memoises the result if the call took enough
// steps.
func (m *machine) measureCall(key memoKey, fp int) (v value, entry memoEntry) {
	f := key.function
	n := len(key.function.inputs)
	m.growStack(fp + 1 + frameHeader + n)
	copy(m.stack[fp+1+frameHeader:], m.stack[fp:fp+n])
	inner := m.pushFrame(haltAt, fp, 1, 0)
	pc := m.enterFunction(f, inner)
	before := m.stepsRun()
	m.measuring++
	f.measuring++
	m.execute(pc, inner)
	m.measuring--
	f.measuring--

	if credit := int(min((m.stepsRun()-before)/m.limits.memoThreshold, maxCredit)); credit > 0 {
		if result, ok := m.speculate(fp, 1); ok {
			if len(m.memo) == maxMemoEntries {
				clear(m.memo)
			}
			entry = memoEntry{result, credit}
			m.memo[key] = entry
		}
	}
	return m.stack[fp], entry // Read the result again, because speculate may have run the collector.
}

// speculate evaluates and modulates the first n slots of a frame. ok is false if the
// values are not small data, or take too many steps.
func (m *machine) speculate(fp, n int) (signal string, ok bool) {
	m.makeRoom(8*maxSpeculationSteps, fp+n)
	p := &m.speculation
	roots := len(m.roots)
	p.active = true
	p.deadline = m.stepsRun() + maxSpeculationSteps
	p.entered = p.entered[:0]
	p.signal = p.signal[:0]
	m.reserve += m.fuel
	m.fuel = 0 // The next refuel then gives only a speculation's share.
	defer func() {
		p.active = false
		m.roots = m.roots[:roots]
		switch cause := recover().(type) {
		case nil:
		case rollback:
			// Restore the thunks in reverse order, because a later thunk may point to an earlier
			// one.
			for _, thunk := range slices.Backward(p.entered) {
				if m.deref(tagged(tagThunk, thunk.at)).is(tagThunk) {
					m.heap[thunk.at] = thunk.code
				}
			}
		default:
			panic(cause)
		}
	}()
	r := reader{machine: m, base: fp + n, maxCount: maxSpeculationSize}
	for i := range n {
		p.signal = modulate(p.signal, r.read(m.stack[fp+i], 0))
	}
	return string(p.signal), true
}

// checkSpeculation rolls back a speculation that has passed its deadline.
func (m *machine) checkSpeculation() {
	if m.speculation.active && m.stepsRun() > m.speculation.deadline {
		panic(rollback{})
	}
}

// abortSpeculation rolls back the current speculation, if there is one.
func (m *machine) abortSpeculation() {
	if m.speculation.active {
		panic(rollback{})
	}
}
