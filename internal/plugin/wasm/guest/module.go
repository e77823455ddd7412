// Package guest runs a WebAssembly game in this process, behind the interfaces
// of package games. docs/webassembly.md defines the ABI.
//
// Nothing here can stop a call that does not return, and such a call holds up
// the garbage collector too. So the package belongs in a process that can be
// killed, which package wasm provides. A module and all that comes from it are
// for one goroutine at a time.
package guest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/ability"
)

// Options say which module to run, and with what.
type Options struct {
	// Info lacks the events and weights, which the module adds.
	Info games.Info
	// Path is the module's file, and Assets has the file of each asset by its name.
	Path   string
	Assets map[string]string
	// Megabytes caps the memory of one instance.
	Megabytes int
	// CacheFolder, unless it is empty, keeps compiled code for other processes.
	CacheFolder string
	// JudgeOptional allows a module that has no judge.
	JudgeOptional bool
}

// A Module is a compiled game.
type Module struct {
	options  Options
	runtime  wazero.Runtime
	compiled wazero.CompiledModule
	has      [exportCount]bool
	// fingerprint is mixed into checksums, so that snapshots of other builds are refused.
	fingerprint uint64
	// spare is a closed instance's memory, kept for reuse. Allocating would be most of the cost of a judgement.
	spare []byte

	// calls has the running export in its low exportBits and the call's number above them, or 0 between calls.
	calls atomic.Uint64
	begun uint64
}

// Compile reads a module and checks it against the ABI. It runs none of the module's code.
func Compile(ctx context.Context, options Options) (*Module, error) {
	code, err := os.ReadFile(options.Path)
	if err != nil {
		return nil, err
	}
	m := &Module{options: options, fingerprint: xxhash.Sum64(code)}
	if err = m.compile(ctx, code, options.CacheFolder); err != nil && options.CacheFolder != "" {
		// The cache only saves time, so one that is damaged or read-only must not stop a game.
		err = m.compile(ctx, code, "")
	}
	if err != nil {
		return nil, fmt.Errorf("it is not WebAssembly that can be run: %w", err)
	}
	required := []export{alloc, load, judge}
	if options.JudgeOptional {
		required = required[:2]
	}
	if m.has, err = checkABI(m.compiled, required...); err != nil {
		return nil, errors.Join(err, m.Close(ctx))
	}
	if pages := m.compiled.ExportedMemories()["memory"].Min(); uint64(pages)*pageBytes > m.memoryCap() {
		err := fmt.Errorf("it starts with %d MB of memory, but may have %d; raise the module's memory in game.yaml", uint64(pages)*pageBytes>>20, options.Megabytes)
		return nil, errors.Join(err, m.Close(ctx))
	}
	return m, nil
}

func (m *Module) compile(ctx context.Context, code []byte, cacheFolder string) (err error) {
	config := wazero.NewRuntimeConfig()
	if cacheFolder != "" {
		cache, err := wazero.NewCompilationCacheWithDir(cacheFolder)
		if err != nil {
			return err
		}
		config = config.WithCompilationCache(cache)
	}
	m.runtime = wazero.NewRuntimeWithConfig(ctx, config)
	if m.compiled, err = m.runtime.CompileModule(ctx, code); err == nil {
		_, err = wasi_snapshot_preview1.Instantiate(ctx, m.runtime)
	}
	if err == nil {
		err = exportHostFunctions(ctx, m.runtime)
	}
	if err != nil {
		return errors.Join(err, m.Close(ctx))
	}
	return nil
}

// Close frees the compiled code.
func (m *Module) Close(ctx context.Context) error { return m.runtime.Close(ctx) }

// Abilities follow from the module's exports. Paced and Visible come only with Playable, and
// Crossable only with Malleable.
func (m *Module) Abilities() ability.Set {
	return ability.Set{
		Playable: m.has[start], Paced: m.has[movesLeft], Visible: m.has[draw],
		Malleable: m.has[begin], Crossable: m.has[cross], Renderer: m.has[render],
	}
}

func (m *Module) memoryCap() uint64 { return uint64(m.options.Megabytes) << 20 }

// Describe returns the game's Info, with the module's events and weights.
func (m *Module) Describe(ctx context.Context) (_ games.Info, err error) {
	defer recoverFault(&err)
	in := m.describedInstance(ctx)
	defer in.close()
	info := m.options.Info
	info.Events = in.declarations.events
	info.Moves = in.declarations.moves.weights
	info.Guide = in.declarations.guide.weights
	return info, nil
}

// A Call is one call into a module. The zero Call is none.
type Call struct {
	Export string
	Number uint64
}

const exportBits = 8

// Running returns the call that is under way. Any goroutine may ask.
func (m *Module) Running() Call {
	calls := m.calls.Load()
	if calls == 0 {
		return Call{}
	}
	return Call{Export: export(calls & (1<<exportBits - 1)).String(), Number: calls >> exportBits}
}

func (m *Module) enter(e export) {
	m.begun++
	m.calls.Store(m.begun<<exportBits | uint64(e))
}

func (m *Module) leave() { m.calls.Store(0) }
