package galaxy

import (
	"errors"
	"flag"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/internal/testenv"
)

// The oracle is the rules as they are written: it rewrites the graph of combinators.
type oracle struct {
	globals []*node
	steps   int
}

// A node is a token, or f applied to x.
type node struct {
	token
	f, x, result *node
}

var errBroken, errTooLong = errors.New("the program breaks a rule"), errors.New("the oracle gives up")

func ap(f *node, arguments ...*node) *node {
	for _, x := range arguments {
		f = &node{token: token{kind: application}, f: f, x: x}
	}
	return f
}

func atom(p primitive) *node { return &node{token: token{builtin, int64(p)}} }

func (o *oracle) step() {
	o.steps++
	if o.steps > 3000 {
		panic(errTooLong)
	}
}

func (o *oracle) reduce(n *node) *node {
	o.step()
	if n.result == nil {
		switch n.kind {
		case global:
			n.result = o.reduce(o.globals[n.n])
		case application:
			n.result = o.apply(ap(o.reduce(n.f), n.x))
		default:
			n.result = n
		}
	}
	return n.result
}

func unwind(n *node) (head *node, arguments []*node) {
	for ; n.kind == application; n = n.f {
		arguments = append([]*node{n.x}, arguments...)
	}
	return n, arguments
}

func (o *oracle) apply(n *node) *node {
	head, a := unwind(n)
	p := primitive(head.n)
	switch {
	case head.kind == number:
		panic(errBroken)
	case p == primCons && len(a) < 3, len(a) < primitives[p].arity:
		n.result = n
		return n
	}
	return o.reduce(o.rewrite(p, a))
}

func (o *oracle) rewrite(p primitive, a []*node) *node {
	truthOf := map[bool]*node{true: atom(primT), false: atom(primF)}
	switch p {
	case primI, primT:
		return a[0]
	case primF:
		return a[1]
	case primS:
		return ap(a[0], a[2], ap(a[1], a[2]))
	case primC:
		return ap(a[0], a[2], a[1])
	case primB:
		return ap(a[0], ap(a[1], a[2]))
	case primCons:
		return ap(a[2], a[0], a[1])
	case primCar, primCdr:
		return ap(a[0], truthOf[p == primCar])
	case primNil:
		return truthOf[true]
	case primIsNil:
		_, isPair := o.list(a[0])
		return truthOf[!isPair]
	}
	x := o.number(a[0])
	y := o.number(a[len(a)-1])
	switch {
	case p == primEq:
		return truthOf[x.Cmp(y) == 0]
	case p == primLt:
		return truthOf[x.Cmp(y) < 0]
	case p == primAdd:
		x.Add(x, y)
	case p == primMul:
		x.Mul(x, y)
	case p == primNeg:
		x.Neg(x)
	case y.Sign() == 0:
		panic(errBroken)
	default:
		x.Quo(x, y)
	}
	if !x.IsInt64() {
		panic(errBroken)
	}
	return &node{token: token{number, x.Int64()}}
}

func (o *oracle) number(n *node) *big.Int {
	n = o.reduce(n)
	if n.kind != number {
		panic(errBroken)
	}
	return big.NewInt(n.n)
}

func (o *oracle) list(n *node) (halves []*node, isPair bool) {
	head, halves := unwind(o.reduce(n))
	isPair = head.token == atom(primCons).token && len(halves) == 2
	if !isPair && head.token != atom(primNil).token {
		panic(errBroken)
	}
	return halves, isPair
}

func (o *oracle) datum(n *node) *datum {
	n = o.reduce(n)
	if n.kind == number {
		return numberOf(n.n)
	}
	if halves, isPair := o.list(n); isPair {
		return pairOf(o.datum(halves[0]), o.datum(halves[1]))
	}
	return nil
}

// evaluateByOracle evaluates a program's first definition.
func evaluateByOracle(p *program) (d *datum, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = cause.(error)
		}
	}()
	var o oracle
	for _, definition := range p.definitions {
		o.globals = append(o.globals, fold(definition.expression, func(t token) *node { return &node{token: t} }, func(f, x *node) *node { return ap(f, x) }))
	}
	return o.datum(o.globals[0]), nil
}

// A source is a word, or f applied to x.
type source struct {
	word string
	f, x *source
}

func word(w string) *source { return &source{word: w} }

func (e *source) of(arguments ...*source) *source {
	for _, x := range arguments {
		e = &source{f: e, x: x}
	}
	return e
}

func (e *source) String() string {
	if e.f == nil {
		return e.word
	}
	return "ap " + e.f.String() + " " + e.x.String()
}

// abstract turns \v. e into combinators.
func (e *source) abstract(v string) (_ *source, used bool) {
	if e.word == v {
		return word("i"), true
	}
	if e.f != nil {
		f, inF := e.f.abstract(v)
		switch x, inX := e.x.abstract(v); {
		case inF && inX:
			return word("s").of(f, x), true
		case inF:
			return word("c").of(f, e.x), true
		case inX && e.x.word == v:
			return e.f, true
		case inX:
			return word("b").of(e.f, x), true
		}
	}
	return word("t").of(e), false
}

