package worker

import (
	"context"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/catalogue"
	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/wire"
)

// The cache's bounds. A loaded problem takes some multiple of its file's size.
const (
	cachedProblems = 4096
	cachedBytes    = 32 << 20
)

// A problemCache holds the problems of recent jobs, so that a job need only name its own.
type problemCache struct {
	conn  *queue.Conn
	games catalogue.Catalogue

	mu     sync.Mutex
	recent *simplelru.LRU[wire.Ref, *cachedProblem]
	bytes  int
}

type cachedProblem struct {
	game   games.Game
	source games.Source

	mu     sync.Mutex
	loaded games.Problem
}

func newProblemCache(conn *queue.Conn, known catalogue.Catalogue) *problemCache {
	cache := &problemCache{conn: conn, games: known}
	// It fails only for a size that is not positive.
	cache.recent, _ = simplelru.NewLRU(cachedProblems, func(_ wire.Ref, p *cachedProblem) { cache.bytes -= len(p.source.File.Data) })
	return cache
}

// fetch returns a problem from the cache, or else from the coordinator.
func (c *problemCache) fetch(ctx context.Context, ref wire.Ref) (*cachedProblem, error) {
	c.mu.Lock()
	p, cached := c.recent.Get(ref)
	c.mu.Unlock()
	if cached {
		return p, nil
	}
	game, err := c.games.Game(ref.Game)
	if err != nil {
		return nil, err
	}
	source, err := queue.Sources.Call(ctx, c.conn, ref)
	if err != nil {
		return nil, err
	}
	return c.add(ref, &cachedProblem{game: game, source: source}), nil
}

func (c *problemCache) add(ref wire.Ref, p *cachedProblem) *cachedProblem {
	c.mu.Lock()
	defer c.mu.Unlock()
	if first, raced := c.recent.Get(ref); raced {
		return first
	}
	c.recent.Add(ref, p)
	for c.bytes += len(p.source.File.Data); c.bytes > cachedBytes && c.recent.Len() > 1; {
		c.recent.RemoveOldest()
	}
	return p
}

// load reads the problem once for all slots.
func (p *cachedProblem) load(ctx context.Context) (games.Problem, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.loaded == nil {
		loaded, err := p.game.Load(ctx, p.source)
		if err != nil {
			return nil, err
		}
		p.loaded = loaded
	}
	return p.loaded, nil
}
