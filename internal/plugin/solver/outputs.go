package solver

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/evofarm/evofarm/internal/plugin"
)

const (
	largestOutput = plugin.LargestFile
	// A checkpoint is read at most every shortestPause, and more seldom if passing it on takes long.
	shortestPause = 250 * time.Millisecond
	longestPause  = 10 * time.Second
)

var errTooLarge = fmt.Errorf("it wrote an answer of over %d MB", largestOutput>>20)

// An outputFile is one that a solver may rewrite at any moment.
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
	case info.Size() > largestOutput:
		return nil, nil, errTooLarge
	}
	file, err := os.Open(f.path)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, largestOutput))
	return data, info, err
}

func (f *outputFile) isAs(seen fs.FileInfo) bool {
	now, err := os.Stat(f.path)
	return err == nil && seen != nil && now.Size() == seen.Size() && now.ModTime().Equal(seen.ModTime())
}

// news returns the file's content if that has changed. An empty file has only been opened for writing.
func (f *outputFile) news() ([]byte, error) {
	if f.isAs(f.seen) {
		return nil, nil
	}
	data, info, err := f.read()
	if len(data) == 0 || err != nil {
		return nil, err
	}
	before := f.digest
	if f.seen, f.digest = info, sha256.Sum256(data); f.digest == before {
		return nil, nil
	}
	return data, nil
}

// watch passes on each version of the solver's files that it sees, until ctx ends.
func (r *run) watch(ctx context.Context) {
	for due := time.Now(); len(r.files) > 0; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(shortestPause):
		}
		began := time.Now()
		for _, file := range r.files {
			if info, err := os.Stat(file.path); err == nil && info.Size() > largestOutput {
				close(r.flooded)
				return
			}
			if began.Before(due) {
				continue
			}
			if data, _ := file.news(); data != nil {
				r.Wrote(ctx, Output{Data: data, Running: true})
			}
		}
		if !began.Before(due) {
			due = began.Add(min(longestPause, 5*time.Since(began)))
		}
	}
}

// collect passes on what an ended solver has left, and notes if that is too much or nothing.
func (r *run) collect(ctx context.Context, report *Report) {
	var outputs []Output
	var flood error
	for _, file := range r.files {
		data, _, err := file.read()
		if errors.Is(err, errTooLarge) {
			flood = err
			_ = os.Remove(file.path) // The folder of a failed run is kept.
		}
		// Beside an answer file, a checkpoint is only ever a draft.
		final := r.whole && (file.placeholder == plugin.Answer || len(r.files) == 1)
		if err == nil && (len(data) > 0 || final) {
			outputs = append(outputs, Output{Data: data, Final: final})
		}
	}
	switch data, whole := r.stdout.Bytes(); {
	case !whole:
		flood = errTooLarge
	case len(data) > 0 || report.End == Finished && len(r.files) == 0:
		// Some games take the empty answer.
		outputs = append(outputs, Output{Data: data, Final: r.whole})
	}
	for _, output := range outputs {
		r.Wrote(ctx, output)
	}
	switch {
	case flood != nil && report.End != Stopped:
		report.End, report.Cause = Crashed, flood.Error()
	case report.End == Crashed && report.Cause == "":
		report.Cause = errTooLarge.Error() // It has shrunk again since.
	case report.End == Finished && len(outputs) == 0 && len(r.Start) == 0:
		// With a stored answer, that only means that it found none better.
		report.End, report.Cause = Silent, "it wrote no answer to "+r.values[r.files[len(r.files)-1].placeholder]
	}
}
