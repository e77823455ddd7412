package guest

import (
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/text/pattern"
)

// A hostFunction is a function that a module may import.
type hostFunction struct {
	name string
	signature
	serve func(in *instance, arguments []uint64)
}

// The output of one call is bounded, so that a module cannot fill the host's memory.
const (
	maxAnswerBytes = 64 << 20
	maxMoves       = 16 << 20
	maxTextBytes   = 1 << 10
	maxWarnings    = 20
	maxWeights     = 256
)

// declarations are what evo_describe declared.
type declarations struct {
	plainText    bool
	events       []games.Weight
	moves, guide weightGlobals
}

// weightGlobals are weights, with the address of the global that holds each value.
type weightGlobals struct {
	weights   []games.Weight
	addresses []uint32
}

// callResults are what one call passed to the host functions.
type callResults struct {
	refused bool
	refusal string
	verdict games.Verdict
	answer  []byte
	moves   []games.Move
	legend  games.Legend
	picture Picture
	// items counts what is in the picture.
	items int
}

func (in *instance) results() *callResults {
	if in.latest == nil {
		in.latest = &callResults{}
	}
	return in.latest
}

var hostFunctions = sync.OnceValue(func() []hostFunction {
	return append(frameHostFunctions(), []hostFunction{
		{"refuse", "ii:", func(in *instance, a []uint64) {
			if s := in.results(); !s.refused {
				s.refused = true
				s.refusal = in.text(a)
			}
		}},
		{"warn", "ii:", func(in *instance, a []uint64) {
			if v := &in.results().verdict; len(v.Warnings) < maxWarnings {
				v.Warnings = append(v.Warnings, in.text(a))
			}
		}},
		{"outcome", "ii:", func(in *instance, a []uint64) { in.results().verdict.Outcome = in.text(a) }},
		{"output", "ii:", func(in *instance, a []uint64) {
			s := in.results()
			bytes := in.bytes(a)
			checkLimit(len(s.answer)+len(bytes), maxAnswerBytes, "bytes of an answer")
			s.answer = append(s.answer, bytes...)
		}},
		{"move", "i:", func(in *instance, a []uint64) {
			s := in.results()
			checkLimit(len(s.moves)+1, maxMoves, "moves")
			s.moves = append(s.moves, games.Move(a[0]))
		}},
		{"file_name", "ii:i", func(in *instance, a []uint64) {
			copy(in.bytes(a), in.name)
			a[0] = uint64(len(in.name))
		}},
		{"asset", "iiii:i", func(in *instance, a []uint64) { a[0] = api.EncodeI32(in.asset(in.text(a), in.bytes(a[2:]))) }},
		{"plain_text", ":", func(in *instance, _ []uint64) { in.describing().plainText = true }},
		{"event", "iiiiF:", func(in *instance, a []uint64) {
			t := in.describing()
			checkLimit(len(t.events)+1, games.MaxEvents, "events")
			t.events = in.declare(t.events, a, api.DecodeF64(a[4]))
		}},
		{"move_weight", "iiiii:", func(in *instance, a []uint64) { in.addWeightGlobal(&in.describing().moves, a) }},
		{"guide_weight", "iiiii:", func(in *instance, a []uint64) { in.addWeightGlobal(&in.describing().guide, a) }},
	}...)
})

func exportHostFunctions(ctx context.Context, runtime wazero.Runtime) error {
	builder := runtime.NewHostModuleBuilder(hostModule)
	for _, s := range hostFunctions() {
		parameters, results := s.types()
		serve := func(ctx context.Context, stack []uint64) { s.serve(ctx.Value(instanceKey{}).(*instance), stack) }
		builder.NewFunctionBuilder().WithGoFunction(api.GoFunc(serve), parameters, results).Export(s.name)
	}
	_, err := builder.Instantiate(ctx)
	return err
}

func trap(format string, arguments ...any) { panic(fault{fmt.Errorf(format, arguments...)}) }

func checkLimit(count, maximum int, what string) {
	if count > maximum {
		trap("it gave more than %d %s", maximum, what)
	}
}

// bytes reads the first two arguments as an address and a size.
func (in *instance) bytes(arguments []uint64) []byte {
	return in.memory.at(uint32(arguments[0]), int(uint32(arguments[1])))
}

func (in *instance) rawText(arguments []uint64) string {
	bytes := in.bytes(arguments)
	return string(bytes[:min(len(bytes), maxTextBytes)])
}

func (in *instance) text(arguments []uint64) string {
	return printable(strings.TrimSuffix(in.rawText(arguments), "\n"), ' ')
}

// asset copies an asset if it fits in the buffer, and returns its size, or -1 if there is no such asset.
func (in *instance) asset(name string, buffer []byte) int32 {
	path, known := in.options.Assets[name]
	if !known {
		return -1
	}
	info, err := os.Stat(path)
	if err == nil && info.Size() <= int64(len(buffer)) {
		var data []byte
		data, err = os.ReadFile(path)
		copy(buffer, data)
	}
	if err != nil {
		trap("its asset cannot be read: %w", err)
	}
	return int32(min(info.Size(), math.MaxInt32))
}

func (in *instance) describing() *declarations {
	if in.Running().Export != describe.String() {
		trap("only %s may declare events, weights and plain text", describe)
	}
	return &in.declarations
}

func (in *instance) addWeightGlobal(d *weightGlobals, arguments []uint64) {
	checkLimit(len(d.weights)+1, maxWeights, "weights")
	address := uint32(arguments[4])
	d.weights = in.declare(d.weights, arguments, float64At(in.memory.at(address, 8)))
	d.addresses = append(d.addresses, address)
}

// declare adds a weight, whose name and help are the first arguments. It becomes a config key.
func (in *instance) declare(weights []games.Weight, arguments []uint64, value float64) []games.Weight {
	weight := games.Weight{Name: in.text(arguments), Help: in.text(arguments[2:]), Default: value}
	switch {
	case !pattern.Word().MatchString(weight.Name):
		trap("the name %q must be lower-case letters, digits and underscores", weight.Name)
	case slices.ContainsFunc(weights, func(w games.Weight) bool { return w.Name == weight.Name }):
		trap("it declares %q twice", weight.Name)
	case !(value >= 0 && value <= math.MaxFloat64):
		trap("%q has the default %v; it must be finite and not negative", weight.Name, value)
	}
	return append(weights, weight)
}

// setWeights leaves the default of any weight that is not given.
func (in *instance) setWeights(weights games.Weights) {
	set := func(d weightGlobals, values []float64) {
		for i := range min(len(d.addresses), len(values)) {
			little.PutUint64(in.memory.at(d.addresses[i], 8), math.Float64bits(values[i]))
		}
	}
	set(in.declarations.moves, weights.Moves)
	set(in.declarations.guide, weights.Guide)
}
