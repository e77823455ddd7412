package guest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tetratelabs/wazero/experimental"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/ability"
)

// A Problem is a file that a module has loaded. It has the methods of every
// optional interface; Abilities says which of them the module supports.
type Problem struct {
	module *Module
	file   games.File

	// image is the memory just after evo_load, which saves calling that again. It is
	// nil for a module that keeps some of its state in WebAssembly's globals.
	image    []byte
	traits   traits
	warnings []string
	// stateBytes is 0 without states.
	stateBytes int
	legend     games.Legend

	// The instances are made on demand, and kept until Rest.
	instances        []*instance
	workshop         *instance
	searcher, viewer *simulator
}

// Load has the module read a problem.
func (m *Module) Load(ctx context.Context, file games.File) (_ *Problem, err error) {
	defer contain(&err)
	p := &Problem{module: m, file: file}
	defer p.Rest()
	in, err := p.loadAfresh(ctx)
	if err != nil {
		return nil, err
	}
	p.traits, p.warnings = in.traits, in.speech().verdict.Warnings
	if slices.Equal(in.globals(), p.keep(m.newInstance(ctx)).globals()) {
		p.image = bytes.Clone(in.memory.bytes)
	}
	if m.has[stateSize] {
		p.stateBytes = int(uint32(in.must(stateSize)))
		if p.stateBytes < headBytes || p.stateBytes > mostStateBytes {
			return nil, fmt.Errorf("%s returned %d; a state has from %d to %d bytes", stateSize, p.stateBytes, headBytes, mostStateBytes)
		}
	}
	if m.has[legend] {
		in.must(legend)
		p.legend = in.speech().legend
		if p.legend.Width == 0 {
			return nil, fmt.Errorf("%s did not call board", legend)
		}
	}
	return p, nil
}

func (p *Problem) loadAfresh(ctx context.Context) (*instance, error) {
	in := p.keep(p.module.describedInstance(ctx))
	in.name = p.file.Name
	// The problem's room is its own for good, so the module may point into it.
	address, size := in.pass(new(room), p.file.Data)
	if _, refused := in.call(load, address, size); refused {
		return nil, errors.New(in.said.refusal)
	}
	return in, nil
}

func (in *instance) globals() []uint64 {
	module := in.live.(experimental.InternalModule)
	values := make([]uint64, module.NumGlobal())
	for i := range values {
		values[i] = module.Global(i).Get()
	}
	return values
}

// instance returns one that has just loaded the problem, and knows nothing of any other call.
func (p *Problem) instance() *instance {
	ctx := context.Background()
	if p.image == nil {
		in, err := p.loadAfresh(ctx)
		if err != nil {
			trap("%s refused what it took before: %w", load, err)
		}
		return in
	}
	in := p.keep(p.module.newInstance(ctx))
	in.name = p.file.Name
	in.traits = p.traits
	in.live.Memory().Grow(uint32((len(p.image) - len(in.memory.bytes)) / pageBytes))
	copy(in.memory.bytes, p.image)
	return in
}

func (p *Problem) keep(in *instance) *instance {
	p.instances = append(p.instances, in)
	return in
}

func (p *Problem) drop(in *instance) {
	in.close()
	p.instances = slices.DeleteFunc(p.instances, func(other *instance) bool { return other == in })
}

// Rest frees the problem's instances, and so ends its simulators and candidates.
func (p *Problem) Rest() {
	for _, in := range p.instances {
		in.close()
	}
	p.instances = nil
	p.workshop = nil
	p.searcher = nil
	p.viewer = nil
}

// Abilities implements ability.Declarer.
func (p *Problem) Abilities() ability.Set { return p.module.Abilities() }

// File is the one that was loaded.
func (p *Problem) File() games.File { return p.file }

// Size is about how much memory a problem at rest holds.
func (p *Problem) Size() int { return len(p.image) + len(p.file.Data) }

// Warnings implements games.Warner.
func (p *Problem) Warnings() []string { return p.warnings }

// Judge uses an instance of its own, so that a verdict depends on nothing but the answer.
func (p *Problem) Judge(_ context.Context, answer []byte) (verdict games.Verdict, err error) {
	defer contain(&err)
	in := p.instance()
	defer p.drop(in)
	address, size := in.pass(&in.scratch, answer)
	score, refused := in.call(judge, address, size)
	if refused {
		return verdict, in.refusal()
	}
	verdict = in.speech().verdict
	verdict.Score = int64(score)
	return verdict, nil
}
