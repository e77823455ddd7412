package solver

import (
	"cmp"
	"context"
	"crypto/sha256"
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

func (f *outputFile) isAsSeen() bool {
	now, err := os.Stat(f.path)
	return err == nil && f.seen != nil && now.Size() == f.seen.Size() && now.ModTime().Equal(f.seen.ModTime())
}

// news returns the file's content if that has changed. An empty file has only been opened for writing.
func (f *outputFile) news() []byte {
	if f.isAsSeen() {
		return nil
	}
	data, info, err := f.read()
	if len(data) == 0 || err != nil {
		return nil
	}
	before := f.digest
	f.seen, f.digest = info, sha256.Sum256(data)
	if f.digest == before {
		return nil
	}
	return data
}

// watch passes on each version of the solver's files that it sees, until ctx ends.
func (r *run) watch(ctx context.Context) {
	for due := time.Now(); ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(shortestPause):
		}
		began := time.Now()
		if began.Before(due) {
			continue
		}
		r.flood = r.excess()
		if r.flood != nil {
			close(r.flooded)
			return
		}
		for _, file := range r.files {
			if r.Ready != nil && !r.Ready() {
				break
			}
			if data := file.news(); data != nil {
				r.Wrote(ctx, Output{Data: data, Running: true})
			}
		}
		due = began.Add(min(longestPause, 5*time.Since(began)))
	}
}

// excess says how a solver's files are too large, if they are. Beyond its answers, they may take as much as its memory.
func (r *run) excess() error {
	for _, file := range r.files {
		if info, err := os.Stat(file.path); err == nil && info.Size() > largestOutput {
			return errTooLarge
		}
	}
	if room := int64(r.Solver.Megabytes)<<20 + 2*largestOutput; r.Solver.Megabytes > 0 && sizeOf(r.Folder)-r.furnished > room {
		return fmt.Errorf("it filled its folder with over %d MB; more memory allows more", room>>20)
	}
	return nil
}

// collect passes on what an ended solver has left, and notes if that is too much or nothing.
func (r *run) collect(ctx context.Context, report *Report) {
	var outputs []Output
	flood := cmp.Or(r.flood, r.excess())
	for _, file := range r.files {
		data, _, err := file.read()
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
		// The folder of a failed run may be kept, so it is put back as it was.
		if os.RemoveAll(r.Folder) == nil {
			_ = os.Mkdir(r.Folder, 0o700)
			_ = r.furnish()
		}
	case report.End == Finished && len(outputs) == 0 && len(r.Start) == 0:
		// With a stored answer, that only means that it found none better.
		report.End = Silent
		report.Cause = "it wrote no answer to " + r.values[r.files[len(r.files)-1].placeholder]
	}
}
