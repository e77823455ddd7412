package galaxy

import (
	"context"
	"hash/fnv"
	"sync"
)

// A memory holds what clicks did to states, for all the searches on one problem.
type memory struct {
	mu        sync.Mutex
	positions map[string]*position
	edges     map[cause]*edge
	bytes     int
}

// A memory that grows to mostRemembered bytes starts afresh.
const mostRemembered, bytesPerEntry = 64 << 20, 128

// A position is a state of the program.
type position struct {
	reading
	// signal is the state, modulated.
	signal          string
	hash, situation uint64
}

// A cause is a click on a state.
type cause struct {
	from  *position
	click click
}

// An edge is what follows from a cause.
type edge struct {
	cause
	// to is nil if the program failed, or took too long.
	to     *position
	asking bool
	steps  int64

	// Most edges are never gone on from, so their images are not evaluated.
	drawn   sync.Once
	targets []target
}

func hashOf(signal []byte) uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write(signal) // It never fails.
	return hash.Sum64()
}

func (p *position) state() *datum {
	state, _ := demodulate(p.signal) // It was modulated here.
	return state
}

// charge makes room for an entry. The caller holds the lock.
func (m *memory) charge(bytes int) {
	m.bytes += bytesPerEntry + bytes
	if m.positions == nil || m.bytes > mostRemembered {
		m.positions, m.edges, m.bytes = map[string]*position{}, map[cause]*edge{}, 0
	}
}

func (m *memory) positionOf(state *datum) *position {
	signal := modulate(make([]byte, 0, 2048), state)
	m.mu.Lock()
	defer m.mu.Unlock()
	p := m.positions[string(signal)]
	if p == nil {
		p = &position{reading: readState(state), signal: string(signal), hash: hashOf(signal)}
		p.situation = hashOf(modulate(signal[:0], situation(state, p.reading)))
		m.charge(len(p.signal))
		m.positions[p.signal] = p
	}
	return p
}

// follow evaluates a click, unless that is remembered.
func (p *problem) follow(c cause) *edge {
	m := &p.memory
	m.mu.Lock()
	e := m.edges[c]
	m.mu.Unlock()
	if e != nil {
		return e
	}
	r, err := p.interact(context.Background(), c.from.state(), c.click, stateOnly, searching())
	e = (&edge{cause: c, steps: r.steps})
	if err == nil {
		e.to, e.asking = m.positionOf(r.state), r.isRequest()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.charge(0)
	m.edges[c] = e
	return e
}

// targetsAfter has none if the images cannot be drawn.
func (p *problem) targetsAfter(e *edge) []target {
	e.drawn.Do(func() {
		if images, err := p.imagesAfter(context.Background(), e.from.state(), e.click, searching()); err == nil {
			e.targets = targetsIn(images)
		}
		p.memory.mu.Lock()
		defer p.memory.mu.Unlock()
		p.memory.charge(8 * len(e.targets))
	})
	return e.targets
}
