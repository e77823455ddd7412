package galaxy

import (
	"cmp"
	"slices"
)

// A program was made by turning lambdas into combinators, most of whose work is
// to carry arguments to where they are used. This file undoes that, by applying
// each combinator that lacks an argument to a fresh variable and reducing.

// A knot is a node of a definition that is being reduced.
type knot struct {
	// It is an atom, or else left applied to right.
	atom        *term
	left, right *knot
	// lacks is, in a reduced knot, how many more arguments its combinator needs,
	// and 0 if it has none at its head.
	lacks      int8
	combinator primitive
	reduced    *knot
	normal     *term
}

// An untangler reduces one definition. Not every one has a normal form, so it may give up.
type untangler struct {
	*machine
	patience, depth int
	spare           []knot
}

const (
	// mostVariables bounds the cost of a term's list of them.
	mostVariables = 64
	// wordsPerTerm is about what a token costs, with its knot and its place in a map.
	wordsPerTerm = 24
)

// definition returns the term of a definition, with its lambdas recovered if that is possible.
func (m *machine) definition(index int64) *term {
	if m.definitions[index] == nil {
		e := m.program.definitions[index].expression
		m.grewBy(wordsPerTerm * len(e.codes))
		m.terms.owner = int32(index)
		u := untangler{machine: m, patience: 1000 + 32*len(e.codes), spare: m.knots}
		t := u.normalise(fold(e, func(of token) *knot { return u.leaf(m.resolve(of)) }, u.tie))
		if u.patience < 0 {
			t = fold(e, m.resolve, m.terms.application)
		}
		m.definitions[index] = t
	}
	return m.definitions[index]
}

// resolve sees through a name that only stands for another atom.
func (m *machine) resolve(of token) *term {
	const longestChain = 8
	for range longestChain {
		if of.kind != global || len(m.program.definitions[of.n].codes) > 1 {
			break
		}
		for only := range m.program.definitions[of.n].backward() {
			of = only
		}
	}
	return m.terms.atom(of)
}

func (u *untangler) tie(left, right *knot) *knot {
	if len(u.spare) == 0 {
		u.spare = make([]knot, 64)
	}
	u.spend(1)
	k := &u.spare[0]
	*k, u.spare = knot{left: left, right: right}, u.spare[1:]
	return k
}

func (u *untangler) leaf(atom *term) *knot {
	k := u.tie(nil, nil)
	k.atom, k.reduced = atom, k
	if p := primitive(atom.n); atom.kind == builtin && p.isCombinator() {
		k.combinator = p
		k.lacks = int8(primitives[p].arity)
	}
	return k
}

// descend reports whether to go on. If so, the caller must restore the depth.
func (u *untangler) descend() bool {
	u.patience--
	if u.depth > deepestTerm {
		u.patience = -1
	}
	if u.patience >= 0 {
		u.depth++
	}
	return u.patience >= 0
}

// reduce rewrites the combinator at a knot's head for as long as it has all its arguments.
func (u *untangler) reduce(k *knot) *knot {
	if k.reduced != nil || !u.descend() {
		return cmp.Or(k.reduced, k)
	}
	f := u.reduce(k.left)
	z := k.right
	if f.lacks == 1 {
		k.reduced = u.reduce(u.contract(f, z))
	} else {
		k.left, k.combinator, k.lacks, k.reduced = f, f.combinator, max(0, f.lacks-1), k
	}
	u.depth--
	return k.reduced
}

// contract gives a combinator its last argument.
func (u *untangler) contract(f, z *knot) *knot {
	switch f.combinator {
	case primT:
		return f.right
	case primS:
		return u.tie(u.tie(f.left.right, z), u.tie(f.right, z))
	case primC:
		return u.tie(u.tie(f.left.right, z), f.right)
	case primB:
		return u.tie(f.left.right, u.tie(f.right, z))
	}
	return z
}

// normalise returns nothing of use once the patience is below zero.
func (u *untangler) normalise(k *knot) *term {
	k = u.reduce(k)
	if k.normal != nil {
		return k.normal
	}
	if !u.descend() {
		return u.terms.primitive(primNil)
	}
	switch {
	case k.atom != nil && (k.lacks == 0 || k.combinator <= primF):
		k.normal = k.atom
	case k.lacks > 0:
		v := u.terms.variable()
		k.normal = u.abstract(v, u.normalise(u.tie(k, u.leaf(v))))
	default:
		k.normal = u.terms.application(u.normalise(k.left), u.normalise(k.right))
	}
	u.depth--
	if k.normal.depth > deepestTerm || len(k.normal.free) > mostVariables {
		u.patience = -1
	}
	return k.normal
}

// abstract knows true and false however they are spelt, as the machine branches on those at once.
func (u *untangler) abstract(v, body *term) *term {
	switch {
	case body.kind == lambda && body.right == v:
		return u.terms.primitive(primT)
	case body.kind == lambda && body.right == body.left:
		return u.terms.primitive(primF)
	}
	return u.terms.lambda(v, body)
}

// lambdaOf spells out a primitive, for when it is passed as a value.
func (ts *terms) lambdaOf(p primitive) *term {
	variables := []*term{ts.variable(), ts.variable(), ts.variable()}
	x, y, z, ap := variables[0], variables[1], variables[2], ts.application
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
