package galaxy

import "context"

// A result is what a program returns for a state and an event.
type result struct {
	flag  int64
	state *datum
	// data is a list of images if the flag is 0, and otherwise a request for the contest's server.
	data  *datum
	steps int64
}

func (r result) isRequest() bool { return r.flag != 0 }

func (r result) whole() *datum { return listOf(numberOf(r.flag), r.state, r.data) }

// An evaluationDepth is how much of a result is evaluated. The images are usually most
// of a click's work.
type evaluationDepth bool

const (
	stateOnly evaluationDepth = false
	withData  evaluationDepth = true
)

// interact makes one step of the protocol.
func (m *machine) interact(ctx context.Context, state, event *datum, wanted evaluationDepth) (r result, err error) {
	steps, err := m.guard(ctx, func() {
		reader := reader{machine: m, maxCount: maxDatumSize}
		m.roots = append(m.roots, m.suspendCall(state, event))
		flag := reader.read(m.nextItem(), 0)
		if !flag.isNumber() {
			m.failf("the flag of its result is not a number")
		}
		r.flag = flag.number
		r.state = reader.read(m.nextItem(), 0)
		if data := m.nextItem(); wanted == withData {
			reader.spare = m.resultBuffer
			r.data = reader.read(data, 0)
		}
		if m.run(m.roots[0], 0) != null {
			m.failf(badResultShape)
		}
	})
	r.steps = steps
	return r, err
}

const badResultShape = "its result is not a list of three: flag, state and data"

// suspendCall returns a thunk that applies the program's entry to two values.
func (m *machine) suspendCall(state, event *datum) value {
	if m.entry == nil {
		s := m.terms.variable()
		e := m.terms.variable()
		entry := m.terms.atom(token{global, int64(m.program.entry)})
		m.entry = m.newFunction([]*term{s, e}, m.terms.application(m.terms.application(entry, s), e))
	}
	// Collect here if needed: a program that only returns its arguments never triggers a
	// collection itself.
	m.makeRoom(1, 0)
	first := m.valueOf(state)
	second := m.valueOf(event)
	at := m.allocate(3)
	m.heap[at] = tagged(tagCode, m.entry.index)
	m.heap[at+1] = first
	m.heap[at+2] = second
	return tagged(tagThunk, at)
}

// nextItem removes the first item from the result list, which is m.roots[0].
func (m *machine) nextItem() value {
	list := m.run(m.roots[0], 0)
	if !list.is(tagPair) {
		m.failf(badResultShape)
	}
	m.roots[0] = m.heap[list.index()+1]
	return m.heap[list.index()]
}

// valueOf copies data to the heap.
func (m *machine) valueOf(d *datum) value {
	if d == nil {
		return null
	}
	if d.isNumber() {
		return m.newNumber(d.number)
	}
	first := m.newPair(tagPair, null, null)
	for at := first.index(); ; d = d.tail {
		head := m.valueOf(d.head)
		m.heap[at] = head
		if !d.tail.isPair() {
			end := m.valueOf(d.tail)
			m.heap[at+1] = end
			return first
		}
		next := m.newPair(tagPair, null, null)
		m.heap[at+1] = next
		at = next.index()
	}
}

// A reader evaluates values all the way down to data.
type reader struct {
	*machine
	// base is where the free stack begins.
	base int
	// count is the numbers and pairs read so far.
	count, maxCount int
	spare           []datum
}

func (r *reader) read(v value, depth int) (d *datum) {
	if depth > maxDatumDepth {
		r.programErrorf(haltAt, "its result nests too deep: the limit is %d levels", maxDatumDepth)
	}
	for place := &d; ; {
		v = r.deref(v)
		if v.is(tagThunk) {
			v = r.run(v, r.base)
		}
		switch {
		case v == null:
			return d
		case v.isNumber():
			*place = r.newDatum(datum{number: r.numberIn(v)})
			return d
		case !v.is(tagPair):
			r.programErrorf(haltAt, "its result holds a function, where only numbers, nil and pairs may be")
		}
		last := len(r.roots)
		r.roots = append(r.roots, r.heap[v.index()+1])
		pair := r.newDatum(datum{pair: true, head: r.read(r.heap[v.index()], depth+1)})
		*place = pair
		place = &pair.tail
		v = r.roots[last]
		r.roots = r.roots[:last]
	}
}

func (r *reader) newDatum(d datum) *datum {
	r.count++
	if r.count > r.maxCount {
		r.programErrorf(haltAt, "its result is too large, and may be endless: the limit is %d numbers and pairs", r.maxCount)
	}
	if len(r.spare) == 0 {
		r.spare = make([]datum, min(16+r.count, 1024))
	}
	r.spend(1)
	place := &r.spare[0]
	*place = d
	r.spare = r.spare[1:]
	return place
}
