package galaxy

import "slices"

// This file picks the instructions for each form of term. The language has no
// conditionals or pattern matching, only applications that are used like them. So the
// generated code checks that the value is a boolean or a pair, and otherwise does an
// ordinary application.

// compute emits the code that computes t, whether or not t is shared.
func (c *compiler) compute(t *term, to operand) {
	switch t.kind {
	case global:
		if v, ok := c.literal(c.program.definitions[t.n].expression); ok {
			c.move(c.addConstant(v), to)
		} else {
			c.emitValue(c.definition(t.n), to)
		}
	case lambda:
		f := c.functionOf(t)
		c.emitInto(instruction{op: opPartial, function: f, arguments: c.fetchLater(f.inputs[:f.captured])}, to)
	default:
		head := t.left
		arguments := []*term{t.right}
		for c.isPartial(head) || head.kind == application && c.uses[head] == 1 {
			arguments = append(arguments, head.right)
			head = head.left
		}
		slices.Reverse(arguments)
		c.computeCall(call{head, arguments}, to)
	}
}

// A call is a head term and its arguments.
type call struct {
	head      *term
	arguments []*term
}

// upTo splits off the arguments after the first n.
func (k call) upTo(n int) (first call, rest []*term) {
	return call{k.head, k.arguments[:n]}, k.arguments[n:]
}

func (c *compiler) computeCall(k call, to operand) {
	f := c.callee(k.head)
	arity := 0
	given := len(k.arguments)
	if f != nil {
		arity = len(f.inputs)
	}
	// The arity of a variable is not known.
	extra := given - arity
	plain := k.head.kind != variable || extra <= 2 || slices.Contains(k.arguments[:2], k.head)
	switch {
	case extra < 0:
		c.emitPartial(f, k, to)
	case extra == 0 && k.head.kind == builtin && !primitive(k.head.n).isCombinator():
		c.computePrimitive(k, to)
	case extra == 0:
		c.emit(instruction{op: opCall, to: to, function: f, arguments: c.fetchLater(k.arguments)})
	case plain && extra%2 == 0:
		condition, branches := k.upTo(given - 2)
		c.emitBranch(condition, branches, to)
	case plain && c.isPattern(k.arguments[given-1]):
		pair, pattern := k.upTo(given - 1)
		c.match(c.fetchCall(pair), pattern[0], to)
	default:
		first, rest := k.upTo(arity)
		c.applyTo(c.fetchCall(first), rest, to)
	}
}

func (c *compiler) fetchCall(k call) operand {
	if len(k.arguments) == 0 {
		return c.fetch(k.head, needNow)
	}
	slot := c.newSlot()
	c.computeCall(k, slot)
	return slot
}

func (c *compiler) applyTo(f operand, arguments []*term, to operand) {
	c.emit(instruction{op: opApply, to: to, x: f, arguments: c.fetchLater(arguments)})
}

func (c *compiler) emitPartial(f *function, k call, to operand) {
	if stage := c.firstStage(f); stage != nil && len(k.arguments) >= len(stage.inputs) {
		c.applyTo(c.constantOf(k.head), k.arguments, to)
	} else {
		c.emitInto(instruction{op: opPartial, function: f, arguments: c.fetchLater(k.arguments)}, to)
	}
}

func (c *compiler) computePrimitive(k call, to operand) {
	arithmetic := func(op opcode, a, b *term) {
		c.emitInto(instruction{op: op, x: c.fetch(a, needNow), y: c.fetch(b, needNow)}, to)
	}
	first := k.arguments[0]
	last := k.arguments[len(k.arguments)-1]
	switch primitive(k.head.n) {
	case primAdd:
		arithmetic(opAdd, first, last)
	case primMul:
		arithmetic(opMul, first, last)
	case primDiv:
		arithmetic(opDiv, first, last)
	case primNeg:
		arithmetic(opMul, first, c.terms.atom(token{number, -1}))
	case primCons:
		c.emitInto(instruction{op: opPair, x: c.fetch(first, needLater), y: c.fetch(last, needLater)}, to)
	case primCar:
		c.project(first, primT, to)
	case primCdr:
		c.project(first, primF, to)
	default:
		c.emitBranch(k, []*term{c.terms.primitive(primT), c.terms.primitive(primF)}, to)
	}
}

// test returns the test instruction for a call that always gives true or false.
func (c *compiler) test(k call) (in instruction, ok bool) {
	switch given := len(k.arguments); {
	case given == 1 && k.head.is(primIsNil):
		return instruction{op: opIfNil, x: c.fetch(k.arguments[0], needNow)}, true
	case given == 2 && k.head.is(primEq):
		in.op = opIfEqual
	case given == 2 && k.head.is(primLt):
		in.op = opIfLess
	default:
		return in, false
	}
	in.x = c.fetch(k.arguments[0], needNow)
	in.y = c.fetch(k.arguments[1], needNow)
	return in, true
}

// emitBranch emits the application of a probable condition to two branches.
func (c *compiler) emitBranch(condition call, branches []*term, to operand) {
	in, sure := c.test(condition)
	if !sure {
		in = instruction{op: opIfTrue, x: c.fetchCall(condition)}
	}
	test := c.emit(in)
	c.emitValue(branches[0], to)
	defer c.jumpToEnd(to)()
	c.code[test].jump = c.here()
	c.emitValue(branches[1], to)
	if !sure {
		defer c.jumpToEnd(to)()
		c.code[test].other = c.here()
		c.applyTo(in.x, branches, to)
	}
}

// jumpToEnd ends a branch with a jump. Calling patch points the jump at the next
// instruction.
func (c *compiler) jumpToEnd(to operand) (patch func()) {
	if to == tail {
		return func() {}
	}
	jump := c.emit(instruction{op: opJump})
	return func() { c.code[jump].jump = c.here() }
}

// isPattern reports whether a term is a function of two arguments that is used only here.
func (c *compiler) isPattern(t *term) bool {
	return t.kind == lambda && t.right.kind == lambda && c.uses[t] == 1 && c.uses[t.right] == 1
}

// match emits the application of a probable pair to a pattern. The pattern's body runs
// in the current frame.
func (c *compiler) match(pair operand, pattern *term, to operand) {
	first := pattern.left
	second := pattern.right.left
	body := pattern.right.right
	if !c.isAvailable(first) {
		c.given[first] = c.newSlot()
		c.given[second] = c.newSlot()
	}
	test := c.emit(instruction{op: opUnpair, to: c.given[first], x: pair})
	c.emitValue(body, to)
	c.emitFallback(test, pattern, to)
}

// project emits car (picker is primT) or cdr (picker is primF).
func (c *compiler) project(pair *term, picker primitive, to operand) {
	halves := [...]operand{primT: c.newSlot(), primF: c.newSlot()}
	test := c.emit(instruction{op: opUnpair, to: halves[0], x: c.fetch(pair, needNow)})
	c.move(halves[picker], to)
	c.emitFallback(test, c.terms.primitive(picker), to)
}

func (c *compiler) emitFallback(test int, argument *term, to operand) {
	defer c.jumpToEnd(to)()
	c.code[test].other = c.here()
	c.applyTo(c.code[test].x, []*term{argument}, to)
}
