package cli

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/catalogue"
	"github.com/evofarm/evofarm/internal/pattern"
)

// stdinPath stands for standard input.
const stdinPath = "-"

// An input is a file that the user named, or that lies in a folder they named.
type input struct {
	path     string
	inFolder bool
}

// label is what messages call the input.
func (in input) label() string {
	if in.path == stdinPath {
		return "standard input"
	}
	return printable(in.path)
}

func (in input) name() string {
	if in.path == stdinPath {
		return "stdin"
	}
	return filepath.Base(in.path)
}

// blame puts the input's path in front of an error, in place of its bare name.
func (in input) blame(err error) error {
	return blamed{in.label() + ": " + strings.TrimPrefix(err.Error(), in.name()+": "), err}
}

type blamed struct {
	message string
	cause   error
}

func (b blamed) Error() string { return b.message }
func (b blamed) Unwrap() error { return b.cause }

// unreadable drops the system call and path from an error, which blame makes redundant.
func (in input) unreadable(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return catalogue.Unusable(in.name(), err)
}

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
			if info, err := os.Stat(path); path != stdinPath && err == nil && info.IsDir() {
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

// glimpse is enough of an oversized file to tell what it is meant to be.
const glimpse = 64 << 10

// read returns an input's content. With the error for an oversized file comes
// a glimpse of it.
func (a *app) read(ctx context.Context, in input) (games.File, error) {
	data, err := await(ctx, func() ([]byte, error) {
		if in.path == stdinPath {
			return in.readBounded(a.Stdin)
		}
		file, err := os.Open(in.path)
		if err != nil {
			return nil, in.unreadable(err)
		}
		defer func() { _ = file.Close() }()
		if info, err := file.Stat(); err == nil {
			if tooLarge := catalogue.CheckSize(in.name(), info.Size()); tooLarge != nil {
				start, _ := io.ReadAll(io.LimitReader(file, glimpse))
				return start, tooLarge
			}
		}
		return in.readBounded(file)
	})
	return games.File{Name: in.name(), Data: data}, err
}

// readAnswer warns of an empty answer. The rules may allow one, but it more
// often means that whatever should have written it failed.
func (a *app) readAnswer(ctx context.Context, in input) (games.File, error) {
	file, err := a.read(ctx, in)
	if err == nil && len(file.Data) == 0 {
		a.warnOf(in, []string{"it is empty"})
	}
	return file, err
}

func (in input) readBounded(source io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(source, catalogue.LargestFile+1))
	if err != nil {
		return nil, in.unreadable(err)
	}
	return data, catalogue.CheckSize(in.name(), int64(len(data)))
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
	a.console.printf("skipped %s %s: %s", counted(len(skipped), "file"), why, strings.Join(names, ", "))
}
