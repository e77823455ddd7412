package cli

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/internal/text/pattern"
	"github.com/evofarm/evofarm/internal/text/plural"
)

// walk lists the files among paths and under them. Within folders it passes
// over whatever is hidden, left over or not a regular file, and the folders to avoid.
func walk(paths []string, avoid ...string) iter.Seq2[input, error] {
	var avoided []fs.FileInfo
	for _, path := range avoid {
		if info, err := os.Stat(path); err == nil {
			avoided = append(avoided, info)
		}
	}
	return func(yield func(input, error) bool) {
		for _, path := range paths {
			if path != stdinPath && isFolder(path) {
				if !walkFolder(path, avoided, yield) {
					return
				}
			} else if !yield(input{path: path}, nil) {
				return
			}
		}
	}
}

// leftover matches editors' copies and unfinished downloads. Each would pass for
// a problem, and keep out the real file by taking its name.
var leftover = pattern.Lazy(`(?i)^#.*#$|~$|\.(bak|orig|swp|tmp|part|crdownload)$`)

// walkFolder follows links to files, but not links to folders, which may loop.
func walkFolder(folder string, avoided []fs.FileInfo, yield func(input, error) bool) (more bool) {
	entries, err := os.ReadDir(folder)
	if in := (input{path: folder}); err != nil && !yield(in, in.unreadable(err)) {
		return false
	}
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, ".") || pattern.DesktopLitter().MatchString(name) || !entry.IsDir() && leftover().MatchString(name) {
			continue
		}
		in := input{path: filepath.Join(folder, entry.Name()), inFolder: true}
		if in.path == stdinPath {
			in.path = "." + string(filepath.Separator) + in.path
		}
		more = true
		switch info, err := os.Stat(in.path); {
		case err != nil:
			more = errors.Is(err, fs.ErrNotExist) || yield(in, in.unreadable(err))
		case info.Mode().IsRegular():
			more = yield(in, nil)
		case entry.IsDir() && !slices.ContainsFunc(avoided, func(other fs.FileInfo) bool { return os.SameFile(info, other) }):
			more = walkFolder(in.path, avoided, yield)
		}
		if !more {
			return false
		}
	}
	return true
}

// noteSkipped says in one line which files of folders were passed over.
func (a *app) noteSkipped(skipped []input, why string) {
	const mostNamed = 3
	if len(skipped) == 0 {
		return
	}
	var names []string
	for _, in := range skipped[:min(len(skipped), mostNamed)] {
		names = append(names, in.label())
	}
	if len(skipped) > mostNamed {
		names = append(names, "...")
	}
	a.console.printf("skipped %s %s: %s", plural.Of(len(skipped), "file"), why, strings.Join(names, ", "))
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
