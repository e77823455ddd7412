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
	// held are the locks, folders and processes to give up at Close.
	held map[*holding]struct{}
}

type holding struct{ release func() error }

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

// entry finds or makes a package's place, and also returns the other recent ones.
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
	place, err := h.leaseLocked(packagesFolder, hash, keptFolders)
	if err != nil {
		return nil, nil, err
	}
	installed = &Installed{Package: p, Folder: place.folder, host: h, hash: hash, turn: make(chan struct{}, 1)}
	holdLocked(h, installed, place.release)
	others = h.recent.Values()
	h.recent.Add(hash, installed)
	return installed, others, nil
}

func (h *Host) leaseLocked(kind, name string, kept int) (place lease, err error) {
	if h.closed {
		return lease{}, errClosed
	}
	if h.Folder == "" && h.temporary == "" {
		if h.temporary, err = os.MkdirTemp("", "evofarm-games-"); err != nil {
			return lease{}, err
		}
	}
	// Commands run in other folders, from which a relative path would lead astray.
	parent, err := filepath.Abs(filepath.Join(h.Folder+h.temporary, kind))
	if err != nil {
		return lease{}, err
	}
	return takeLease(parent, name, kept)
}

// holdLocked calls release, which must not refer to owner, at Close or once
// owner is garbage. Nobody else knows when the last problem of old rules is gone.
func holdLocked[T any](h *Host, owner *T, release func() error) {
	held := &holding{sync.OnceValue(release)}
	if h.held == nil {
		h.held = map[*holding]struct{}{}
	}
	h.held[held] = struct{}{}
	runtime.AddCleanup(owner, func(held *holding) { go h.drop(held) }, held)
}

func (h *Host) drop(held *holding) {
	_ = held.release() // What is left behind goes in a later sweep.
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.held, held)
}

// Close ends the games' processes and removes their temporary files.
func (h *Host) Close() error {
	h.mu.Lock()
	held, temporary := h.held, h.temporary
	h.closed = true
	h.held = nil
	h.recent = nil
	h.mu.Unlock()

	var err error
	for each := range held {
		err = errors.Join(err, each.release())
	}
	if temporary != "" {
		err = errors.Join(err, os.RemoveAll(temporary))
	}
	return err
}
