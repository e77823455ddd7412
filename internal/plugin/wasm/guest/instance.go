package guest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/sys"

	"github.com/evofarm/evofarm/games"
)

// An instance is a module with one memory.
type instance struct {
	*Module
	// ctx never ends. The host functions find the instance through it.
	ctx       context.Context
	live      api.Module
	memory    memory
	functions [exportCount]api.Function
	stack     [5]uint64
	printed   tail
	// broken is set by a trap, after which the memory cannot be trusted.
	broken bool

	declarations declarations
	// name is that of the problem's file.
	name string
	// latest is what the latest call passed to the host functions, or nil.
	latest  *callResults
	scratch region
}

type instanceKey struct{}

// A fault is a panic that stands for a module's failure. Most methods in package games return no error.
type fault struct{ error }

func (f fault) Unwrap() error { return f.error }

// Trapped tells package conform to leave out Go's stack.
func (fault) Trapped() {}

// recoverFault turns a fault into an error. It must be deferred.
func recoverFault(err *error) {
	switch cause := recover().(type) {
	case nil:
	case fault:
		*err = cause.error
	default:
		panic(cause)
	}
}

// newInstance gives the module no files, arguments or variables. Its clocks and its random bytes are the same on every run.
func (m *Module) newInstance(ctx context.Context) *instance {
	in := &instance{Module: m, memory: memory{bytes: m.spare, used: true, limit: m.memoryCap()}}
	m.spare = nil
	in.ctx = context.WithValue(context.Background(), instanceKey{}, in)
	allocator := experimental.MemoryAllocatorFunc(func(_, _ uint64) experimental.LinearMemory { return &in.memory })
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions().WithStdout(&in.printed).WithStderr(&in.printed)
	m.enter(initialise)
	defer m.leave()
	var err error
	ctx = experimental.WithMemoryAllocator(context.WithValue(ctx, instanceKey{}, in), allocator)
	if in.live, err = m.runtime.InstantiateModule(ctx, m.compiled, config); err != nil {
		panic(fault{fmt.Errorf("it cannot be started: %w", err)})
	}
	return in
}

func (m *Module) describedInstance(ctx context.Context) *instance {
	in := m.newInstance(ctx)
	for _, e := range []export{initialise, describe} {
		if m.has[e] {
			in.must(e)
		}
	}
	return in
}

func (in *instance) close() {
	const maxSpareBytes = 64 << 20
	_ = in.live.Close(in.ctx) // It has no files whose closing could fail.
	if size := cap(in.memory.bytes); size > cap(in.spare) && size <= maxSpareBytes {
		in.spare = in.memory.bytes[:0]
	}
	in.memory.bytes = nil
}

// call runs an export, and panics with a fault if that traps.
func (in *instance) call(e export, arguments ...uint64) (result uint64, refused bool) {
	if in.functions[e] == nil {
		in.functions[e] = in.live.ExportedFunction(e.String())
	}
	copy(in.stack[:], arguments)
	in.latest = nil
	in.enter(e)
	err := in.functions[e].CallWithStack(in.ctx, in.stack[:])
	in.leave()
	if err != nil {
		in.fail(e, err)
	}
	return in.stack[0], in.latest != nil && in.latest.refused
}

// must is like call, but also panics with a fault if the module refuses.
func (in *instance) must(e export, arguments ...uint64) uint64 {
	result, refused := in.call(e, arguments...)
	if refused {
		in.fail(e, errors.New(in.latest.refusal))
	}
	return result
}

// refusal is the error for an answer or a move that the latest call refused.
func (in *instance) refusal() error { return games.Invalid("%s", in.latest.refusal) }

func (in *instance) fail(e export, cause error) {
	in.broken = true
	text := fmt.Sprintf("%s failed: %s", e, explain(cause))
	if printed := strings.TrimSpace(printable(string(in.printed), '\n')); printed != "" {
		text += "\nit last printed: " + printed
	}
	panic(fault{errors.New(text)})
}

// explain puts a trap on one line, with the functions that it happened in.
func explain(cause error) string {
	if exit, ok := errors.AsType[*sys.ExitError](cause); ok {
		return fmt.Sprintf("it called exit(%d)", exit.ExitCode())
	}
	text, trace, _ := strings.Cut(cause.Error(), "\nwasm stack trace:\n")
	if own, ok := errors.AsType[fault](cause); ok {
		text = own.Error()
	}
	const maxCallers = 12
	var callers []string
	for line := range strings.Lines(trace) {
		frame := strings.TrimPrefix(line, "\t")
		if name, _, ok := strings.Cut(frame, "("); ok && frame != line && frame[0] != '\t' && len(callers) < maxCallers {
			callers = append(callers, name[strings.LastIndex(name, ".")+1:])
		}
	}
	text = strings.TrimPrefix(text, "wasm error: ")
	if len(callers) > 0 {
		text += ", in " + strings.Join(callers, " < ")
	}
	return printable(text, ' ')
}

// printable makes a module's text safe to show, and replaces each line break with newline.
func printable(text string, newline rune) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
			return newline
		case unicode.IsControl(r):
			return ' '
		}
		return r
	}, strings.ToValidUTF8(text, "?"))
}

// reserve grows a region to at least size. The ABI cannot free the old region, so the size doubles.
func (in *instance) reserve(r *region, size int) {
	if size <= r.size {
		return
	}
	size = max(size, 2*r.size)
	if size > math.MaxInt32 {
		in.fail(alloc, fmt.Errorf("%d bytes are too many", size))
	}
	address := uint32(in.must(alloc, uint64(size)))
	if address == 0 || uint64(address)+uint64(size) > uint64(len(in.memory.bytes)) {
		in.fail(alloc, fmt.Errorf("it returned %d, which is not the address of %d bytes", address, size))
	}
	*r = region{address, size}
}

// copyIn copies a problem or an answer into a region, with a zero byte after it for C.
func (in *instance) copyIn(r *region, data []byte) (address, size uint64) {
	if in.declarations.plainText {
		data = games.PlainText(data)
	}
	in.reserve(r, len(data)+1)
	bytes := in.memory.at(r.address, len(data)+1)
	bytes[copy(bytes, data)] = 0
	return uint64(r.address), uint64(len(data))
}
