package galaxy

import (
	"context"
	"fmt"
)

// limits bound the evaluation of one event.
type limits struct {
	// A step is one call of a function or thunk. Other work is counted at about its cost.
	steps int64
	// stack and heap are in words.
	stack, heap int
	// worthy is the steps from which a call is remembered, or 0 to remember none.
	worthy int64
}

const (
	wordBytes = 8

	defaultSteps = 500_000_000
	defaultStack = 128 << 20 / wordBytes
	defaultHeap  = 128 << 20 / wordBytes

	// deepestTerm bounds the recursion of the compiler.
	deepestTerm = 100_000
	// mostCode bounds a machine's terms, instructions and functions, in words.
	mostCode = 128 << 20 / wordBytes
	// compilingCost is about how many steps take as long as the compiler's look at one term.
	compilingCost = 8
	// A machine looks at its context after this many steps.
	stepsPerLook = 1 << 14
)

func limitsOf(steps int64) limits {
	return limits{steps: steps, stack: defaultStack, heap: defaultHeap, worthy: worthySteps}
}

// A machine evaluates one program, for one goroutine at a time. It compiles what
// it reaches, and keeps that and the values of constants from event to event.
type machine struct {
	code             []instruction
	stack, constants []value
	// heap is in use up to used. The collector copies it to spare.
	heap, spare []value
	used        int
	functions   []*function
	// fuel is the steps until the next look, and reserve those left after that.
	fuel, reserve int64
	// at is a recent instruction, for an error to blame.
	at int
	// held keeps values alive, and up to date, while others are evaluated.
	held    []value
	scratch []value

	peek          peek
	recollections map[question]recollection
	// timing counts the calls that are being timed, and compiling the steps that the compiler took.
	timing    int
	compiling int64

	program     *program
	limits      limits
	interrupted func() error
	terms       terms
	definitions []*term
	// entry applies the program to a state and an event.
	entry *function
	// asking has the functions whose first stages are being looked for.
	asking    map[*function]bool
	codeWords int
	// knots is used again for each definition.
	knots []knot
	// scrap, if the machine's user gives it some, is overwritten by the data of each result.
	scrap []datum
}

func newMachine(p *program, within limits) *machine { return &machine{program: p, limits: within} }

// boot readies a machine that is new, or was wiped.
func (m *machine) boot() {
	m.code = []instruction{haltAt: {op: opHalt, top: 1}, resumeAt: {op: opResume}}
	m.stack = make([]value, 1<<10)
	m.knots = make([]knot, 2048)
	if m.heap == nil {
		m.heap = make([]value, firstHeap)
	}
	m.terms = terms{atoms: map[token]*term{}, applications: map[[2]*term]*term{}}
	m.definitions, m.asking = make([]*term, len(m.program.definitions)), map[*function]bool{}
	m.recollections = map[question]recollection{}
	m.terms.owner = int32(m.program.entry)
	m.functionOf(m.terms.primitive(primT))
	m.functionOf(m.terms.primitive(primF))
}

// A fault unwinds an evaluation.
type fault struct{ error }

// guard runs an evaluation within the limits, and returns the steps that it took.
func (m *machine) guard(ctx context.Context, evaluate func()) (steps int64, err error) {
	defer func() {
		steps = m.spent()
		switch cause := recover().(type) {
		case nil:
		case fault:
			// Thunks that were under way would look like loops.
			*m, err = *newMachine(m.program, m.limits), cause.error
		default:
			panic(cause)
		}
	}()
	m.fuel = 0
	m.reserve = m.limits.steps
	m.interrupted = ctx.Err
	if m.code == nil {
		m.boot()
	}
	m.at = haltAt
	m.held = m.held[:0]
	evaluate()
	return steps, nil
}

func (m *machine) spent() int64 { return m.limits.steps - m.reserve - m.fuel }

// running is the steps spent, for comparing with itself, less those of the compiler.
func (m *machine) running() int64 { return m.spent() - m.compiling }

func (m *machine) spend(steps int) {
	m.fuel -= int64(steps)
	if m.fuel < 0 {
		m.refuel()
	}
}

func (m *machine) refuel() {
	if err := m.interrupted(); err != nil {
		panic(fault{err})
	}
	left := m.reserve + m.fuel
	if left < 0 {
		m.blamef(m.at, "it may loop for ever: the limit is %d steps", m.limits.steps)
	}
	m.fuel = min(left, stepsPerLook)
	if m.peek.active {
		m.fuel = min(left, peekSteps/4)
	}
	m.reserve = left - m.fuel
}

// grewBy counts one more instruction, function or definition, with a list of some length.
func (m *machine) grewBy(length int) {
	const words = 12
	m.codeWords += words + length
	if m.codeWords > mostCode {
		m.failf("it is too large: the limit is %d MB of compiled code", mostCode*wordBytes>>20)
	}
	m.spend(compilingCost)
}

func (m *machine) failf(format string, args ...any) { panic(fault{fmt.Errorf(format, args...)}) }

// brokenf is blamef for a fault of the program's own, which a peek must not bring to light.
func (m *machine) brokenf(at int, format string, args ...any) {
	m.abandonPeek()
	m.blamef(at, format, args...)
}

// blamef fails, and names the definition to which an instruction belongs.
func (m *machine) blamef(at int, format string, args ...any) {
	d := m.program.definitions[m.code[at].owner]
	if at <= resumeAt || d.line == 0 {
		m.failf(format, args...)
	}
	m.failf("%s (in %.40q, line %d)", fmt.Sprintf(format, args...), d.name, d.line)
}
