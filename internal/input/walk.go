package input

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/text/pattern"
)

// An Entry is a file that Walk found.
type Entry struct {
	Source
	// Err is set if the path is in a folder, or is one, and cannot be read. It is also set for a pattern with no match.
	Err error
	// amongAnswers means that a folder between the named one and the file is named for answers.
	amongAnswers bool
	// info is nil if the file cannot be found.
	info fs.FileInfo
}

// Walk lists the files among paths, which may have wildcards, and under them. Within folders it passes over
// hidden files, leftovers, whatever is not a regular file, and the folders to avoid.
func Walk(paths []string, avoid ...string) []Entry { return walk(paths, avoid).entries }

// A listing is the result of one walk.
type listing struct {
	entries []Entry
	// folders has the state of each folder from just before it was read.
	folders map[string]fs.FileInfo
	avoided []fs.FileInfo
}

func walk(paths, avoid []string) *listing {
	l := &listing{folders: map[string]fs.FileInfo{}}
	for _, path := range avoid {
		if info, err := os.Stat(path); err == nil {
			l.avoided = append(l.avoided, info)
		}
	}
	for _, path := range expand(paths) {
		source := Source{Path: path}
		switch info, err := os.Stat(path); {
		case err == nil && info.IsDir() && path != Stdin:
			l.addFolder(path, info, false)
		case isPattern(path):
			l.entries = append(l.entries, Entry{Source: source, Err: errNoMatch})
		default:
			// Reading the file reports any error.
			l.entries = append(l.entries, Entry{Source: source, info: info})
		}
	}
	return l
}

// leftover matches editors' copies and unfinished downloads. Each would be taken
// for a problem, and keep out the real file by taking its name.
var leftover = pattern.Lazy(`(?i)^#.*#$|~$|\.(bak|orig|swp|tmp|part|crdownload)$`)

func isIgnored(name string, isFolder bool) bool {
	return strings.HasPrefix(name, ".") || pattern.DesktopLitter().MatchString(name) || !isFolder && leftover().MatchString(name)
}

// addFolder follows links to files, but not links to folders, which may loop.
func (l *listing) addFolder(folder string, folderInfo fs.FileInfo, amongAnswers bool) {
	l.folders[folder] = folderInfo
	children, err := os.ReadDir(folder)
	if err != nil {
		source := Source{Path: folder}
		l.entries = append(l.entries, Entry{Source: source, Err: source.Unreadable(err), info: folderInfo})
	}
	for _, child := range children {
		if isIgnored(child.Name(), child.IsDir()) {
			continue
		}
		source := Source{Path: filepath.Join(folder, child.Name()), InFolder: true}
		if source.Path == Stdin {
			source.Path = "." + string(filepath.Separator) + source.Path
		}
		switch info, err := os.Stat(source.Path); {
		case errors.Is(err, fs.ErrNotExist):
			// It is a broken link, or has just been removed.
		case err != nil:
			l.entries = append(l.entries, Entry{Source: source, Err: source.Unreadable(err)})
		case info.Mode().IsRegular():
			l.entries = append(l.entries, Entry{Source: source, amongAnswers: amongAnswers, info: info})
		case child.IsDir() && !l.avoids(info):
			l.addFolder(source.Path, info, amongAnswers || problemfile.NamedForAnswers(child.Name()))
		}
	}
}

func (l *listing) avoids(folder fs.FileInfo) bool {
	return slices.ContainsFunc(l.avoided, func(avoided fs.FileInfo) bool { return os.SameFile(folder, avoided) })
}

// IsFolder reports whether a path leads to a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
