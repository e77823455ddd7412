package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"syscall"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// A DamagedError means that a bbolt file is cut short, or has pages that make no sense.
type DamagedError struct {
	Path   string
	detail string
}

func (e *DamagedError) Error() string { return "it is damaged (" + e.detail + ")" }

// SetAside renames the damaged file, so that a new one can take its path.
func (e *DamagedError) SetAside() (newPath string, err error) {
	newPath = e.Path + ".damaged-" + time.Now().Format("20060102-150405.000")
	return newPath, os.Rename(e.Path, newPath)
}

// guarded turns into errors the panics and memory faults with which bbolt meets a bad page.
func guarded(path string, use func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = &DamagedError{path, fmt.Sprint(cause)}
		}
	}()
	return use()
}

// checkFile opens a file only to read, since bbolt opens a damaged one for
// writing with a panic that leaves it locked.
func checkFile(path string) (exists bool, err error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return false, nil
	}
	return true, guarded(path, func() error {
		db, err := bbolt.Open(path, 0, &bbolt.Options{Timeout: lockTimeout, ReadOnly: true})
		if _, ofSystem := errors.AsType[syscall.Errno](err); ofSystem || errors.Is(err, bolterrors.ErrTimeout) {
			return err
		}
		if err != nil {
			return &DamagedError{path, err.Error()}
		}
		defer func() { _ = db.Close() }() // Nothing was written.
		return db.View(func(tx *bbolt.Tx) error { return checkPages(path, tx) })
	})
}

func checkPages(path string, tx *bbolt.Tx) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.Size() < tx.Size() {
		return &DamagedError{path, fmt.Sprintf("it is cut short, at %d of %d bytes", info.Size(), tx.Size())}
	}
	// Check has a goroutine of its own, in which a memory fault would end the
	// program. This walk meets any such fault first, where guarded catches it.
	err = tx.ForEach(func(_ []byte, bucket *bbolt.Bucket) error {
		return bucket.ForEach(func(_, _ []byte) error { return nil })
	})
	for fault := range tx.Check() {
		if err == nil {
			err = fault
		}
	}
	if err != nil {
		return &DamagedError{path, err.Error()}
	}
	return nil
}
