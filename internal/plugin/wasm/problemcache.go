package wasm

import (
	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/evofarm/evofarm/internal/plugin/wasm/guest"
)

// The limits of a problemCache. The latest problem stays, whatever its size.
const (
	maxCachedProblems = 1024
	maxCachedBytes    = 128 << 20
)

// A problemCache holds the problems that a child has loaded lately. Only the latest has instances.
type problemCache struct {
	recent *simplelru.LRU[uint64, *guest.Problem]
	bytes  int
	latest *guest.Problem
}

func newProblemCache() *problemCache {
	c := &problemCache{}
	// It fails only for a size that is not positive.
	c.recent, _ = simplelru.NewLRU(maxCachedProblems, func(_ uint64, p *guest.Problem) { c.bytes -= p.Size() })
	return c
}

func (c *problemCache) get(id uint64, load func() (*guest.Problem, error)) (p *guest.Problem, err error) {
	p, cached := c.recent.Get(id)
	if c.latest != nil && c.latest != p {
		c.latest.FreeInstances()
	}
	if !cached {
		if p, err = load(); err != nil {
			return nil, err
		}
		c.recent.Add(id, p)
		c.bytes += p.Size()
		for c.bytes > maxCachedBytes && c.recent.Len() > 1 {
			c.recent.RemoveOldest()
		}
	}
	c.latest = p
	return p, nil
}
