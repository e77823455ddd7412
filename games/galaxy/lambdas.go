package galaxy

import (
	"cmp"
	"slices"
)

// The contest's program was made by turning lambdas into combinators, which mostly just
// pass arguments to where they are used. This file recovers the lambdas: it applies
// each combinator that needs another argument to a fresh variable, and reduces the
// result.

// A graphNode is a node of a definition that is being reduced.
type graphNode struct {
	// A node is either an atom, or left applied to right.
	atom        *term
	left, right *graphNode
	// missingArguments is, in a reduced node, how many more arguments the combinator at its
	// head needs. It is 0 if the head is not a combinator.
	missingArguments int8
	combinator       primitive
	reduced          *graphNode
	normal           *term
}

// A reducer reduces one definition. Some definitions have no normal form, so it stops
// when budget runs out.
type reducer struct {
	*machine
	budget, depth int
	spare         []graphNode
}

const (
	// maxVariables limits the length of term.free, which is slow to merge when long.
	maxVariables = 64
	// wordsPerTerm is the approximate memory for one token, with its node and its map
	// entry.
	wordsPerTerm = 24
)

// definition returns the term of a definition, with its lambdas recovered if that is possible.
func (m *machine) definition(index int64) *term {
	if m.definitions[index] == nil {
		e := m.program.definitions[index].expression
		m.countCode(wordsPerTerm * len(e.codes))
		m.terms.owner = int32(index)
		r := reducer{machine: m, budget: 1000 + 32*len(e.codes), spare: m.nodePool}
		t := r.normalise(fold(e, func(of token) *graphNode { return r.leaf(m.resolve(of)) }, r.newNode))
		if r.budget < 0 {
			t = fold(e, m.resolve, m.terms.application)
		}
		m.definitions[index] = t
	}
	return m.definitions[index]
}

// resolve returns a token's atom, and follows names that are only aliases of another
// atom.
func (m *machine) resolve(of token) *term {
	const maxChainLength = 8
	for range maxChainLength {
		if of.kind != global || len(m.program.definitions[of.n].codes) > 1 {
			break
		}
		for only := range m.program.definitions[of.n].backward() {
			of = only
		}
	}
	return m.terms.atom(of)
}

func (r *reducer) newNode(left, right *graphNode) *graphNode {
	if len(r.spare) == 0 {
		r.spare = make([]graphNode, 64)
	}
	r.spend(1)
	n := &r.spare[0]
	*n = graphNode{left: left, right: right}
	r.spare = r.spare[1:]
	return n
}

func (r *reducer) leaf(atom *term) *graphNode {
	n := r.newNode(nil, nil)
	n.atom = atom
	n.reduced = n
	if p := primitive(atom.n); atom.kind == builtin && p.isCombinator() {
		n.combinator = p
		n.missingArguments = int8(primitives[p].arity)
	}
	return n
}

// descend reports whether the budget allows another level. If so, the caller must
// decrement depth afterwards.
func (r *reducer) descend() bool {
	r.budget--
	if r.depth > maxTermDepth {
		r.budget = -1
	}
	if r.budget >= 0 {
		r.depth++
	}
	return r.budget >= 0
}

// reduce rewrites the combinator at a node's head for as long as the combinator has all
// its arguments.
func (r *reducer) reduce(n *graphNode) *graphNode {
	if n.reduced != nil || !r.descend() {
		return cmp.Or(n.reduced, n)
	}
	f := r.reduce(n.left)
	z := n.right
	if f.missingArguments == 1 {
		n.reduced = r.reduce(r.contract(f, z))
	} else {
		n.left = f
		n.combinator = f.combinator
		n.missingArguments = max(0, f.missingArguments-1)
		n.reduced = n
	}
	r.depth--
	return n.reduced
}

// contract gives a combinator its last argument.
func (r *reducer) contract(f, z *graphNode) *graphNode {
	switch f.combinator {
	case primT:
		return f.right
	case primS:
		return r.newNode(r.newNode(f.left.right, z), r.newNode(f.right, z))
	case primC:
		return r.newNode(r.newNode(f.left.right, z), f.right)
	case primB:
		return r.newNode(f.left.right, r.newNode(f.right, z))
	}
	return z
}

// normalise returns the normal form of a node. The result is meaningless once budget is
// negative.
func (r *reducer) normalise(n *graphNode) *term {
	n = r.reduce(n)
	if n.normal != nil {
		return n.normal
	}
	if !r.descend() {
		return r.terms.primitive(primNil)
	}
	switch {
	case n.atom != nil && (n.missingArguments == 0 || n.combinator <= primF):
		n.normal = n.atom
	case n.missingArguments > 0:
		v := r.terms.variable()
		n.normal = r.abstract(v, r.normalise(r.newNode(n, r.leaf(v))))
	default:
		n.normal = r.terms.application(r.normalise(n.left), r.normalise(n.right))
	}
	r.depth--
	if n.normal.depth > maxTermDepth || len(n.normal.free) > maxVariables {
		r.budget = -1
	}
	return n.normal
}

// abstract returns the lambda that binds v in body. It turns every form of true and
// false into the primitive, on which the machine can branch directly.
func (r *reducer) abstract(v, body *term) *term {
	switch {
	case body.kind == lambda && body.right == v:
		return r.terms.primitive(primT)
	case body.kind == lambda && body.right == body.left:
		return r.terms.primitive(primF)
	}
	return r.terms.lambda(v, body)
}

// lambdaOf returns a primitive as a lambda, for use when the primitive is passed as a
// value.
func (ts *terms) lambdaOf(p primitive) *term {
	variables := []*term{ts.variable(), ts.variable(), ts.variable()}
	x := variables[0]
	y := variables[1]
	z := variables[2]
	ap := ts.application
	variables = variables[:primitives[p].arity]
	var body *term
	switch p {
	case primT, primI:
		body = x
	case primF:
		body = y
	case primS:
		body = ap(ap(x, z), ap(y, z))
	case primC:
		body = ap(ap(x, z), y)
	case primB:
		body = ap(x, ap(y, z))
	default:
		body = ts.primitive(p)
		for _, v := range variables {
			body = ap(body, v)
		}
	}
	for _, v := range slices.Backward(variables) {
		body = ts.lambda(v, body)
	}
	return body
}
