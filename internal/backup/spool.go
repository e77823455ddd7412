package backup

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/evofarm/evofarm/internal/problemfile"
)

// Spool copies a stream to a temporary file, since a zip is read from its end.
// The name is for errors. The caller must call release, which removes the file.
func Spool(name string, stream io.Reader) (file *os.File, release func(), err error) {
	buffered := bufio.NewReader(stream)
	start, err := buffered.Peek(len(signature))
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, nil, fmt.Errorf("reading %s: %w", name, err)
	}
	if string(start) != signature {
		return nil, nil, problemfile.Unusable(name, fmt.Errorf("%w: it is not a zip file", errForeign))
	}
	spool, err := os.CreateTemp("", "evofarm-restore-")
	if err != nil {
		return nil, nil, fmt.Errorf("making a temporary file for %s: %w; set TMPDIR to another folder", name, err)
	}
	// Remove the open file now where the system allows it, so that a kill leaves nothing behind.
	_ = os.Remove(spool.Name())
	release = func() {
		_ = spool.Close()
		_ = os.Remove(spool.Name())
	}
	if _, err := io.Copy(spool, buffered); err != nil {
		release()
		return nil, nil, fmt.Errorf("copying %s to a temporary file: %w; if the disk is full, set TMPDIR to another folder", name, err)
	}
	return spool, release, nil
}

// OpenFile is Open for a whole file, and also returns its size.
func OpenFile(name string, file *os.File) (archive *Reader, size int64, err error) {
	if size, err = file.Seek(0, io.SeekEnd); err == nil {
		archive, err = Open(name, file, size)
	}
	return archive, size, err
}
