package input

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"

	"github.com/fsnotify/fsnotify"
	"github.com/evofarm/evofarm/internal/regularly"
)

const (
	// maxSmallListing is how many files are scanned at every poll. A scan takes
	// about 7 µs for each file, so this costs at most 1.5% of a core.
	maxSmallListing = 2000
	// scanShare is the share of one core for scans of more files, while no change is noticed.
	scanShare = 0.005
	// folderCheckShare is the share of one core for reading the times of the folders.
	folderCheckShare = 0.002
	// maxNotifiedFolders leaves most of the user's inotify watches to other programs.
	maxNotifiedFolders = 1000
)

// A scanner lists some paths, and tells when a new listing is due. A small listing
// is always due. For a large one there are three signs:
//
//   - An event from the file system. Bind mounts and network folders may give none.
//   - A folder's new time, which shows a file that was added, removed or replaced.
//   - The end of a pause that grows with the cost of a scan.
type scanner struct {
	paths, avoid []string
	folders      map[string]fs.FileInfo
	// size counts the last scan's files and folders, and maxSmall is maxSmallListing except in tests.
	size, maxSmall int

	scans, folderChecks regularly.Throttle

	// events is nil if the file system's events are not followed.
	events   *fsnotify.Watcher
	notified atomic.Bool
}

func newScanner(paths, avoid []string) *scanner {
	return &scanner{
		paths: paths, avoid: avoid, maxSmall: maxSmallListing,
		scans: regularly.Throttle{Share: scanShare}, folderChecks: regularly.Throttle{Share: folderCheckShare},
	}
}

// followEvents follows the folders that later scans find, until stop is called.
func (s *scanner) followEvents() (stop func()) {
	// On macOS and the BSDs, fsnotify would hold every file of a folder open.
	if runtime.GOOS != "linux" && runtime.GOOS != "windows" {
		return func() {}
	}
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return func() {} // The other two signs still find every change.
	}
	s.events = events
	go func() {
		for event := range events.Events {
			if !isIgnored(filepath.Base(event.Name), false) {
				s.notified.Store(true)
			}
		}
	}()
	go func() {
		// An error means that events may be lost.
		for range events.Errors {
			s.notified.Store(true)
		}
	}()
	return func() {
		s.events = nil
		_ = events.Close()
	}
}

// due reports whether a file may have changed since the last scan.
func (s *scanner) due() bool {
	if s.size <= s.maxSmall || s.notified.Load() || s.scans.Due() {
		return true
	}
	changed := false
	if s.folderChecks.Due() {
		s.folderChecks.Run(func() { changed = s.folderChanged() })
	}
	return changed
}

func (s *scanner) folderChanged() bool {
	for path, before := range s.folders {
		now, err := os.Stat(path)
		if err != nil || !now.ModTime().Equal(before.ModTime()) {
			return true
		}
	}
	return false
}

// scan lists the files. compare is timed with the listing, so it must not read any file.
func (s *scanner) scan(compare func([]Entry)) {
	s.notified.Store(false)
	s.scans.Run(func() {
		found := walk(s.paths, s.avoid)
		s.folders = found.folders
		s.size = len(found.entries) + len(found.folders)
		s.requestEvents()
		compare(found.entries)
	})
}

func (s *scanner) requestEvents() {
	if s.events == nil || len(s.folders) > maxNotifiedFolders {
		return
	}
	for path := range s.folders {
		_ = s.events.Add(path) // The other two signs still find every change.
	}
}
