package plugin

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"sync"
)

// A runner runs the commands of a package's rules.
type runner struct {
	installed *Installed
	*workspace
}

// A workspace holds the folders of runs, and ends them all when it is closed.
type workspace struct {
	cacheFolder
	// running is read-locked by each run, so that close can wait for them all.
	running sync.RWMutex
	// onClose is context.AfterFunc for the workspace's life.
	onClose func(func()) (stop func() bool)
	cancel  context.CancelFunc
}

func (i *Installed) newRunner() (*runner, error) {
	h := i.host
	if !h.AllowCommands {
		return nil, ErrCommandsRefused
	}
	for role, command := range i.Manifest.ruleCommands {
		if !command.RunsHere() {
			return nil, fmt.Errorf("its %s command is for %s, but this is %s; build it for that", role.name, command.Platform, Platform)
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	// Keeping 0 folders also removes those that killed processes have left.
	place, err := h.cacheFolderLocked(runsFolder, HashOf([]byte(rand.Text())), 0)
	if err != nil {
		return nil, err
	}
	life, cancel := context.WithCancel(context.Background())
	w := &workspace{cacheFolder: place, cancel: cancel, onClose: func(do func()) func() bool { return context.AfterFunc(life, do) }}
	r := &runner{i, w}
	registerLocked(h, r, w.close)
	return r, nil
}

func (w *workspace) close() error {
	w.cancel()
	w.running.Lock()
	defer w.running.Unlock()
	return errors.Join(os.RemoveAll(w.folder), w.release(), os.RemoveAll(w.lock.Path()))
}
