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
	image        []byte
	declarations declarations
	warnings     []string
	// stateBytes is 0 without states.
	stateBytes int
	legend     games.Legend

	// The instances are made on demand, and kept until FreeInstances.
	instances        []*instance
	searcher, viewer *simulator
}

// Load has the module read a problem.
func (m *Module) Load(ctx context.Context, file games.File) (_ *Problem, err error) {
	defer recoverFault(&err)
	p := &Problem{module: m, file: file}
	defer p.FreeInstances()
	in, err := p.loadInNewInstance(ctx)
	if err != nil {
		return nil, err
	}
	p.declarations = in.declarations
	p.warnings = in.results().verdict.Warnings
	if slices.Equal(in.globals(), p.track(m.newInstance(ctx)).globals()) {
		p.image = bytes.Clone(in.memory.bytes)
	}
	if m.has[stateSize] {
		p.stateBytes = int(uint32(in.must(stateSize)))
		if p.stateBytes < headBytes || p.stateBytes > maxStateBytes {
			return nil, fmt.Errorf("%s returned %d; a state has from %d to %d bytes", stateSize, p.stateBytes, headBytes, maxStateBytes)
		}
	}
	if m.has[legend] {
		in.must(legend)
		p.legend = in.results().legend
		if p.legend.Width == 0 {
			return nil, fmt.Errorf("%s did not call board", legend)
		}
	}
	return p, nil
}

func (p *Problem) loadInNewInstance(ctx context.Context) (*instance, error) {
	in := p.track(p.module.describedInstance(ctx))
	in.name = p.file.Name
	// The problem's region is never reused, so the module may keep pointers into it.
	address, size := in.copyIn(new(region), p.file.Data)
	if _, refused := in.call(load, address, size); refused {
		return nil, errors.New(in.latest.refusal)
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

// instance returns a new instance in the state just after evo_load.
func (p *Problem) instance() *instance {
	ctx := context.Background()
	if p.image == nil {
		in, err := p.loadInNewInstance(ctx)
		if err != nil {
			trap("%s refused what it took before: %w", load, err)
		}
		return in
	}
	in := p.track(p.module.newInstance(ctx))
	in.name = p.file.Name
	in.declarations = p.declarations
	in.live.Memory().Grow(uint32((len(p.image) - len(in.memory.bytes)) / pageBytes))
	copy(in.memory.bytes, p.image)
	return in
}

func (p *Problem) track(in *instance) *instance {
	p.instances = append(p.instances, in)
	return in
}

func (p *Problem) drop(in *instance) {
	in.close()
	p.untrack(in)
}

func (p *Problem) untrack(in *instance) {
	p.instances = slices.DeleteFunc(p.instances, func(other *instance) bool { return other == in })
}

// FreeInstances makes the problem's simulators unusable. The problem stays loaded.
func (p *Problem) FreeInstances() {
	for _, in := range p.instances {
		in.close()
	}
	p.instances = nil
	p.searcher = nil
	p.viewer = nil
}

// Abilities implements ability.Declarer.
func (p *Problem) Abilities() ability.Set { return p.module.Abilities() }

// File returns the file that was loaded.
func (p *Problem) File() games.File { return p.file }

// Size is about how much memory the problem holds without its instances.
func (p *Problem) Size() int { return len(p.image) + len(p.file.Data) }

// Warnings implements games.Warner.
func (p *Problem) Warnings() []string { return p.warnings }

// Judge uses an instance of its own, so that a verdict depends on nothing but the answer.
func (p *Problem) Judge(_ context.Context, answer []byte) (verdict games.Verdict, err error) {
	defer recoverFault(&err)
	in := p.instance()
	defer p.drop(in)
	address, size := in.copyIn(&in.scratch, answer)
	score, refused := in.call(judge, address, size)
	if refused {
		return verdict, in.refusal()
	}
	verdict = in.results().verdict
	verdict.Score = int64(score)
	return verdict, nil
}
