package galaxy

import (
	"context"
	"fmt"
)

// limits bound the evaluation of one event.
type limits struct {
	// A step is one call of a function or thunk. Other work counts as the steps that would
	// take about as long.
	steps int64
	// stack and heap are in words.
	stack, heap int
	// memoThreshold is the fewest steps that a call must take to be memoised. 0 turns
	// memoisation off.
	memoThreshold int64
}

const (
	wordBytes = 8

	defaultSteps = 500_000_000
	defaultStack = 128 << 20 / wordBytes
	defaultHeap  = 128 << 20 / wordBytes

	// maxTermDepth bounds the recursion of the compiler.
	maxTermDepth = 100_000
	// maxCodeWords bounds a machine's terms, instructions and functions, in words.
	maxCodeWords = 128 << 20 / wordBytes
	// compilingCost is the approximate cost, in steps, of compiling one term.
	compilingCost = 8
	// A machine checks its context after this many steps.
	stepsPerCheck = 1 << 14
)

func limitsOf(steps int64) limits {
	return limits{steps: steps, stack: defaultStack, heap: defaultHeap, memoThreshold: defaultMemoThreshold}
}

// A machine evaluates one program, for one goroutine at a time. It compiles each
// function on first use, and keeps the code and the values of constants between events.
type machine struct {
	code             []instruction
	stack, constants []value
	// heap is in use up to used. The collector copies it to spare.
	heap, spare []value
	used        int
	functions   []*function
	// fuel is the steps until the next call of refuel. reserve is the steps that remain
	// after that.
	fuel, reserve int64
	// at is a recent instruction, whose definition an error message names.
	at int
	// roots holds values that the collector must keep and update while other values are
	// evaluated.
	roots   []value
	scratch []value

	speculation speculation
	memo        map[memoKey]memoEntry
	// measuring counts the calls inside measureCall. compiling counts the steps that the
	// compiler has used.
	measuring int
	compiling int64

	program     *program
	limits      limits
	interrupted func() error
	terms       terms
	definitions []*term
	// entry applies the program to a state and an event.
	entry *function
	// findingStage has the functions for which isPartial is now calling firstStage.
	findingStage map[*function]bool
	codeWords    int
	// nodePool is used again for each definition.
	nodePool []graphNode
	// resultBuffer is optional memory for the data of a result. Each result overwrites the
	// previous one.
	resultBuffer []datum
}

func newMachine(p *program, within limits) *machine { return &machine{program: p, limits: within} }

// initialise prepares a machine that is new, or was reset after an error.
func (m *machine) initialise() {
	m.code = []instruction{haltAt: {op: opHalt, top: 1}, resumeAt: {op: opResume}}
	m.stack = make([]value, 1<<10)
	m.nodePool = make([]graphNode, 2048)
	if m.heap == nil {
		m.heap = make([]value, firstHeap)
	}
	m.terms = terms{atoms: map[token]*term{}, applications: map[[2]*term]*term{}}
	m.definitions = make([]*term, len(m.program.definitions))
	m.findingStage = map[*function]bool{}
	m.memo = map[memoKey]memoEntry{}
	m.terms.owner = int32(m.program.entry)
	m.functionOf(m.terms.primitive(primT))
	m.functionOf(m.terms.primitive(primF))
}

// An evaluationError is the panic value that ends an evaluation. guard recovers it.
type evaluationError struct{ error }

// guard runs an evaluation within the limits, and returns the steps that it took.
func (m *machine) guard(ctx context.Context, evaluate func()) (steps int64, err error) {
	defer func() {
		steps = m.spent()
		switch cause := recover().(type) {
		case nil:
		case evaluationError:
			// Reset the machine, because thunks left inProgress would look like infinite loops.
			*m = *newMachine(m.program, m.limits)
			err = cause.error
		default:
			panic(cause)
		}
	}()
	m.fuel = 0
	m.reserve = m.limits.steps
	m.interrupted = ctx.Err
	if m.code == nil {
		m.initialise()
	}
	m.at = haltAt
	m.roots = m.roots[:0]
	evaluate()
	return steps, nil
}

func (m *machine) spent() int64 { return m.limits.steps - m.reserve - m.fuel }

// stepsRun returns the steps spent outside the compiler. Only the difference between
// two results is meaningful.
func (m *machine) stepsRun() int64 { return m.spent() - m.compiling }

func (m *machine) spend(steps int) {
	m.fuel -= int64(steps)
	if m.fuel < 0 {
		m.refuel()
	}
}

func (m *machine) refuel() {
	if err := m.interrupted(); err != nil {
		panic(evaluationError{err})
	}
	left := m.reserve + m.fuel
	if left < 0 {
		m.failAtf(m.at, "it may loop for ever: the limit is %d steps", m.limits.steps)
	}
	m.fuel = min(left, stepsPerCheck)
	if m.speculation.active {
		m.fuel = min(left, maxSpeculationSteps/4)
	}
	m.reserve = left - m.fuel
}

// countCode counts the memory of one more instruction, function or definition, which
// has a list of the given length.
func (m *machine) countCode(length int) {
	const words = 12
	m.codeWords += words + length
	if m.codeWords > maxCodeWords {
		m.failf("it is too large: the limit is %d MB of compiled code", maxCodeWords*wordBytes>>20)
	}
	m.spend(compilingCost)
}

func (m *machine) failf(format string, args ...any) {
	panic(evaluationError{fmt.Errorf(format, args...)})
}

// programErrorf is failAtf for an error in the program itself. During a speculation it
// rolls back instead, because the program may never need the faulty value.
func (m *machine) programErrorf(at int, format string, args ...any) {
	m.abortSpeculation()
	m.failAtf(at, format, args...)
}

// failAtf fails with a message that names the definition of the instruction at.
func (m *machine) failAtf(at int, format string, args ...any) {
	d := m.program.definitions[m.code[at].owner]
	if at <= resumeAt || d.line == 0 {
		m.failf(format, args...)
	}
	m.failf("%s (in %.40q, line %d)", fmt.Sprintf(format, args...), d.name, d.line)
}
