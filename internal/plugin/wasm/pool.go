package wasm

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/evofarm/evofarm/internal/plugin/wasm/guest"
)

var errClosed = errors.New("the module has been closed")

// limits are how long a pool waits for its children.
type limits struct {
	// call bounds one call into the module, and a whole order that has no budget of its own.
	call time.Duration
	// overrun is what a timed search gets beyond its time. It is less than a worker waits for a job.
	overrun time.Duration
	// stop is what an interrupted search gets to hand over its best. It is less than a worker waits when it stops.
	stop time.Duration
	// idle is how long a child with nothing to do is kept.
	idle time.Duration
}

// A pool has a child for each order that is under way, and keeps them a while for the next.
type pool struct {
	module guest.Options
	limits limits
	// turns bounds the orders other than searches. A worker's slots bound those,
	// and they must not keep a judge waiting.
	turns *semaphore.Weighted

	mu     sync.Mutex
	closed bool
	all    map[*child]bool
	// idle has the latest last. That one goes first, so that a surplus ends.
	idle []*child
}

func newPool(module guest.Options, call time.Duration) *pool {
	return &pool{
		module: module,
		limits: limits{call: call, overrun: 5 * time.Second, stop: 500 * time.Millisecond, idle: 30 * time.Second},
		turns:  semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0) + 1)),
		all:    map[*child]bool{},
	}
}

// ask has a child carry out an order. The report's CPU is set even with an error.
func (p *pool) ask(ctx context.Context, e errand) (report, error) {
	if e.Kind != searchOrder {
		if err := p.turns.Acquire(ctx, 1); err != nil {
			return report{}, err
		}
		defer p.turns.Release(1)
	}
	c, err := p.take()
	if err != nil {
		return report{}, err
	}
	if !c.briefed {
		e.Module = &p.module
		c.briefed = true
	}
	before := c.cpu
	last, err := c.attend(ctx, e, p.limits)
	if err != nil {
		p.discard(c)
		return report{CPU: c.cpu - before}, err
	}
	last.CPU = c.cpu - before
	p.giveBack(c)
	return last, last.Failure.err()
}

func (p *pool) take() (*child, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, errClosed
	}
	for len(p.idle) > 0 {
		c := p.idle[len(p.idle)-1]
		p.idle = p.idle[:len(p.idle)-1]
		c.expiry.Stop()
		if c.alive() {
			return c, nil
		}
		delete(p.all, c)
		c.kill()
	}
	c, err := startChild()
	if err == nil {
		p.all[c] = true
	}
	return c, err
}

func (p *pool) giveBack(c *child) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closed {
		p.idle = append(p.idle, c)
		c.expiry = time.AfterFunc(p.limits.idle, func() { p.expire(c) })
	}
}

func (p *pool) expire(c *child) {
	p.mu.Lock()
	i := slices.Index(p.idle, c)
	if i >= 0 {
		p.idle = slices.Delete(p.idle, i, i+1)
	}
	p.mu.Unlock()
	if i >= 0 {
		p.discard(c)
	}
}

// discard is for a child that nobody else has.
func (p *pool) discard(c *child) {
	c.charge(c.kill().CPU)
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.all, c)
}

func (p *pool) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.idle {
		c.expiry.Stop()
	}
	for c := range p.all {
		c.kill()
	}
	p.closed = true
	p.idle = nil
	p.all = nil
}
