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
	// call bounds one call into the module, and a whole request that has no budget of its own.
	call time.Duration
	// overrun is how far a timed search may exceed its time. It is less than a worker waits for a job.
	overrun time.Duration
	// stop is how long an interrupted search has to send its best. It is less than a stopping worker waits.
	stop time.Duration
	// idle is how long a child with nothing to do is kept.
	idle time.Duration
}

// A pool has one child for each running request, and keeps idle children a while for reuse.
type pool struct {
	module guest.Options
	limits limits
	// concurrency bounds the requests other than searches. A worker's slots bound the searches, which must not keep a
	// judge waiting.
	concurrency *semaphore.Weighted

	mu     sync.Mutex
	closed bool
	all    map[*child]bool
	// idle is a stack: the child used last is used next, so that surplus children expire.
	idle []*child
}

func newPool(module guest.Options, call time.Duration) *pool {
	return &pool{
		module:      module,
		limits:      limits{call: call, overrun: 5 * time.Second, stop: 500 * time.Millisecond, idle: 30 * time.Second},
		concurrency: semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0) + 1)),
		all:         map[*child]bool{},
	}
}

// do runs an operation in a child. The response's CPU is set even with an error.
func (p *pool) do(ctx context.Context, op operation) (response, error) {
	if op.Kind != searchRequest {
		if err := p.concurrency.Acquire(ctx, 1); err != nil {
			return response{}, err
		}
		defer p.concurrency.Release(1)
	}
	c, err := p.acquire(op.wanted)
	if err != nil {
		return response{}, err
	}
	if !c.hasOptions {
		op.Module = &p.module
		c.hasOptions = true
	}
	before := c.cpu
	last, err := c.perform(ctx, op, p.limits)
	if err != nil {
		p.discard(c)
		return response{CPU: c.cpu - before}, err
	}
	last.CPU = c.cpu - before
	const maxLiveIDs = 64
	c.liveIDs = append(c.liveIDs, last.Outcome.LiveIDs...)
	c.liveIDs = c.liveIDs[max(0, len(c.liveIDs)-maxLiveIDs):]
	p.release(c)
	return last, last.Failure.err()
}

func (p *pool) acquire(wanted []uint64) (*child, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, errClosed
	}
	for i := p.choose(wanted); i >= 0; i = p.choose(wanted) {
		c := p.idle[i]
		p.idle = slices.Delete(p.idle, i, i+1)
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

// choose returns the index of the idle child that has some wanted candidates, or else of one that has
// none. A child with candidates is likely to be wanted soon, so a new child is better: that is -1.
func (p *pool) choose(wanted []uint64) int {
	free := -1
	for i, c := range p.idle {
		if slices.ContainsFunc(wanted, func(id uint64) bool { return slices.Contains(c.liveIDs, id) }) {
			return i
		}
		if len(c.liveIDs) == 0 {
			free = i
		}
	}
	if free < 0 && len(p.idle) > runtime.GOMAXPROCS(0) {
		return 0
	}
	return free
}

func (p *pool) release(c *child) {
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

// discard kills a child. No other goroutine may be using the child.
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
