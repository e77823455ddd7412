// Package wasm makes a game of a WebAssembly module. docs/webassembly.md defines the ABI.
//
// The module runs in child processes of this same binary, because only killing a process stops a call that does
// not return. A child handles one request at a time, and a whole search is one request.
package wasm

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/ability"
	"github.com/evofarm/evofarm/internal/plugin/wasm/guest"
)

// A module's limits, unless its Options give others.
const (
	DefaultMegabytes = 1024
	DefaultCallTime  = 30 * time.Second
)

// Options say which module to run, and with what.
type Options struct {
	// Info lacks the events and weights, which the module adds.
	Info games.Info
	// Module is a path, and Assets has the path of each asset by its name.
	Module string
	Assets map[string]string
	// Megabytes caps the module's memory.
	Megabytes int
	// CallTime bounds one call into the module, such as a judgement.
	CallTime time.Duration
	// CacheFolder, unless it is empty, keeps compiled code for later children.
	CacheFolder string
	// Judge, unless it is nil, loads what judges a problem in place of the module.
	Judge func(context.Context, games.Source) (games.Problem, error)
}

// A Game is a module. It recognises no file, as its package's manifest does that.
type Game struct {
	options   Options
	info      games.Info
	abilities ability.Set
	children  *pool
	// loads gives each problem the ID by which children cache it.
	loads atomic.Uint64
}

// Open compiles a module and checks it against the ABI. The program must have called ServeIfChild.
func Open(ctx context.Context, options Options) (*Game, error) {
	module := guest.Options{
		Info:          options.Info,
		Path:          options.Module,
		Assets:        options.Assets,
		Megabytes:     cmp.Or(options.Megabytes, DefaultMegabytes),
		CacheFolder:   options.CacheFolder,
		JudgeOptional: options.Judge != nil,
	}
	g := &Game{options: options, children: newPool(module, cmp.Or(options.CallTime, DefaultCallTime))}
	described, err := g.children.do(ctx, operation{request: request{Kind: describeRequest}})
	if err != nil {
		_ = g.Close()
		return nil, fmt.Errorf("%s: %w", filepath.Base(options.Module), err)
	}
	g.info = *described.Info
	g.abilities = described.Abilities
	return g, nil
}

// Close kills the game's children. Every later call fails.
func (g *Game) Close() error {
	g.children.close()
	return nil
}

// Info implements games.Game.
func (g *Game) Info() games.Info { return g.info }

// Recognise implements games.Game.
func (*Game) Recognise(games.File) bool { return false }

// Load returns a search.Remote, which is games.Visible too if the module has frames.
func (g *Game) Load(ctx context.Context, source games.Source) (games.Problem, error) {
	return g.LoadWithRenderer(ctx, source, nil)
}

// LoadWithRenderer is Load with a renderer that, unless it is nil, draws answers in place of the module.
func (g *Game) LoadWithRenderer(ctx context.Context, source games.Source, renderer games.Renderer) (games.Problem, error) {
	p, err := g.load(ctx, source)
	if err != nil {
		return nil, err
	}
	p.renderer = renderer
	if g.abilities.Visible {
		return visibleProblem{p}, nil
	}
	return p, nil
}

func (g *Game) load(ctx context.Context, source games.Source) (p *problem, err error) {
	p = &problem{game: g, id: g.loads.Add(1), file: source.File}
	if g.options.Judge != nil {
		if p.judge, err = g.options.Judge(ctx, source); err != nil {
			return nil, err
		}
	}
	loaded, err := p.do(ctx, request{Kind: loadRequest})
	p.warnings = loaded.Warnings
	p.legend = loaded.Legend
	return p, err
}

// Check tests the module against the contract of package games on one problem, as package gametest does.
func (g *Game) Check(ctx context.Context, source games.Source) error {
	p, err := g.load(ctx, source)
	if err == nil {
		_, err = p.do(ctx, request{Kind: checkRequest, ParentJudges: p.judge != nil})
	}
	return err
}
