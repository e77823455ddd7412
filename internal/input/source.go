// Package input finds and reads the files that a user names, picks out the
// problems among them, and watches them for a coordinator.
package input

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/abandon"
	"github.com/evofarm/evofarm/internal/files/bounded"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/text/plural"
	"github.com/evofarm/evofarm/internal/text/printable"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// A Source is a file that the user named, or that lies in a folder that they named.
type Source struct {
	Path     string
	InFolder bool
}

// Label is what messages call the source.
func (s Source) Label() string {
	if s.Path == Stdin {
		return "standard input"
	}
	return printable.Text(s.Path)
}

// Name is the file's name without its folder.
func (s Source) Name() string {
	if s.Path == Stdin {
		return "stdin"
	}
	return filepath.Base(s.Path)
}

// FolderName is the name of the folder that holds the file, or "" if there is none.
func (s Source) FolderName() string {
	path, err := filepath.Abs(s.Path)
	if err != nil || s.Path == Stdin {
		return ""
	}
	return filepath.Base(filepath.Dir(path))
}

// Wrap puts the source's path in front of an error, in place of its bare name.
func (s Source) Wrap(err error) error {
	return rewordedError{s.Label() + ": " + strings.TrimPrefix(err.Error(), s.Name()+": "), err}
}

// A rewordedError has its own message, and matches its cause in errors.Is.
type rewordedError struct {
	message string
	cause   error
}

func (e rewordedError) Error() string { return e.message }
func (e rewordedError) Unwrap() error { return e.cause }

// unusablef returns an error that matches problemfile.ErrUnusable.
func unusablef(format string, args ...any) error {
	return rewordedError{fmt.Sprintf(format, args...), problemfile.ErrUnusable}
}

// Unreadable marks an error from the file system as an unusable file. It drops
// the system call and the path, since Wrap adds the path.
func (s Source) Unreadable(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return problemfile.Unusable(s.Name(), err)
}

// headSize is enough of an oversized file for a game to recognise it.
const headSize = 64 << 10

// Read returns the source's content. For an oversized file it returns the file's
// start and an error. stdin is used only if the path is Stdin.
func (s Source) Read(ctx context.Context, stdin io.Reader) (games.File, error) {
	data, err := abandon.Call(ctx, func() ([]byte, error) {
		if s.Path == Stdin {
			return s.readAll(stdin)
		}
		file, err := os.Open(s.Path)
		if err != nil {
			return nil, s.Unreadable(err)
		}
		defer func() { _ = file.Close() }()
		if info, err := file.Stat(); err == nil {
			if tooLarge := problemfile.CheckSize(s.Name(), info.Size()); tooLarge != nil {
				head, _ := bounded.Read(file, headSize)
				return head, tooLarge
			}
		}
		return s.readAll(file)
	})
	return games.File{Name: s.Name(), Data: data}, err
}

func (s Source) readAll(stream io.Reader) ([]byte, error) {
	data, err := bounded.Read(stream, problemfile.LargestFile)
	switch {
	case errors.Is(err, bounded.ErrTooLarge):
		return data, problemfile.CheckSize(s.Name(), problemfile.LargestFile+1)
	case err != nil:
		return nil, s.Unreadable(err)
	}
	return data, nil
}

// SkippedNote says in one line which files were passed over, and why.
func SkippedNote(skipped []Source, why string) string {
	const maxNamed = 3
	var names []string
	for _, source := range skipped[:min(len(skipped), maxNamed)] {
		names = append(names, source.Label())
	}
	if len(skipped) > maxNamed {
		names = append(names, "...")
	}
	return fmt.Sprintf("skipped %s %s: %s", plural.Of(len(skipped), "file"), why, strings.Join(names, ", "))
}
