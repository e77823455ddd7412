// Package galaxy runs the combinator programs of the ICFP Contest 2020, and makes a
// game of clicking on what they draw.
//
// A machine (machine.go) evaluates a parsed program (program.go). On first use, a
// definition's combinators are turned back into lambdas (lambdas.go). The lambdas are
// lifted into functions (function.go) and compiled (compile.go, codegen.go) for a lazy
// register machine (run.go, calls.go) with its own heap (heap.go). memo.go memoises
// expensive calls.
//
// The judge (judge.go), the searches' states (state.go) and the scenes (scene.go) all
// use such machines, and compute a score from the program's state (score.go). cache.go
// caches the results of clicks for the searches.
package galaxy

import (
	"context"
	"fmt"
	"sync"

	"github.com/evofarm/evofarm/games"
)

// New returns the game.
func New() games.Game { return game{} }

type game struct{}

// The events, in the order of Info.Events.
const (
	eventProgress games.Events = 1 << iota
	eventKey
	eventScreen
)

// The indexes of the weights in Info.Moves and Info.Guide.
const (
	weightBehind = 0

	guideKey      = 0
	guideProgress = 1
	guideClick    = 2
)

func (game) Info() games.Info {
	return games.Info{
		Name:         "galaxy",
		Rules:        1,
		Direction:    games.Maximise,
		AnswerEnding: ".clicks",
		Events: []games.Weight{
			{Name: "progress", Default: 8, Help: "a click passed a step of the start-up screens, or found a draw or a pair"},
			{Name: "key", Default: 16, Help: "a click won a bonus key"},
			{Name: "screen", Default: 1, Help: "a click led to another screen"},
		},
		Moves: []games.Weight{
			weightBehind: {Name: "behind", Default: 0.5, Help: "chance of a click on an image, as a share of the chance for the image in front of it"},
		},
		Guide: []games.Weight{
			guideKey:      {Name: "key", Default: 1000, Help: "value of a bonus key"},
			guideProgress: {Name: "progress", Default: 10, Help: "value of a step of progress"},
			guideClick:    {Name: "click", Default: 0.1, Help: "cost of each click made"},
		},
	}
}

// judgeLimits turns memoisation off, so that a verdict does not depend on earlier work.
func judgeLimits() limits { return limits{steps: 100_000_000, stack: defaultStack, heap: defaultHeap} }

// searchLimits allows fewer steps than judgeLimits, because a search cannot be
// interrupted during a click.
func searchLimits() limits { return limitsOf(10_000_000) }

type problem struct {
	program *program
	// firstImages is what is drawn before any click.
	firstImages []image
	cache       clickCache

	mu   sync.Mutex
	idle []*machine
}

// Load runs the program once. A state has no images until it gets an event, so the
// first images come from a click that is too far away to hit anything.
func (game) Load(ctx context.Context, source games.Source) (games.Problem, error) {
	parsed, err := parseProgram(source.File.Data)
	if err != nil {
		return nil, err
	}
	p := &problem{program: parsed}
	if p.firstImages, err = p.imagesAfter(ctx, parsed.start, offScreen, judgeLimits()); err != nil {
		return nil, fmt.Errorf("drawing the first screen: %w", err)
	}
	for i := range p.firstImages {
		p.firstImages[i].remove(offScreen.point())
	}
	return p, nil
}

// interact may be called concurrently, as each call borrows a machine.
func (p *problem) interact(ctx context.Context, state *datum, c click, wanted evaluationDepth, within limits) (result, error) {
	m := p.borrow()
	m.limits = within
	r, err := m.interact(ctx, state, c.point().datum(), wanted)
	// Drop a machine that has grown large, so that one heavy click does not hold memory for
	// ever.
	const maxKeptWords = 32 << 20 / wordBytes
	if len(m.heap)+len(m.stack) <= maxKeptWords {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.idle = append(p.idle, m)
	}
	return r, err
}

func (p *problem) borrow() (m *machine) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		m = p.idle[last]
		p.idle = p.idle[:last]
		return m
	}
	return &machine{program: p.program}
}

// imagesAfter returns no images if the click leads to a request.
func (p *problem) imagesAfter(ctx context.Context, state *datum, c click, within limits) ([]image, error) {
	r, err := p.interact(ctx, state, c, withData, within)
	if err != nil || r.isRequest() {
		return nil, err
	}
	return imagesIn(r.data)
}
