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
	o := &Outbox{
		log: log, filled: make(chan struct{}, 1), delivering: semaphore.NewWeighted(1),
		claims: map[place]*heldClaim{}, unreadable: map[string]bool{},
	}
	var err error
	for number := 0; o.lock == nil && err == nil; number++ {
		o.folder = filepath.Join(root, strconv.Itoa(number))
		o.lock, err = lockIfFree(o.folder)
	}
	if err == nil {
		err = errors.Join(o.takeOver(o.folder), o.adoptOrphans())
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("opening the outbox: %w", err), o.Close())
	}
	return o, nil
}

// Close frees the folder. Its claims stay for the next worker.
func (o *Outbox) Close() error {
	if o.lock == nil {
		return nil
	}
	return o.lock.Unlock()
}

// lockIfFree returns nil if another worker holds the folder.
func lockIfFree(folder string) (*flock.Flock, error) {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(folder, "lock"))
	if free, err := lock.TryLock(); err != nil || !free {
		return nil, err
	}
	return lock, nil
}

// adoptOrphans empties the folders that no worker holds into the outbox's own.
func (o *Outbox) adoptOrphans() error {
	root := filepath.Dir(o.folder)
	entries, err := os.ReadDir(root)
	errs := []error{err}
	for _, entry := range entries {
		folder := filepath.Join(root, entry.Name())
		if _, err := strconv.Atoi(entry.Name()); err != nil || !entry.IsDir() || folder == o.folder {
			continue
		}
		lock, err := lockIfFree(folder)
		if lock != nil {
			err = errors.Join(o.takeOver(folder), lock.Unlock())
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// takeOver reads the claims of a folder that the caller has locked.
func (o *Outbox) takeOver(folder string) error {
	files, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, file := range files {
		path := filepath.Join(folder, file.Name())
		if filepath.Ext(path) != claimEnding {
			continue
		}
		if err := o.adopt(path); err != nil && !o.unreadable[path] {
			o.unreadable[path] = true
			o.log.Warn("leaving a claim that cannot be read", "file", path, "error", err)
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
	o.mu.Lock()
	defer o.mu.Unlock()
	own := o.path(placeOf(held.Claim))
	if o.hold(&held) || path == own {
		return os.Rename(path, own)
	}
	return os.Remove(path)
}
