package galaxy

import "slices"

// A compiler turns one function into instructions.
//
// A term that is used once is computed where it is used. A term that is used more often
// has a slot, which a routine fills at the first use that runs.
type compiler struct {
	*machine
	// uses counts the references to each term. It does not look inside the function's
	// inputs.
	uses map[*term]int
	// given has the slots of the inputs and of the halves of pairs. shared has the slots
	// that routines fill.
	given, shared map[*term]operand
	slots         operand
	// maxCallArguments is the most arguments of any call.
	maxCallArguments int
	owner            int32
	// callers has the instructions that jump to each routine. routines lists the routines
	// that are not yet emitted.
	callers  map[routine][]int
	routines []routine
}

type routine struct {
	term *term
	need need
}

// A need is how a use needs a term: unevaluated, evaluated, or as the function's
// result.
type need uint8

const (
	needLater need = iota
	needNow
	needReturned
)

func (m *machine) compile(f *function) {
	c := compiler{
		machine: m, uses: map[*term]int{}, given: map[*term]operand{}, shared: map[*term]operand{},
		callers: map[routine][]int{}, owner: f.body.owner,
	}
	entry := len(m.code)
	for _, input := range f.inputs {
		c.given[input] = c.newSlot()
	}
	c.count(f.body)
	if len(c.shared) > 0 {
		c.emit(instruction{op: opClear, x: operand(len(f.inputs)), y: c.slots})
	}
	if f.lambda == nil {
		c.compute(f.body, tail)
	} else {
		c.emitValue(f.body, tail)
	}
	starts := map[routine]int{}
	for len(c.routines) > 0 {
		r := c.routines[0]
		starts[r] = len(m.code)
		c.routines = c.routines[1:]
		c.emitRoutine(r)
	}
	for r, callers := range c.callers {
		for _, caller := range callers {
			m.code[caller].jump = int32(starts[r])
		}
	}
	for i := range m.code[entry:] {
		m.code[entry+i].top = int32(c.slots)
	}
	f.entry = entry
	f.stackWords = int(c.slots) + frameHeader + c.maxCallArguments
}

func (c *compiler) count(t *term) {
	if c.isAvailable(t) || t.kind == variable {
		return
	}
	c.uses[t]++
	switch c.uses[t] {
	case 1:
		c.eachPart(t, c.count)
	case 2:
		c.shared[t] = c.newSlot()
	}
}

func (c *compiler) isAvailable(t *term) bool {
	_, given := c.given[t]
	return given || t.closed()
}

func (c *compiler) newSlot() operand {
	c.slots++
	return c.slots - 1
}

func (c *compiler) emit(in instruction) (at int) {
	c.countCode(len(in.arguments))
	in.owner = c.owner
	c.maxCallArguments = max(c.maxCallArguments, len(in.arguments))
	c.code = append(c.code, in)
	return len(c.code) - 1
}

// here returns the address of the next instruction.
func (c *compiler) here() int32 { return int32(len(c.code)) }

func (c *compiler) callRoutine(r routine, in instruction) {
	if c.callers[r] == nil {
		c.routines = append(c.routines, r)
	}
	c.callers[r] = append(c.callers[r], c.emit(in))
}

func (c *compiler) emitRoutine(r routine) {
	switch r.need {
	case needReturned:
		c.compute(r.term, tail)
	case needNow:
		result := c.newSlot()
		c.compute(r.term, result)
		c.emit(instruction{op: opFilled, to: c.shared[r.term], x: result})
	case needLater:
		c.emit(instruction{op: opFilled, to: c.shared[r.term], x: c.suspend(r.term)})
	}
}

// fetch returns the operand that holds a term. Even with needNow, the operand may hold
// a thunk.
func (c *compiler) fetch(t *term, when need) operand {
	if slot, given := c.given[t]; given {
		return slot
	}
	if t.closed() {
		return c.constantOf(t)
	}
	if slot, shared := c.shared[t]; shared {
		c.callRoutine(routine{t, when}, instruction{op: opFill, to: slot})
		return slot
	}
	if when == needLater {
		return c.suspend(t)
	}
	slot := c.newSlot()
	c.compute(t, slot)
	return slot
}

func (c *compiler) fetchLater(ts []*term) []operand {
	operands := make([]operand, len(ts))
	for i, t := range ts {
		operands[i] = c.fetch(t, needLater)
	}
	return operands
}

// emitValue emits code that evaluates t into the slot to, or returns t if to is tail.
func (c *compiler) emitValue(t *term, to operand) {
	switch slot, shared := c.shared[t]; {
	case shared && to == tail:
		// Keep a tail call as a tail call, or a loop would use up the stack.
		c.callRoutine(routine{t, needReturned}, instruction{op: opIfFilled, x: slot})
		c.move(slot, tail)
	case shared || c.isAvailable(t):
		c.move(c.fetch(t, needNow), to)
	default:
		c.compute(t, to)
	}
}

func (c *compiler) move(from, to operand) {
	if to == tail {
		c.emit(instruction{op: opReturn, x: from})
	} else {
		c.emit(instruction{op: opMove, to: to, x: from})
	}
}

// emitInto emits an instruction that writes to a slot, and adds a return if to is tail.
func (c *compiler) emitInto(in instruction, to operand) {
	in.to = to
	if to == tail {
		in.to = c.newSlot()
		defer c.move(in.to, tail)
	}
	c.emit(in)
}

// suspend emits code that builds t without evaluating anything. It makes no thunk if t
// is already a value.
func (c *compiler) suspend(t *term) operand {
	slot := c.newSlot()
	if _, _, isPair := t.operands(primCons); isPair && c.isPartial(t.left) || t.kind == lambda || c.isPartial(t) {
		c.compute(t, slot)
		return slot
	}
	if a, b, isSum := t.operands(primAdd); isSum && c.isPartial(t.left) && c.isAvailable(a) && c.isAvailable(b) {
		early := c.emit(instruction{op: opAddEarly, to: slot, x: c.fetch(a, needLater), y: c.fetch(b, needLater)})
		defer func() { c.code[early].jump = c.here() }()
	}
	inputs := c.inputsOf(t)
	c.emit(instruction{op: opThunk, to: slot, function: c.newFunction(inputs, t), arguments: c.fetchLater(inputs)})
	return slot
}

// inputsOf lists the terms that a thunk must capture: its parts that are also used
// outside the thunk.
func (c *compiler) inputsOf(thunk *term) []*term {
	var seen []*term
	inside := map[*term]int{}
	var visit func(*term)
	visit = func(t *term) {
		if t.closed() || t.kind == variable && !t.within(thunk.free) {
			return
		}
		inside[t]++
		if inside[t] == 1 {
			seen = append(seen, t)
		}
		if inside[t] == c.uses[t] {
			c.eachPart(t, visit)
		}
	}
	c.eachPart(thunk, visit)
	return slices.Clone(slices.DeleteFunc(seen, func(t *term) bool { return inside[t] == c.uses[t] }))
}
