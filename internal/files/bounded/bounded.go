// Package bounded reads a file or stream that may be too large to hold in memory.
package bounded

import (
	"errors"
	"io"
	"os"
)

// ErrTooLarge marks input that is longer than the limit.
var ErrTooLarge = errors.New("it is too large")

// Read reads to the end of source. If source has more than limit bytes, Read
// returns the first limit bytes and ErrTooLarge.
func Read(source io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(source, int64(limit)+1))
	if len(data) > limit {
		return data[:limit], ErrTooLarge
	}
	return data, err
}

// ReadFile is Read for a path, which may name a pipe.
func ReadFile(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // The file was only read.
	return Read(file, limit)
}
