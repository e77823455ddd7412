// Package atomicfile replaces files so that a crash leaves the old content or
// the new, never a part of either.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/evofarm/evofarm/internal/text/pattern"
)

const draftPrefix = ".draft-"

// draftName tells a draft from a user's file with the same prefix.
var draftName = pattern.Lazy(`^` + regexp.QuoteMeta(draftPrefix) + `[A-Z2-7]{26,}$`)

// Write puts data at path, and returns once it is on disk.
func Write(path string, data []byte, permissions fs.FileMode) error {
	return WriteAll(filepath.Dir(path), []File{{filepath.Base(path), data}}, permissions)[0]
}

// A File is the content for a name in a folder.
type File struct {
	Name string
	Data []byte
}

// WriteAll is Write for several files of one folder, with an error or nil for
// each. It writes them all at once, since a disk takes little longer over many
// syncs together than over one.
func WriteAll(folder string, files []File, permissions fs.FileMode) []error {
	errs := make([]error, len(files))
	var writing sync.WaitGroup
	for i, file := range files {
		writing.Go(func() { errs[i] = replace(folder, file, permissions) })
	}
	writing.Wait()
	synced := sync.OnceValue(func() error { return syncFolder(folder) })
	for i, err := range errs {
		if err == nil {
			err = synced()
		}
		if err != nil {
			errs[i] = fmt.Errorf("writing %s: %w", filepath.Join(folder, files[i].Name), err)
		}
	}
	return errs
}

// WriteWith is Write for content that is too large to hold. fill writes it to a
// draft, which it may read back; if fill fails, path stays as it was.
func WriteWith(path string, permissions fs.FileMode, fill func(draft *os.File) error) error {
	draft, err := newDraft(filepath.Dir(path), permissions)
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, errors.Unwrap(err))
	}
	if err := finish(draft, path, fill(draft)); err != nil {
		return err
	}
	return syncFolder(filepath.Dir(path))
}

func replace(folder string, file File, permissions fs.FileMode) error {
	draft, err := newDraft(folder, permissions)
	if err != nil {
		return err
	}
	_, err = draft.Write(file.Data)
	return finish(draft, filepath.Join(folder, file.Name), err)
}

func newDraft(folder string, permissions fs.FileMode) (*os.File, error) {
	return os.OpenFile(filepath.Join(folder, draftPrefix+rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL, permissions)
}

// finish closes a draft and gives it its path, or removes it after any error,
// such as that of filling it.
func finish(draft *os.File, path string, err error) error {
	if err == nil {
		err = draft.Sync()
	}
	if err = errors.Join(err, draft.Close()); err == nil {
		err = rename(draft.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return nil
}

// rename tries for two seconds on Windows, where a file cannot be replaced while
// another program, such as an editor or a virus scanner, has it open.
func rename(draft, path string) error {
	err := robustio.Rename(draft, path)
	if robustio.IsEphemeralError(err) && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w; if another program has the file open, close it and try again", err)
	}
	return err
}

// RemoveDrafts clears away what crashes in the middle of a Write have left in a
// folder. It spares drafts younger than age, which may be 0 only if nobody can
// be writing there.
func RemoveDrafts(folder string, age time.Duration) error {
	files, err := os.ReadDir(folder)
	for _, file := range files {
		if !draftName().MatchString(file.Name()) {
			continue
		}
		if info, gone := file.Info(); gone == nil && (age == 0 || time.Since(info.ModTime()) >= age) {
			err = errors.Join(err, os.Remove(filepath.Join(folder, file.Name())))
		}
	}
	return err
}

// syncFolder makes a rename last. Windows neither needs nor allows it.
func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
