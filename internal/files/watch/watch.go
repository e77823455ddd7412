// Package watch notices when a small file has been saved. It polls, since change
// events miss files that are replaced, and folders that are mounted in containers.
package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/evofarm/evofarm/internal/files/bounded"
)

// Interval is how often to poll. A saved file is taken up within two.
const Interval = 750 * time.Millisecond

// A Version is a file's content, or why it has none.
type Version struct{ Content, Failure string }

// A File is watched for new versions.
type File struct {
	path    string
	maxSize int
	// taken is the version that was last handed out, and seen the last read.
	taken, seen Version
}

// Open reads a file of at most maxSize bytes, and watches it from there.
func Open(path string, maxSize int) (*File, Version) {
	f := &File{path: path, maxSize: maxSize}
	f.seen = f.read()
	f.taken = f.seen
	return f, f.taken
}

// Since watches a file whose content the caller has read.
func Since(path string, maxSize int, content string) *File {
	known := Version{Content: content}
	return &File{path: path, maxSize: maxSize, taken: known, seen: known}
}

// Poll returns each new version once. A version counts when two polls in a row
// have seen it, since an editor may be halfway through writing it.
func (f *File) Poll() (_ Version, isNew bool) {
	// A pipe can be read only once.
	if info, err := os.Stat(f.path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return Version{}, false
	}
	before := f.seen
	f.seen = f.read()
	if f.seen != before || f.seen == f.taken {
		return Version{}, false
	}
	f.taken = f.seen
	return f.taken, true
}

func (f *File) read() Version {
	data, err := bounded.ReadFile(f.path, f.maxSize)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	switch {
	case errors.Is(err, bounded.ErrTooLarge):
		return Version{Failure: fmt.Sprintf("is larger than %d MB, the limit for such a file; check that it is the right one", f.maxSize>>20)}
	case err != nil:
		return Version{Failure: "cannot read it: " + err.Error()}
	}
	return Version{Content: string(data)}
}
