package known

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/evofarm/evofarm/internal/catalogue"
)

const largestFile = 8 << 20

// A File is a known-scores file that is watched for changes.
type File struct {
	path string
	// taken is the version that was last parsed or refused, and seen the last read.
	taken, seen version
}

// A version is a file's content, or why it has none.
type version struct{ content, failure string }

// Open reads the file at path. Any error is a catalogue.ErrUnusable.
func Open(path string) (*File, Scores, error) {
	f := &File{path: path}
	f.seen = f.read()
	scores, err := f.take()
	return f, scores, err
}

// Poll returns the scores or the error of a new version, once, and otherwise
// nil and nil. A version counts when two polls in a row have seen it, since an
// editor may be halfway through writing it.
func (f *File) Poll() (Scores, error) {
	// A pipe can be read only once.
	if info, err := os.Stat(f.path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil, nil
	}
	before := f.seen
	if f.seen = f.read(); f.seen != before || f.seen == f.taken {
		return nil, nil
	}
	return f.take()
}

func (f *File) take() (Scores, error) {
	if f.taken = f.seen; f.taken.failure != "" {
		return nil, catalogue.Unusable(f.path, errors.New(f.taken.failure))
	}
	return Parse(f.path, []byte(f.taken.content))
}

func (f *File) read() version {
	var data []byte
	opened, err := os.Open(f.path)
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(opened, largestFile+1))
		_ = opened.Close() // It was only read.
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	switch {
	case err != nil:
		return version{failure: "cannot read the known scores: " + err.Error()}
	case len(data) > largestFile:
		return version{failure: fmt.Sprintf("is larger than %d MB, the limit for known scores; check that it is the right file", largestFile>>20)}
	}
	return version{content: string(data)}
}
