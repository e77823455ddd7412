package galaxy

import "slices"

type kind uint8

const (
	number kind = iota
	builtin
	global
	variable
	application
	lambda
)

type primitive uint8

// The combinators come first.
const (
	primT primitive = iota
	primF
	primI
	primS
	primC
	primB
	primAdd
	primMul
	primDiv
	primNeg
	primEq
	primLt
	primCons
	primCar
	primCdr
	primIsNil
	primNil
)

// primitives has each primitive's name and arity. A pair and nil are values, which the
// machine can also apply as functions.
var primitives = [...]struct {
	name  string
	arity int
}{
	primT: {"t", 2}, primF: {"f", 2}, primI: {"i", 1}, primS: {"s", 3}, primC: {"c", 3}, primB: {"b", 3},
	primAdd: {"add", 2}, primMul: {"mul", 2}, primDiv: {"div", 2}, primNeg: {"neg", 1}, primEq: {"eq", 2}, primLt: {"lt", 2},
	primCons: {"cons", 2}, primCar: {"car", 1}, primCdr: {"cdr", 1}, primIsNil: {"isnil", 1}, primNil: {"nil", 0},
}

func primitiveNamed(name string) (primitive, bool) {
	for p := range primitives {
		if known := primitives[p].name; len(known) == len(name) && known[0] == name[0] && known == name {
			return primitive(p), true
		}
	}
	return 0, false
}

func (p primitive) isCombinator() bool { return p <= primB }

// A term is an expression of the lambda calculus. Equal applications share one term, so
// an expression that a definition repeats is computed once.
type term struct {
	kind kind
	// partial caches the result of isPartial, if partialKnown is true.
	partial, partialKnown bool
	depth                 int32
	// owner is the definition in which the term was first met.
	owner int32
	// constant is where a closed term's value is kept, and 0 until it is needed.
	constant operand
	// n is as in a token. For a variable it is a unique number.
	n int64
	// An application applies left to right. A lambda binds the variable left in the body
	// right.
	left, right *term
	// free has the variables that the term does not bind, in order of n.
	free []*term
	// function is the function of a lambda or a builtin, or nil until functionOf makes it.
	function *function
}

func (t *term) closed() bool { return len(t.free) == 0 }

func (t *term) is(p primitive) bool { return t.kind == builtin && primitive(t.n) == p }

// operands returns a and b if the term is p applied to them.
func (t *term) operands(p primitive) (a, b *term, ok bool) {
	if t.kind != application || t.left.kind != application || !t.left.left.is(p) {
		return nil, nil, false
	}
	return t.left.right, t.right, true
}

// within reports whether the term has no free variable but those given.
func (t *term) within(variables []*term) bool {
	rest := t.free
	for _, v := range variables {
		if len(rest) > 0 && rest[0] == v {
			rest = rest[1:]
		}
	}
	return len(rest) == 0
}

// terms makes the terms of one machine.
type terms struct {
	atoms        map[token]*term
	applications map[[2]*term]*term
	variables    int64
	// owner is the definition that is being read.
	owner int32
}

func (ts *terms) atom(of token) *term {
	t := ts.atoms[of]
	if t == nil {
		t = &term{kind: of.kind, n: of.n, owner: ts.owner}
		ts.atoms[of] = t
	}
	return t
}

func (ts *terms) primitive(p primitive) *term { return ts.atom(token{builtin, int64(p)}) }

func (ts *terms) variable() *term {
	ts.variables++
	v := &term{kind: variable, n: ts.variables}
	v.free = []*term{v}
	return v
}

func (ts *terms) application(f, x *term) *term {
	// Files spell a negative number as the negation of a positive one.
	if f.is(primNeg) && x.kind == number && x.n >= 0 {
		return ts.atom(token{number, -x.n})
	}
	t := ts.applications[[2]*term{f, x}]
	if t == nil {
		t = &term{kind: application, left: f, right: x, free: freeIn(f, x), depth: 1 + max(f.depth, x.depth), owner: ts.owner}
		ts.applications[[2]*term{f, x}] = t
	}
	return t
}

func (ts *terms) lambda(v, body *term) *term {
	free := slices.DeleteFunc(slices.Clone(body.free), func(other *term) bool { return other == v })
	return &term{kind: lambda, left: v, right: body, free: free, depth: 1 + body.depth, owner: ts.owner}
}

func freeIn(a, b *term) []*term {
	switch {
	case a.within(b.free):
		return b.free
	case b.within(a.free):
		return a.free
	}
	both := slices.Concat(a.free, b.free)
	slices.SortFunc(both, func(x, y *term) int { return int(x.n - y.n) })
	return slices.Compact(both)
}
