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

// A cacheFolder is a folder of the cache with a shared lock, which stops any process from removing the folder.
type cacheFolder struct {
	folder string
	lock   *flock.Flock
}

// openCacheFolder creates and locks a folder within parent. It also removes the unlocked folders there, apart from
// the newest kept.
func openCacheFolder(parent, name string, kept int) (_ cacheFolder, err error) {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return cacheFolder{}, err
	}
	// A lock's file can be removed safely only while nobody is about to lock it.
	guard := flock.New(filepath.Join(parent, "lock"))
	if err := guard.Lock(); err != nil {
		return cacheFolder{}, err
	}
	defer func() { err = errors.Join(err, guard.Close()) }()

	folder := filepath.Join(parent, name)
	taken := cacheFolder{folder, lockOf(folder)}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return cacheFolder{}, err
	}
	now := time.Now()
	if err := errors.Join(os.Chtimes(folder, now, now), taken.lock.RLock()); err != nil {
		return cacheFolder{}, errors.Join(err, taken.release())
	}
	removeUnused(parent, kept)
	return taken, nil
}

func lockOf(folder string) *flock.Flock { return flock.New(folder + ".lock") }

func (l cacheFolder) release() error { return l.lock.Close() }

// removeUnused ignores errors: the next call tries again.
func removeUnused(parent string, kept int) {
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
