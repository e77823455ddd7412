package plugin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// ErrCommandsRefused marks what a Host could do only with AllowCommands.
var ErrCommandsRefused = errors.New("it runs commands, which needs --allow-commands")

var errClosed = errors.New("evofarm is stopping")

// The folders of the cache.
const (
	packagesFolder = "packages"
	compiledFolder = "compiled"
	runsFolder     = "runs"
)

// A Host unpacks packages and runs their games. It may be used concurrently.
type Host struct {
	// Folder is the cache, which several processes may share. If it is empty, a
	// temporary one lasts until Close.
	Folder        string
	AllowCommands bool

	mu        sync.Mutex
	closed    bool
	temporary string
	// recent has the latest packages by hash. An evicted package stays usable while it is referenced.
	recent *simplelru.LRU[string, *Installed]
	// resources are the locks, folders and processes that Close releases.
	resources map[*resource]struct{}
}

type resource struct{ release func() error }

// Install checks a package and unpacks it. It asks only for contents that it lacks.
func (h *Host) Install(ctx context.Context, p *Package, contents Contents) (*Installed, error) {
	if err := p.Check(); err != nil {
		return nil, fmt.Errorf("the package of %.60q: %w", p.Manifest.Name, err)
	}
	installed, others, err := h.entry(p)
	if err == nil {
		err = installed.unpackOnce(ctx, reusing(others, contents))
	}
	if err != nil {
		return nil, fmt.Errorf("installing %s: %w", p.Manifest.Name, err)
	}
	return installed, nil
}

// entry finds or creates a package's Installed, and also returns the other recent packages.
func (h *Host) entry(p *Package) (installed *Installed, others []*Installed, err error) {
	hash := p.Hash()
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.recent == nil {
		h.recent, _ = simplelru.NewLRU[string, *Installed](keptFolders, nil) // It fails only for a size below 1.
	}
	if installed, found := h.recent.Get(hash); found {
		return installed, h.recent.Values()[:h.recent.Len()-1], nil
	}
	place, err := h.cacheFolderLocked(packagesFolder, hash, keptFolders)
	if err != nil {
		return nil, nil, err
	}
	installed = &Installed{Package: p, Folder: place.folder, host: h, hash: hash, lock: make(chan struct{}, 1)}
	registerLocked(h, installed, place.release)
	others = h.recent.Values()
	h.recent.Add(hash, installed)
	return installed, others, nil
}

func (h *Host) cacheFolderLocked(kind, name string, kept int) (place cacheFolder, err error) {
	if h.closed {
		return cacheFolder{}, errClosed
	}
	if h.Folder == "" && h.temporary == "" {
		if h.temporary, err = os.MkdirTemp("", "evofarm-games-"); err != nil {
			return cacheFolder{}, err
		}
	}
	// Commands run in other folders, so the path must be absolute.
	parent, err := filepath.Abs(filepath.Join(h.Folder+h.temporary, kind))
	if err != nil {
		return cacheFolder{}, err
	}
	return openCacheFolder(parent, name, kept)
}

// registerLocked calls release at Close, or once owner has been garbage collected. release must not refer to
// owner. References cannot be counted, because a games.Problem has no method to close it. The caller holds h.mu.
func registerLocked[T any](h *Host, owner *T, release func() error) {
	held := &resource{sync.OnceValue(release)}
	if h.resources == nil {
		h.resources = map[*resource]struct{}{}
	}
	h.resources[held] = struct{}{}
	runtime.AddCleanup(owner, func(held *resource) { go h.drop(held) }, held)
}

func (h *Host) drop(held *resource) {
	_ = held.release() // removeUnused later removes any folder that is left.
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.resources, held)
}

// Close ends the games' processes and removes their temporary files.
func (h *Host) Close() error {
	h.mu.Lock()
	all := h.resources
	temporary := h.temporary
	h.closed = true
	h.resources = nil
	h.recent = nil
	h.mu.Unlock()

	var err error
	for each := range all {
		err = errors.Join(err, each.release())
	}
	if temporary != "" {
		err = errors.Join(err, os.RemoveAll(temporary))
	}
	return err
}
