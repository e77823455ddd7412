package plugin

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// keptFolders is how many unpacked packages stay on disk, beyond any that are in use.
const keptFolders = 8

// A lease keeps other processes, and this one, from removing a folder of the cache.
type lease struct {
	folder string
	lock   *flock.Flock
}

// takeLease makes a folder within parent if need be. Of the folders there that
// nobody uses, it removes all but the latest few.
func takeLease(parent, name string, kept int) (_ lease, err error) {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return lease{}, err
	}
	// A lock's file can be removed safely only while nobody is about to lock it.
	guard := flock.New(filepath.Join(parent, "lock"))
	if err := guard.Lock(); err != nil {
		return lease{}, err
	}
	defer func() { err = errors.Join(err, guard.Close()) }()

	folder := filepath.Join(parent, name)
	taken := lease{folder, lockOf(folder)}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return lease{}, err
	}
	now := time.Now()
	if err := errors.Join(os.Chtimes(folder, now, now), taken.lock.RLock()); err != nil {
		return lease{}, errors.Join(err, taken.release())
	}
	sweep(parent, kept)
	return taken, nil
}

func lockOf(folder string) *flock.Flock { return flock.New(folder + ".lock") }

func (l lease) release() error { return l.lock.Close() }

// sweep leaves what it cannot remove for the next time.
func sweep(parent string, kept int) {
	entries, _ := os.ReadDir(parent)
	var folders []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.IsDir() && isHash(info.Name()) {
			folders = append(folders, info)
		}
	}
	slices.SortFunc(folders, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range folders[min(kept, len(folders)):] {
		folder := filepath.Join(parent, old.Name())
		lock := lockOf(folder)
		if unused, _ := lock.TryLock(); unused && lock.Close() == nil && os.RemoveAll(folder) == nil {
			_ = os.Remove(lock.Path())
		}
	}
}
