package known

import (
	"errors"

	"github.com/evofarm/evofarm/internal/files/watch"
	"github.com/evofarm/evofarm/internal/problemfile"
)

const maxFileSize = 8 << 20

// A File is a known-scores file that is watched for changes.
type File struct {
	path, column string
	watched      *watch.File
}

// Open reads the file at path, with column as for Parse. Any error is a problemfile.ErrUnusable.
func Open(path, column string) (*File, Scores, error) {
	watched, version := watch.Open(path, maxFileSize)
	f := &File{path, column, watched}
	scores, err := f.parse(version)
	return f, scores, err
}

// Poll returns the scores or the error of a new version, once, and otherwise nil and nil.
func (f *File) Poll() (Scores, error) {
	if version, isNew := f.watched.Poll(); isNew {
		return f.parse(version)
	}
	return nil, nil
}

func (f *File) parse(version watch.Version) (Scores, error) {
	if version.Failure != "" {
		return nil, problemfile.Unusable(f.path, errors.New(version.Failure))
	}
	return Parse(f.path, []byte(version.Content), f.column)
}
