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
	c, err := p.acquire(op)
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
	c.pinned = c.pinned || len(c.liveIDs) > 0 && op.Task != nil && op.Task.Steps > 0
	p.release(c)
	return last, last.Failure.err()
}

func (p *pool) acquire(op operation) (*child, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, errClosed
	}
	for i := p.choose(op); i >= 0; i = p.choose(op) {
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

// choose returns the index of an idle child, or -1 for a new one. A child with live candidates is likely to be
// wanted soon, so it is kept for the search that goes on with them. With many problems every child comes to have
// some, so only a few are kept in that way: a new child must compile the module and load the problems again.
func (p *pool) choose(op operation) int {
	free := -1
	var holders []int
	for i, c := range p.idle {
		switch {
		case slices.ContainsFunc(op.wanted, func(id uint64) bool { return slices.Contains(c.liveIDs, id) }):
			return i
		case len(c.liveIDs) == 0:
			free = i
		default:
			holders = append(holders, i)
		}
	}
	if op.Kind != searchRequest || len(holders) == 0 {
		return free
	}
	// One slot that counts steps keeps to one child, so that timing has no say in which candidates live on.
	if op.Task.Steps > 0 || len(holders) > runtime.GOMAXPROCS(0) {
		return holders[0]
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
	if i >= 0 && c.pinned {
		i = -1
	}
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
