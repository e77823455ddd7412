package galaxy

// The heap is a slice of integers with its own copying collector, so Go's collector has
// no pointers to scan. Every word on the heap and on the stack is a valid value.

const firstHeap = 1 << 17

// allocate never collects, so it moves no value. Callers that can allow a collection
// call makeRoom first.
func (m *machine) allocate(words int) (at int) {
	if m.used+words > len(m.heap) {
		m.checkHeap(m.used + words)
		m.heap = append(m.heap, make([]value, max(words, len(m.heap)/8))...)
	}
	at = m.used
	m.used += words
	return at
}

func (m *machine) newPair(tag, first, second value) value {
	at := m.allocate(2)
	m.heap[at] = first
	m.heap[at+1] = second
	return tagged(tag, at)
}

func (m *machine) newNumber(n int64) value {
	if v := small(n); v.small() == n {
		return v
	}
	return m.newPair(tagWide, small(n>>32), small(int64(uint32(n))))
}

func (m *machine) numberIn(v value) int64 {
	if v.isSmall() {
		return v.small()
	}
	return m.heap[v.index()].small()<<32 | m.heap[v.index()+1].small()
}

// deref replaces a thunk that has been evaluated with its result.
func (m *machine) deref(v value) value {
	for v.is(tagThunk) {
		result := m.heap[v.index()]
		if result.is(tagCode) || result == inProgress {
			break
		}
		v = result
	}
	return v
}

func (m *machine) checkHeap(words int) {
	if words > m.limits.heap+m.limits.heap/4 {
		m.outOfMemory()
	}
}

func (m *machine) outOfMemory() {
	m.failf("it needs too much memory: the limit is %d MB of live data", m.limits.heap*wordBytes>>20)
}

// makeRoom collects garbage if fewer than words are free. The stack is in use up to
// top.
func (m *machine) makeRoom(words, top int) {
	if m.used+words > len(m.heap) {
		m.collect(words, top)
	}
}

// collect is Cheney's algorithm. It also replaces each evaluated thunk with its result.
func (m *machine) collect(wanted, top int) {
	m.abortSpeculation()
	if cap(m.spare) < m.used {
		m.spare = make([]value, 0, len(m.heap))
	}
	m.spare = m.spare[:0]
	for _, group := range [][]value{m.stack[:top], m.constants, m.roots} {
		for i, v := range group {
			group[i] = m.evacuate(v)
		}
	}
	for i := 0; i < len(m.spare); i++ {
		if v := m.spare[i]; !v.isSmall() {
			m.spare[i] = m.evacuate(v)
		}
	}
	// A new frame does not clear its slots, so the unused stack must not point into the old
	// heap.
	clear(m.stack[top:])
	m.heap, m.spare, m.used = m.spare[:cap(m.spare)], m.heap, len(m.spare)

	needed := m.used + wanted
	if needed > m.limits.heap {
		m.outOfMemory()
	}
	// Grow the heap, so that several times this collection's work is done before the next
	// collection.
	if target := min(2*needed+len(m.stack)+len(m.constants), m.limits.heap+m.limits.heap/4); target > len(m.heap) {
		grown := make([]value, min(2*target, m.limits.heap+m.limits.heap/4))
		copy(grown, m.heap[:m.used])
		m.heap = grown
		m.spare = nil
	}
	m.spend(m.used / 8)
}

func (m *machine) evacuate(v value) value {
	for {
		tag := v & tagMask
		if v.isSmall() || tag < tagPair || tag > tagWide {
			return v
		}
		at := v.index()
		size := 2
		switch first := m.heap[at]; {
		case first.is(tagMoved):
			return tagged(tag, first.index())
		case tag == tagPartial:
			size += int(m.heap[at+1].small())
		case tag != tagThunk:
		case first.is(tagCode):
			size = 1 + len(m.functions[first.index()].inputs)
		case first == inProgress:
			size = 1
		default:
			v = first
			continue
		}
		to := len(m.spare)
		m.spare = append(m.spare, m.heap[at:at+size]...)
		m.heap[at] = tagged(tagMoved, to)
		return tagged(tag, to)
	}
}
