package galaxy

import (
	"math"
	"slices"
)

// A function is a supercombinator: code whose only inputs are its arguments.
// It is compiled when it is first entered.
type function struct {
	// entry is its first instruction, and room the stack that it needs. Until it is
	// compiled, no stack is large enough.
	entry, room int
	index       int
	// credit is for remembering its calls, and timing counts those that are being timed.
	credit, timing int
	// inputs are the terms that it captures, and then its parameters.
	inputs []*term
	body   *term
	// lambda is nil in the code of a thunk.
	lambda   *term
	captured int
	// stage is what firstStage found, if it was asked.
	stage *function
	asked bool
}

func (m *machine) newFunction(inputs []*term, body *term) *function {
	f := &function{room: math.MaxInt32, index: len(m.functions), credit: firstCredit, inputs: inputs, body: body}
	m.functions = append(m.functions, f)
	m.grewBy(len(inputs))
	return f
}

// functionOf lifts a lambda, and those directly within it, into one function.
func (m *machine) functionOf(t *term) *function {
	switch {
	case t.function != nil:
	case t.kind == builtin:
		t.function = m.functionOf(m.terms.lambdaOf(primitive(t.n)))
		t.function.asked = true // No primitive does anything before it has all its arguments.
	default:
		var parameters []*term
		body := t
		for ; body.kind == lambda; body = body.right {
			parameters = append(parameters, body.left)
		}
		captured := m.outerParts(body, t.free)
		t.function = m.newFunction(slices.Concat(captured, parameters), body)
		t.function.lambda = t
		t.function.captured = len(captured)
	}
	return t.function
}

// outerParts lists the largest parts of a body that depend only on variables from
// outside. They are computed outside too, and so only once for all calls.
func (m *machine) outerParts(body *term, outside []*term) (parts []*term) {
	seen := map[*term]bool{}
	var visit func(*term)
	visit = func(t *term) {
		if t.closed() || seen[t] {
			return
		}
		seen[t] = true
		if t.within(outside) {
			parts = append(parts, t)
		} else {
			m.eachPart(t, visit)
		}
	}
	if len(outside) > 0 {
		visit(body)
	}
	return parts
}

// firstStage is nil unless f does some work that needs only its first arguments.
// It is then the function of those, which returns a closure over that work. A
// partial application uses it, so that all later calls share the work.
func (m *machine) firstStage(f *function) *function {
	if f.asked {
		return f.stage
	}
	isWork := func(t *term) bool { return t.kind != variable && !t.within(f.lambda.free) }
	for rest, taken := f.lambda.right, f.captured+1; taken < len(f.inputs); rest, taken = rest.right, taken+1 {
		if slices.ContainsFunc(m.outerParts(f.body, rest.free), isWork) {
			f.stage = m.newFunction(f.inputs[:taken], rest)
			f.stage.lambda = f.lambda
			f.stage.asked = true
			break
		}
	}
	f.asked = true
	return f.stage
}

// callee returns the function that an atom is known to be, or nil.
func (m *machine) callee(t *term) *function {
	if t.kind == global && !m.program.definitions[t.n].isPair() {
		t = m.definition(t.n)
	}
	if t.kind == lambda && t.closed() || t.kind == builtin && !t.is(primNil) {
		return m.functionOf(t)
	}
	return nil
}

// isIdle reports whether a term is a known function with too few arguments to do
// any work. Such a term need not be shared.
func (m *machine) isIdle(t *term) bool {
	const deepestQuestion, mostArguments = 16, 16
	if t.asked || t.kind != application {
		return t.idle
	}
	t.asked = true
	head, given := t, 0
	for ; head.kind == application && given < mostArguments; head = head.left {
		given++
	}
	// No is always a safe answer, as to a question that leads back to itself.
	if f := m.callee(head); f != nil && given < len(f.inputs) && !m.asking[f] && len(m.asking) < deepestQuestion {
		m.asking[f] = true
		stage := m.firstStage(f)
		delete(m.asking, f)
		t.idle = stage == nil || given < len(stage.inputs)
	}
	return t.idle
}

// eachPart visits the terms from which t is computed.
func (m *machine) eachPart(t *term, visit func(*term)) {
	m.spend(compilingCost)
	switch t.kind {
	case lambda:
		visit(t.right)
	case application:
		for visit(t.right); m.isIdle(t.left); visit(t.right) {
			t = t.left
		}
		visit(t.left)
	}
}
