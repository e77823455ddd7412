package galaxy

import (
	"math"
	"slices"
)

// A function is a supercombinator: code whose only inputs are its arguments.
// It is compiled when it is first entered.
type function struct {
	// entry is the first instruction, and stackWords is the stack space needed. Until the
	// function is compiled, stackWords is huge, so that enterFunction calls prepare.
	entry, stackWords int
	index             int
	// credit decides whether calls are memoised (see memo.go). measuring counts the calls
	// inside measureCall.
	credit, measuring int
	// inputs are the captured terms, followed by the parameters.
	inputs []*term
	body   *term
	// lambda is nil in the code of a thunk.
	lambda   *term
	captured int
	// stage caches the result of firstStage, if stageKnown is true.
	stage      *function
	stageKnown bool
}

func (m *machine) newFunction(inputs []*term, body *term) *function {
	f := &function{stackWords: math.MaxInt32, index: len(m.functions), credit: initialCredit, inputs: inputs, body: body}
	m.functions = append(m.functions, f)
	m.countCode(len(inputs))
	return f
}

// functionOf lifts a lambda, with the lambdas directly inside it, into one function.
func (m *machine) functionOf(t *term) *function {
	switch {
	case t.function != nil:
	case t.kind == builtin:
		t.function = m.functionOf(m.terms.lambdaOf(primitive(t.n)))
		t.function.stageKnown = true // No primitive does anything before it has all its arguments.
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

// outerParts lists the largest parts of body that depend only on the variables in
// outside. These parts are computed outside the function, once for all calls.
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

// firstStage returns nil, unless part of f's work needs only f's first arguments. Then
// it returns a function of these arguments, whose result is a closure over that work. A
// partial application calls this function, so that all later calls share the work.
func (m *machine) firstStage(f *function) *function {
	if f.stageKnown {
		return f.stage
	}
	isWork := func(t *term) bool { return t.kind != variable && !t.within(f.lambda.free) }
	for rest, taken := f.lambda.right, f.captured+1; taken < len(f.inputs); rest, taken = rest.right, taken+1 {
		if slices.ContainsFunc(m.outerParts(f.body, rest.free), isWork) {
			f.stage = m.newFunction(f.inputs[:taken], rest)
			f.stage.lambda = f.lambda
			f.stage.stageKnown = true
			break
		}
	}
	f.stageKnown = true
	return f.stage
}

// callee returns the function that t is known to be, or nil.
func (m *machine) callee(t *term) *function {
	if t.kind == global && !m.program.definitions[t.n].isPair() {
		t = m.definition(t.n)
	}
	if t.kind == lambda && t.closed() || t.kind == builtin && !t.is(primNil) {
		return m.functionOf(t)
	}
	return nil
}

// isPartial reports whether a term is a known function with too few arguments to do
// any work. Such a term need not be shared.
func (m *machine) isPartial(t *term) bool {
	const (
		maxQueryDepth = 16
		maxArguments  = 16
	)
	if t.partialKnown || t.kind != application {
		return t.partial
	}
	t.partialKnown = true
	head := t
	given := 0
	for ; head.kind == application && given < maxArguments; head = head.left {
		given++
	}
	// False is always a safe result, so use false for a query that is recursive or too
	// deep.
	if f := m.callee(head); f != nil && given < len(f.inputs) && !m.findingStage[f] && len(m.findingStage) < maxQueryDepth {
		m.findingStage[f] = true
		stage := m.firstStage(f)
		delete(m.findingStage, f)
		t.partial = stage == nil || given < len(stage.inputs)
	}
	return t.partial
}

// eachPart visits the terms from which t is computed.
func (m *machine) eachPart(t *term, visit func(*term)) {
	m.spend(compilingCost)
	switch t.kind {
	case lambda:
		visit(t.right)
	case application:
		for visit(t.right); m.isPartial(t.left); visit(t.right) {
			t = t.left
		}
		visit(t.left)
	}
}
