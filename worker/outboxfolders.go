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

	"github.com/evofarm/evofarm/internal/files/atomicfile"
)

// OpenOutbox locks a numbered folder under root, so that several workers can
// share root. It takes over the claims in every folder that no worker holds.
func OpenOutbox(root string, log *slog.Logger) (*Outbox, error) {
	o := &Outbox{
		log: log, filled: make(chan struct{}, 1), delivering: semaphore.NewWeighted(1),
		claims: map[string]*heldClaim{}, byFile: map[fileKey]map[*heldClaim]bool{}, active: map[*heldClaim]bool{},
		epoch: 1, unreadable: map[string]bool{},
	}
	var err error
	for number := 0; o.lock == nil && err == nil; number++ {
		o.folder = filepath.Join(root, strconv.Itoa(number))
		o.lock, err = lockIfFree(o.folder)
	}
	if err == nil {
		err = errors.Join(o.takeOver(o.folder), o.adoptOrphans())
	}
	if err == nil {
		o.takeBackSpare()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("opening the outbox: %w", err), o.Close())
	}
	return o, nil
}

// Close frees the folder. Its claims stay for the next worker. If some could
// not be written there, the error is ErrNotWritten, and says where they are.
func (o *Outbox) Close() error {
	if o.lock == nil || !o.lock.Locked() {
		return nil
	}
	return errors.Join(o.saveAnywhere(), o.lock.Unlock())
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

const unreadableWarning = "skipping a saved answer that cannot be read"

// takeOver reads the claims of a folder that the caller has locked.
func (o *Outbox) takeOver(folder string) error {
	files, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, file := range files {
		path := filepath.Join(folder, file.Name())
		if ending := filepath.Ext(path); ending != claimEnding && ending != bestEnding {
			continue
		}
		if err := o.adopt(path); err != nil && !o.unreadable[path] {
			o.unreadable[path] = true
			o.log.Warn(unreadableWarning, "file", path, "error", err)
		}
	}
	return atomicfile.RemoveDrafts(folder, 0)
}

// adopt moves a claim's file into the outbox's folder. A file that cannot be
// moved stays where it is until the claim is written there, or dropped.
func (o *Outbox) adopt(path string) error {
	stored, err := readFile[storedClaim](path)
	if err != nil {
		return err
	}
	held := newHeldClaim(stored)
	if filepath.Ext(path) == bestEnding {
		if receipt, err := readFile[storedReceipt](receiptPath(path)); err == nil && len(receipt.Bests) > 0 {
			held.receipt = &receipt
		}
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	defer o.wake()
	if same := o.claims[held.name]; same != nil {
		if same.written && path != o.path(same) {
			removeWithReceipt(path)
			o.writeReceipt(same)
		}
		return nil
	}
	o.add(held)
	if path != o.path(held) {
		if os.Rename(path, o.path(held)) != nil {
			held.otherFile = path
			return nil
		}
		if filepath.Ext(path) == bestEnding {
			// Without its receipt, a best is only offered once more.
			_ = os.Rename(receiptPath(path), receiptPath(o.path(held)))
		}
	}
	held.written = true
	held.answer = nil
	return nil
}
