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

// A service is a function that a module may import.
type service struct {
	name string
	signature
	serve func(in *instance, arguments []uint64)
}

// What one call may say is bounded, so that a module cannot fill the host's memory.
const (
	mostAnswerBytes = 64 << 20
	mostMoves       = 16 << 20
	mostTextBytes   = 1 << 10
	mostWarnings    = 20
	mostWeights     = 256
)

// traits are what evo_describe declared.
type traits struct {
	plainText    bool
	events       []games.Weight
	moves, guide dials
}

// dials are weights, and the address of each one's value.
type dials struct {
	weights   []games.Weight
	addresses []uint32
}

// A speech is what one call passed to the services.
type speech struct {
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

func (in *instance) speech() *speech {
	if in.said == nil {
		in.said = &speech{}
	}
	return in.said
}

var services = sync.OnceValue(func() []service {
	return append(frameServices(), []service{
		{"refuse", "ii:", func(in *instance, a []uint64) {
			if s := in.speech(); !s.refused {
				s.refused, s.refusal = true, in.text(a)
			}
		}},
		{"warn", "ii:", func(in *instance, a []uint64) {
			if v := &in.speech().verdict; len(v.Warnings) < mostWarnings {
				v.Warnings = append(v.Warnings, in.text(a))
			}
		}},
		{"outcome", "ii:", func(in *instance, a []uint64) { in.speech().verdict.Outcome = in.text(a) }},
		{"output", "ii:", func(in *instance, a []uint64) {
			s := in.speech()
			bytes := in.bytes(a)
			limit(len(s.answer)+len(bytes), mostAnswerBytes, "bytes of an answer")
			s.answer = append(s.answer, bytes...)
		}},
		{"move", "i:", func(in *instance, a []uint64) {
			s := in.speech()
			limit(len(s.moves)+1, mostMoves, "moves")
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
			limit(len(t.events)+1, games.MaxEvents, "events")
			t.events = in.declare(t.events, a, api.DecodeF64(a[4]))
		}},
		{"move_weight", "iiiii:", func(in *instance, a []uint64) { in.addDial(&in.describing().moves, a) }},
		{"guide_weight", "iiiii:", func(in *instance, a []uint64) { in.addDial(&in.describing().guide, a) }},
	}...)
})

func offerServices(ctx context.Context, runtime wazero.Runtime) error {
	builder := runtime.NewHostModuleBuilder(hostModule)
	for _, s := range services() {
		parameters, results := s.types()
		serve := func(ctx context.Context, stack []uint64) { s.serve(ctx.Value(instanceKey{}).(*instance), stack) }
		builder.NewFunctionBuilder().WithGoFunction(api.GoFunc(serve), parameters, results).Export(s.name)
	}
	_, err := builder.Instantiate(ctx)
	return err
}

func trap(format string, arguments ...any) { panic(fault{fmt.Errorf(format, arguments...)}) }

func limit(count, most int, what string) {
	if count > most {
		trap("it gave more than %d %s", most, what)
	}
}

// bytes reads the first two arguments as an address and a size.
func (in *instance) bytes(arguments []uint64) []byte {
	return in.memory.at(uint32(arguments[0]), int(uint32(arguments[1])))
}

func (in *instance) rawText(arguments []uint64) string {
	bytes := in.bytes(arguments)
	return string(bytes[:min(len(bytes), mostTextBytes)])
}

func (in *instance) text(arguments []uint64) string {
	return plain(strings.TrimSuffix(in.rawText(arguments), "\n"), ' ')
}

// asset copies an asset if the buffer has room for it, and returns its size, or -1 if there is none.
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

func (in *instance) describing() *traits {
	if in.Running().Export != describe.String() {
		trap("only %s may declare events, weights and plain text", describe)
	}
	return &in.traits
}

func (in *instance) addDial(d *dials, arguments []uint64) {
	limit(len(d.weights)+1, mostWeights, "weights")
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

// setWeights leaves the defaults of those that are not given.
func (in *instance) setWeights(weights games.Weights) {
	set := func(d dials, values []float64) {
		for i := range min(len(d.addresses), len(values)) {
			little.PutUint64(in.memory.at(d.addresses[i], 8), math.Float64bits(values[i]))
		}
	}
	set(in.traits.moves, weights.Moves)
	set(in.traits.guide, weights.Guide)
}
