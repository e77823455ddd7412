package backup

import (
	"errors"
	"fmt"
	"io"

	"github.com/evofarm/evofarm/internal/problemfile"
)

// These bound the memory that an archive can ask for, in bytes once unpacked.
// The writer keeps to them too, so that whatever it writes can be read.
const (
	// maxTotalSize is for what a farm holds in memory at once: the populations
	// of a problem, the files of a package, or a submission.
	maxTotalSize = 1 << 30
	// maxFileSize is for a problem file or an answer.
	maxFileSize = problemfile.LargestFile
	// maxListSize is for the manifest, a problem's description or a ledger.
	maxListSize = 64 << 20
	// maxChecksumsSize has room for over a million files.
	maxChecksumsSize = 256 << 20
	// maxDirectorySize is for the zip's list of those files, whose lines are a little longer.
	maxDirectorySize = maxChecksumsSize * 5 / 4
)

var errTooLarge = errors.New("larger than the limit")

func checkSize(name string, size, limit uint64) error {
	if size > limit {
		return fmt.Errorf("%s is %w of %d MB", name, errTooLarge, limit>>20)
	}
	return nil
}

// A limitedReader fails once it has read as many bytes as are left.
type limitedReader struct {
	from io.ReaderAt
	left int64
}

func (r *limitedReader) ReadAt(buffer []byte, offset int64) (int, error) {
	if r.left <= 0 {
		return 0, errTooLarge
	}
	r.left -= int64(len(buffer))
	return r.from.ReadAt(buffer, offset)
}
