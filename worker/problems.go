package worker

import (
	"context"
	"fmt"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/singleflight"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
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
	conn     *queue.Conn
	games    problemfile.Catalogue
	packages *packageCache
	// fetches lets all the slots that need a problem share one transfer.
	fetches singleflight.Group

	mu     sync.Mutex
	recent *simplelru.LRU[wire.Ref, *cachedProblem]
	bytes  int
	// latest has the package to which each game's cached problems belong.
	latest map[string]string
}

type cachedProblem struct {
	// pushed is the hash of the game's package, if it has one.
	pushed string
	game   games.Game
	source games.Source

	mu     sync.Mutex
	loaded games.Problem
}

func newProblemCache(conn *queue.Conn, known problemfile.Catalogue, packages *packageCache) *problemCache {
	cache := &problemCache{conn: conn, games: known, packages: packages, latest: map[string]string{}}
	// It fails only for a size that is not positive.
	cache.recent, _ = simplelru.NewLRU(cachedProblems, func(_ wire.Ref, p *cachedProblem) { cache.bytes -= len(p.source.File.Data) })
	return cache
}

// fetch returns a problem from the cache, or else from the coordinator.
func (c *problemCache) fetch(ctx context.Context, job wire.Job) (*cachedProblem, error) {
	key := fmt.Sprintf("%#v %s", job.Problem, job.Package)
	p, err, _ := c.fetches.Do(key, func() (any, error) { return c.fetchAlone(ctx, job) })
	return p.(*cachedProblem), err
}

func (c *problemCache) fetchAlone(ctx context.Context, job wire.Job) (*cachedProblem, error) {
	c.mu.Lock()
	p, cached := c.recent.Get(job.Problem)
	c.mu.Unlock()
	if cached && p.pushed == job.Package {
		return p, nil
	}
	game, err := c.game(ctx, job)
	if err != nil {
		return nil, err
	}
	source, err := queue.Sources.Call(ctx, c.conn, job.Problem)
	if err != nil {
		return nil, unfetched("the problem", err)
	}
	return c.add(job.Problem, &cachedProblem{pushed: job.Package, game: game, source: source}), nil
}

func (c *problemCache) game(ctx context.Context, job wire.Job) (games.Game, error) {
	if job.Package == "" {
		return c.games.Game(job.Problem.Game)
	}
	installed, err := c.packages.install(ctx, job.Package)
	if err != nil {
		return nil, err
	}
	return installed.Game(ctx)
}

func (c *problemCache) add(ref wire.Ref, p *cachedProblem) *cachedProblem {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.latest[ref.Game] != p.pushed {
		c.latest[ref.Game] = p.pushed
		c.dropGame(ref.Game)
	}
	if first, raced := c.recent.Get(ref); raced {
		return first
	}
	c.recent.Add(ref, p)
	for c.bytes += len(p.source.File.Data); c.bytes > cachedBytes && c.recent.Len() > 1; {
		c.recent.RemoveOldest()
	}
	return p
}

// dropGame lets the processes and files of a game's earlier package go.
func (c *problemCache) dropGame(game string) {
	for _, ref := range c.recent.Keys() {
		if ref.Game == game {
			c.recent.Remove(ref)
		}
	}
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