// A writer makes up expressions of a type: n for a number, b for a truth, p for
// a pair of numbers, l for a list of them, or a function, such as "nn>b".
type writer struct {
	*rand.Rand
	// scope has names, and earlier expressions that may be repeated, by type.
	scope []binding
}

type binding struct {
	typ   string
	value *source
}

func (w *writer) emitBranch(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w *writer) anyType() string {
	return w.emitBranch("n", "n", "b", "p", "l", "n>n", "nn>n", "n>b", "pn>n", "bnn>l")
}

func (w *writer) lambda(parameters []string, result string, depth int) *source {
	if len(parameters) == 0 {
		return w.write(result, depth)
	}
	outer := len(w.scope)
	v := fmt.Sprint("v", len(w.scope))
	w.scope = append(w.scope, binding{parameters[0], word(v)})
	e, _ := w.lambda(parameters[1:], result, depth).abstract(v)
	w.scope = w.scope[:outer]
	return e
}

func (w *writer) write(typ string, depth int) *source {
	e := w.invent(typ, depth)
	if w.IntN(3) == 0 {
		w.scope = append(w.scope, binding{typ, e})
	}
	return e
}

func (w *writer) invent(typ string, depth int) *source {
	part := func(typ string) *source { return w.write(typ, depth-1) }
	for range min(len(w.scope), 6) {
		known := w.scope[w.IntN(len(w.scope))]
		if known.typ == typ && (depth <= 0 || w.IntN(3) == 0) {
			return known.value
		}
		// A function may be given all its arguments, or only the first.
		parameters, result, isFunction := strings.Cut(known.typ, ">")
		for given := 1; isFunction && depth > 0 && given <= len(parameters); given++ {
			if typ == strings.TrimPrefix(parameters[given:]+">"+result, ">") {
				e := known.value
				for _, parameter := range parameters[:given] {
					e = e.of(part(string(parameter)))
				}
				return e
			}
		}
	}
	if w.IntN(150) == 0 {
		return word(w.emitBranch("s", "c", "b", "i", "t", "f", "nil", "cons", "car", "isnil", "add", "3"))
	}
	if depth > 0 {
		switch w.IntN(8) {
		case 0:
			return part("b").of(part(typ), part(typ))
		case 1:
			return part("p").of(w.lambda([]string{"n", "n"}, typ, depth-1))
		case 2:
			bound := w.anyType()
			return w.lambda([]string{bound}, typ, depth-1).of(part(bound))
		}
	}
	if parameters, result, isFunction := strings.Cut(typ, ">"); isFunction {
		return w.lambda(strings.Split(parameters, ""), result, depth-1)
	}
	switch leaf := depth <= 0; {
	case typ == "p":
		return word("cons").of(part("n"), part("n"))
	case typ == "l" && leaf:
		return word("nil")
	case typ == "l":
		return word("cons").of(part("n"), part("l"))
	case typ == "b" && leaf:
		return word(w.emitBranch("t", "f"))
	case typ == "b" && w.IntN(3) == 0:
		return word("isnil").of(part("l"))
	case typ == "b":
		return word(w.emitBranch("eq", "lt")).of(part("n"), part("n"))
	case leaf:
		return word(w.emitBranch("0", "1", "1", "2", "2", "-1", "-3", "5", "7", "4611686018427387903"))
	case w.IntN(4) == 0:
		return word(w.emitBranch("car", "cdr")).of(part("p"))
	}
	return word(w.emitBranch("add", "add", "add", "mul", "div")).of(part("n"), part("n"))
}

func (w *writer) program() string {
	var text string
	for i := range 3 {
		name := fmt.Sprint(":", i)
		typ := w.anyType()
		if w.IntN(4) == 0 {
			w.scope = append(w.scope, binding{typ, word(name)})
		}
		text += fmt.Sprintf("\n%s = %s", name, w.write(typ, 4))
		w.scope = append(w.scope, binding{typ, word(name)})
	}
	return "it = " + w.lambda([]string{"n", "p"}, "l", 5).of(w.write("n", 1), w.write("p", 1)).String() + text
}

var programs = flag.Int("programs", 500, "how many random programs to compare with the oracle")

func TestRandomProgramsAgreeWithTheOracle(t *testing.T) {
	testenv.Slow(t)
	values := 0
	for seed := range uint64(*programs) {
		text := returning((&writer{Rand: rand.New(rand.NewPCG(seed, 0))}).program())
		p, err := parseProgram([]byte(text))
		check(t, err)
		want, broken := evaluateByOracle(p)
		if errors.Is(broken, errTooLong) {
			continue
		}
		// With such a small heap, many programs run the collector.
		m := newMachine(p, limits{steps: 1_000_000, stack: 1 << 16, heap: 1 << 16, memoThreshold: int64(seed % 3)})
		m.heap = make([]value, seed%64)
		for range 3 {
			r, err := m.interact(t.Context(), nil, nil, withData)
			if (err != nil) != (broken != nil) || err == nil && r.state.String() != want.String() {
				t.Fatalf("seed %d gives %s, %v; want %s, %v:\n%s", seed, r.state, err, want, broken, text)
			}
		}
		if broken == nil {
			values++
		}
	}
	if values < *programs/2 {
		t.Errorf("only %d of %d programs have a value", values, *programs)
	}
}
