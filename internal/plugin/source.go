package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/internal/text/pattern"
)

// A source is a package's folder, and the files that have been read from it.
type source struct {
	// folder refuses links that lead out of it.
	folder   fs.FS
	files    map[string]File   // by path
	contents map[string][]byte // by hash
	total    int64
}

func (s *source) content(_ context.Context, hash string) ([]byte, error) {
	content, found := s.contents[hash]
	if !found {
		return nil, fmt.Errorf("the package has no content %.12s", hash)
	}
	return content, nil
}

var errTooLarge = errors.New("larger than the limit")

// readRegular reads a file of up to limit bytes. It does not open a pipe, which would block.
func readRegular(folder fs.FS, name string, limit int64) ([]byte, fs.FileMode, error) {
	info, err := fs.Stat(folder, name)
	if err != nil {
		return nil, 0, err
	}
	if !info.Mode().IsRegular() {
		return nil, 0, errors.New("not a plain file")
	}
	if info.Size() > limit {
		return nil, 0, errTooLarge
	}
	file, err := folder.Open(name)
	if err != nil {
		return nil, 0, err
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(file, data)
	return data, info.Mode(), errors.Join(err, file.Close())
}

// include adds a file to the package, and returns its path there.
func (s *source) include(name string) (string, error) {
	name = path.Clean(name)
	if _, taken := s.files[name]; taken {
		return name, nil
	}
	if err := checkPath(name); err != nil {
		return "", err
	}
	content, mode, err := readRegular(s.folder, name, LargestFile)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("there is no file %s; build it first, or correct the path", name)
	case errors.Is(err, errTooLarge):
		return "", tooLarge(name)
	case err != nil:
		return "", fmt.Errorf("%s: %w; put a readable copy in the folder, as no link may lead out of it", name, withoutPath(err))
	}
	file := File{Path: name, Hash: HashOf(content), Size: int64(len(content)), Executable: mode&0o100 != 0}
	if err := checkSize(name, file.Size, s.total+file.Size, len(s.files)+1); err != nil {
		return "", err
	}
	s.files[name] = file
	s.contents[file.Hash] = content
	s.total += file.Size
	return name, nil
}

// includeList adds the files, folders and patterns of a list to the package.
func (s *source) includeList(list value) []string {
	var paths []string
	for _, item := range list.items() {
		if pattern := item.text(); item.first == nil {
			taken, err := s.includeAll(path.Clean(pattern))
			item.add(item.key, err)
			paths = append(paths, taken...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (s *source) includeAll(pattern string) (paths []string, err error) {
	if pattern == "." {
		pattern = "*"
	}
	if err := checkPath(pattern); err != nil {
		return nil, err
	}
	matches := []string{pattern}
	if _, absent := fs.Lstat(s.folder, pattern); absent != nil && strings.ContainsAny(pattern, "*?[") {
		matches, _ = fs.Glob(s.folder, pattern) // A broken pattern matches nothing.
	}
	visit := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case entry == nil: // include reports the error.
		case name != pattern && isJunk(entry.Name()):
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		case entry.IsDir():
			return err
		}
		name, err = s.include(name)
		paths = append(paths, name)
		return err
	}
	for _, match := range matches {
		if err := fs.WalkDir(s.folder, match, visit); err != nil {
			return nil, err
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s holds or matches no file; correct or remove it", pattern)
	}
	return paths, nil
}

// isJunk recognises files that editors and tools leave behind, which would needlessly change a package's hash.
func isJunk(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") || name == "__pycache__" || pattern.DesktopLitter().MatchString(name)
}
