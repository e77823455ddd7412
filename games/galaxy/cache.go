package galaxy

import (
	"context"
	"hash/fnv"
	"sync"
)

// A clickCache caches the results of clicks, for all searches on one problem.
type clickCache struct {
	mu     sync.Mutex
	states map[string]*cachedState
	edges  map[clickKey]*edge
	bytes  int
}

// A clickCache is emptied when it grows beyond maxCacheBytes.
const (
	maxCacheBytes = 64 << 20
	bytesPerEntry = 128
)

// A cachedState is one state of the program.
type cachedState struct {
	stateSummary
	// signal is the state, modulated.
	signal          string
	hash, nicheHash uint64
}

// A clickKey is a click on a state.
type clickKey struct {
	from  *cachedState
	click click
}

// An edge is the result of a click on a state.
type edge struct {
	clickKey
	// to is nil if the program failed, or took too long.
	to           *cachedState
	awaitsServer bool
	steps        int64

	// The search never continues from most edges, so the images are evaluated only on first
	// use.
	drawn   sync.Once
	targets []target
}

func hashOf(signal []byte) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write(signal) // Writing to a hash never fails.
	return hash.Sum64()
}

func (p *cachedState) state() *datum {
	state, _ := demodulate(p.signal) // The signal came from modulate, so it is valid.
	return state
}

// reserve counts the memory of a new entry, and empties the cache if the cache is full.
// The caller holds mu.
func (cache *clickCache) reserve(bytes int) {
	cache.bytes += bytesPerEntry + bytes
	if cache.states == nil || cache.bytes > maxCacheBytes {
		cache.states = map[string]*cachedState{}
		cache.edges = map[clickKey]*edge{}
		cache.bytes = 0
	}
}

func (cache *clickCache) intern(state *datum) *cachedState {
	signal := modulate(make([]byte, 0, 2048), state)
	cache.mu.Lock()
	defer cache.mu.Unlock()
	p := cache.states[string(signal)]
	if p == nil {
		p = &cachedState{stateSummary: summarise(state), signal: string(signal), hash: hashOf(signal)}
		p.nicheHash = hashOf(modulate(signal[:0], withoutFinds(state, p.stateSummary)))
		cache.reserve(len(p.signal))
		cache.states[p.signal] = p
	}
	return p
}

// evaluateClick evaluates a click, unless the result is cached.
func (p *problem) evaluateClick(c clickKey) *edge {
	cache := &p.cache
	cache.mu.Lock()
	e := cache.edges[c]
	cache.mu.Unlock()
	if e != nil {
		return e
	}
	r, err := p.interact(context.Background(), c.from.state(), c.click, stateOnly, searchLimits())
	e = &edge{clickKey: c, steps: r.steps}
	if err == nil {
		e.to = cache.intern(r.state)
		e.awaitsServer = r.isRequest()
	}
	cache.mu.Lock()
	defer cache.mu.Unlock()
	cache.reserve(0)
	cache.edges[c] = e
	return e
}

// targetsAfter returns the clicks worth trying after e, or none if the images cannot be
// drawn.
func (p *problem) targetsAfter(e *edge) []target {
	e.drawn.Do(func() {
		if images, err := p.imagesAfter(context.Background(), e.from.state(), e.click, searchLimits()); err == nil {
			e.targets = targetsIn(images)
		}
		p.cache.mu.Lock()
		defer p.cache.mu.Unlock()
		p.cache.reserve(8 * len(e.targets))
	})
	return e.targets
}
