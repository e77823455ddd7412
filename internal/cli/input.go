package cli

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// stdinPath stands for standard input.
const stdinPath = "-"

var errBothOnStdin = usagef("only one of the problem and the answer can come from standard input")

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
	return problemfile.Unusable(in.name(), err)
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
			if tooLarge := problemfile.CheckSize(in.name(), info.Size()); tooLarge != nil {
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
	data, err := io.ReadAll(io.LimitReader(source, problemfile.LargestFile+1))
	if err != nil {
		return nil, in.unreadable(err)
	}
	return data, problemfile.CheckSize(in.name(), int64(len(data)))
}

// await returns as soon as ctx ends. A blocked read cannot be cancelled, so it
// is left behind, to end with the process.
func await(ctx context.Context, read func() ([]byte, error)) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = read()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-done:
		return data, err
	}
}
