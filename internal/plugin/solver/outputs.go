package solver

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/evofarm/evofarm/internal/files/bounded"
	"github.com/evofarm/evofarm/internal/plugin"
)

const (
	maxOutputBytes = plugin.LargestFile
	// A checkpoint is read at most every minPause, and more seldom if passing it on takes long.
	minPause = 250 * time.Millisecond
	maxPause = 10 * time.Second
)

var errTooLarge = fmt.Errorf("it wrote an answer of over %d MB", maxOutputBytes>>20)

// An outputFile is a file that a solver may rewrite at any moment.
type outputFile struct {
	placeholder plugin.Placeholder
	path        string
	// seen and digest are of the version that was last passed on.
	seen   fs.FileInfo
	digest [sha256.Size]byte
}

func (f *outputFile) read() ([]byte, fs.FileInfo, error) {
	info, err := os.Stat(f.path)
	switch {
	case err != nil:
		return nil, nil, err
	case !info.Mode().IsRegular(): // Opening a named pipe would wait for ever.
		return nil, nil, fs.ErrNotExist
	case info.Size() > maxOutputBytes:
		return nil, nil, errTooLarge
	}
	data, err := bounded.ReadFile(f.path, maxOutputBytes)
	return data, info, err
}

func (f *outputFile) isUnchanged() bool {
	now, err := os.Stat(f.path)
	return err == nil && f.seen != nil && now.Size() == f.seen.Size() && now.ModTime().Equal(f.seen.ModTime())
}

// readIfChanged returns the file's content if that has changed. It ignores an empty file, which has only been
// opened for writing.
func (f *outputFile) readIfChanged() []byte {
	if f.isUnchanged() {
		return nil
	}
	data, info, err := f.read()
	if len(data) == 0 || err != nil {
		return nil
	}
	before := f.digest
	f.seen = info
	f.digest = sha256.Sum256(data)
	if f.digest == before {
		return nil
	}
	return data
}

// watch passes on each version of the solver's files that it sees, until ctx ends.
func (r *run) watch(ctx context.Context) {
	due := time.Now()
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(minPause):
		}
		began := time.Now()
		if began.Before(due) {
			continue
		}
		r.sizeErr = r.checkSize()
		if r.sizeErr != nil {
			close(r.flooded)
			return
		}
		for _, file := range r.files {
			if r.Ready != nil && !r.Ready() {
				break
			}
			if data := file.readIfChanged(); data != nil {
				r.Wrote(ctx, Output{Data: data, Running: true})
			}
		}
		due = began.Add(min(maxPause, 5*time.Since(began)))
	}
}

// checkSize reports files that are too large. Apart from its answers, a solver may write as many bytes as its
// memory limit.
func (r *run) checkSize() error {
	for _, file := range r.files {
		if info, err := os.Stat(file.path); err == nil && info.Size() > maxOutputBytes {
			return errTooLarge
		}
	}
	if room := int64(r.Solver.Megabytes)<<20 + 2*maxOutputBytes; r.Solver.Megabytes > 0 && sizeOf(r.Folder)-r.inputBytes > room {
		return fmt.Errorf("it filled its folder with over %d MB; to allow more, raise the solver's memory", room>>20)
	}
	return nil
}

func (r *run) hasStart() bool {
	return len(r.Start) > 0 && r.Solver.Uses(plugin.Start) || len(r.Parent) > 0 && r.Solver.Uses(plugin.Parent)
}

// collect passes on an ended solver's outputs, and changes the report if they are too large or missing.
func (r *run) collect(ctx context.Context, report *Report) {
	var outputs []Output
	sizeErr := cmp.Or(r.sizeErr, r.checkSize())
	for _, file := range r.files {
		data, _, err := file.read()
		// If there is also an answer file, the checkpoint is never final.
		final := r.complete && (file.placeholder == plugin.Answer || len(r.files) == 1)
		if err == nil && (len(data) > 0 || final) {
			outputs = append(outputs, Output{Data: data, Final: final})
		}
	}
	switch data, whole := r.stdout.Bytes(); {
	case !whole:
		sizeErr = errTooLarge
	case len(data) > 0 || report.End == Finished && len(r.files) == 0 && !r.hasStart():
		// Some games take the empty answer.
		outputs = append(outputs, Output{Data: data, Final: r.complete})
	}
	for _, output := range outputs {
		r.Wrote(ctx, output)
	}
	switch {
	case sizeErr != nil && report.End != Stopped:
		report.End = Crashed
		report.Cause = sizeErr.Error()
		// The folder of a failed run may be kept, so reset it to the input files.
		if os.RemoveAll(r.Folder) == nil {
			_ = os.Mkdir(r.Folder, 0o700)
			_ = r.fillFolder()
		}
	case report.End == Finished && len(outputs) == 0 && !r.hasStart():
		// A solver that was given a stored answer may write nothing, to say that it found no better answer.
		report.End = Silent
		report.Cause = "it wrote no answer to " + r.values[r.files[len(r.files)-1].placeholder]
	}
}
