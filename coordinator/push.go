package coordinator

import (
	"context"
	"time"

	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/store"
)

// A Push is a package on its way into a farm.
type Push struct {
	Package *plugin.Package
	// Contents are by hash. Those that the farm has may be left out.
	Contents map[string][]byte
}

// Pushed is the result of a Push.
type Pushed struct {
	Game string `json:"game"`
}

// Push puts a package in force.
func (c *Coordinator) Push(ctx context.Context, push Push) (Pushed, error) {
	if err := c.adding.Acquire(ctx, 1); err != nil {
		return Pushed{}, err
	}
	defer c.adding.Release(1)
	name := push.Package.Manifest.Name
	record := gameRecord{Packages: []packageRecord{{Package: push.Package, Pushed: time.Now()}}}
	changes := []store.Change{put(gamesTable, name, record)}
	for hash, content := range push.Contents {
		changes = append(changes, put(contentsTable, hash, content))
	}
	if err := c.store.Write(ctx, changes...); err != nil {
		return Pushed{}, err
	}
	c.library.Store(c.library.Load().with(name, record))

	c.mu.Lock()
	defer c.mu.Unlock()
	for key, f := range c.files {
		if key.game == name {
			for _, p := range f.problems {
				p.account.open = false
				p.forgive()
			}
		}
	}
	c.wake()
	return Pushed{Game: name}, nil
}
