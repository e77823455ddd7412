package worker

import (
	"context"
	"errors"
	"fmt"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/errgroup"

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

const (
	cachedPackages = 8
	piecesInFlight = 8
)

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
	if c.host == nil {
		return nil, errors.New("this worker takes no pushed games")
	}
	p, err := queue.Packages.Call(ctx, c.conn, wire.PackageRequest{Hash: hash})
	if err != nil {
		return nil, unfetched("the game", err)
	}
	if p.Hash() != hash {
		return nil, fmt.Errorf("the package of %.60q does not match its hash; give this worker the coordinator's release", p.Manifest.Name)
	}
	installed, err := c.host.Install(ctx, &p, func(ctx context.Context, hash string) ([]byte, error) {
		return c.content(ctx, p.Files[slices.IndexFunc(p.Files, func(f plugin.File) bool { return f.Hash == hash })])
	})
	if err == nil {
		c.recent.Add(hash, installed)
	}
	return installed, err
}

// content leaves it to the host to check the file's size beforehand, and its hash afterwards.
func (c *packageCache) content(ctx context.Context, file plugin.File) ([]byte, error) {
	content := make([]byte, file.Size)
	fetches, ctx := errgroup.WithContext(ctx)
	fetches.SetLimit(piecesInFlight)
	for offset := int64(0); offset < file.Size; offset += wire.PieceBytes {
		fetches.Go(func() error {
			piece, err := queue.Pieces.Call(ctx, c.conn, wire.Piece{Hash: file.Hash, Offset: offset})
			copy(content[offset:min(file.Size, offset+wire.PieceBytes)], piece)
			return err
		})
	}
	return content, unfetched("it", fetches.Wait())
}
