package worker

import (
	"context"
	"errors"
	"fmt"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/wire"
)

// errUnfetched marks a fault of the link or the coordinator, and not of the job.
var errUnfetched = errors.New("cannot fetch")

func unfetched(what string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w %s: %w", errUnfetched, what, err)
}

const cachedPackages = 8

// A packageCache installs the packages that jobs name.
type packageCache struct {
	conn   *queue.Conn
	host   *plugin.Host
	recent *lru.Cache[string, *plugin.Installed]
}

func newPackageCache(conn *queue.Conn, host *plugin.Host) *packageCache {
	recent, _ := lru.New[string, *plugin.Installed](cachedPackages) // It fails only for a size that is not positive.
	return &packageCache{conn, host, recent}
}

func (c *packageCache) install(ctx context.Context, hash string) (*plugin.Installed, error) {
	if installed, cached := c.recent.Get(hash); cached {
		return installed, nil
	}
	p, err := queue.Packages.Call(ctx, c.conn, wire.PackageRequest{Hash: hash})
	if err != nil {
		return nil, unfetched("the game", err)
	}
	if p.Hash() != hash {
		return nil, fmt.Errorf("the package of %.60q does not match its hash; install the same evofarm version as on the coordinator", p.Manifest.Name)
	}
	installed, err := c.host.Install(ctx, &p, func(ctx context.Context, hash string) ([]byte, error) {
		content, err := queue.Contents.Call(ctx, c.conn, wire.ContentRequest{Hash: hash})
		return content, unfetched("it", err)
	})
	if err == nil {
		c.recent.Add(hash, installed)
	}
	return installed, err
}
