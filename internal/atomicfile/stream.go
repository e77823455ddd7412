package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteWith is Write for content that is too large to hold. fill writes it to a
// draft, which it may read back; if fill fails, path stays as it was.
func WriteWith(path string, permissions fs.FileMode, fill func(draft *os.File) error) error {
	folder := filepath.Dir(path)
	draft, err := os.OpenFile(filepath.Join(folder, draftPrefix+rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL, permissions)
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, errors.Unwrap(err))
	}
	if err = fill(draft); err == nil {
		err = draft.Sync()
	}
	if err = errors.Join(err, draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return syncFolder(folder)
}
