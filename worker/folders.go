package worker

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"

	"github.com/gofrs/flock"
	"golang.org/x/sync/semaphore"

	"github.com/evofarm/evofarm/internal/atomicfile"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/wire"
)

// OpenOutbox locks a numbered folder under root, so that several workers can
// share root. It takes over the claims in every folder that no worker holds.
func OpenOutbox(root string, log *slog.Logger) (*Outbox, error) {
	o := &Outbox{filled: make(chan struct{}, 1), delivering: semaphore.NewWeighted(1), claims: map[wire.Ref]*heldClaim{}}
	for number := 0; ; number++ {
		folder := filepath.Join(root, strconv.Itoa(number))
		if _, err := os.Stat(folder); o.lock != nil && errors.Is(err, os.ErrNotExist) {
			return o, nil
		}
		if err := o.takeOver(folder, log); err != nil {
			return nil, errors.Join(fmt.Errorf("opening the outbox: %w", err), o.Close())
		}
	}
}

// Close frees the folder. Its claims stay for the next worker.
func (o *Outbox) Close() error {
	if o.lock == nil {
		return nil
	}
	return o.lock.Unlock()
}

// takeOver reads a folder's claims unless another worker holds it. The first
// free folder becomes the outbox's own, and later ones are emptied into it.
func (o *Outbox) takeOver(folder string, log *slog.Logger) (err error) {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(folder, "lock"))
	if free, err := lock.TryLock(); err != nil || !free {
		return err
	}
	if o.lock == nil {
		o.folder, o.lock = folder, lock
	} else {
		defer func() { err = errors.Join(err, lock.Unlock()) }()
	}
	files, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, file := range files {
		if filepath.Ext(file.Name()) == claimEnding {
			path := filepath.Join(folder, file.Name())
			if err := o.adopt(path); err != nil {
				log.Warn("leaving a claim that cannot be read", "file", path, "error", err)
			}
		}
	}
	return atomicfile.RemoveDrafts(folder, 0)
}

// adopt moves a claim's file to its place in the outbox, or removes it if a
// better claim is there.
func (o *Outbox) adopt(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	held, err := codec.Decode[heldClaim](wire.Format, data)
	if err != nil {
		return err
	}
	own := o.path(held.Problem)
	if o.hold(&held) || path == own {
		return os.Rename(path, own)
	}
	return os.Remove(path)
}
