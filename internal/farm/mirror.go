package farm

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/export"
)

const (
	mirrorInterval = 2 * time.Second
	// lastMirrorTime keeps a stop quick. The next start writes what is left.
	lastMirrorTime = 300 * time.Millisecond
)

// MirrorFolder is where a coordinator keeps the bests as plain files.
func (o Options) MirrorFolder() string { return cmp.Or(o.Config.Mirror, o.path(mirrorFolder)) }

// A mirror pulls each best as it is found, so that the answers can be handed in
// even with the coordinator and its store both gone. When it first meets a problem,
// the farm gets back any better answer that the folder has.
type mirror struct {
	farm   *Farm
	folder *export.Folder
	// news is the farm's when the folder was last up to date.
	news uint64
	// edition is the farm's when written was last started afresh.
	edition uint64
	// written has the state of each problem whose answer is in the folder.
	written map[string]mirrored
	// failure is the last that was logged.
	failure string
}

type mirrored struct {
	revision string
	improved time.Time
	removed  bool
	// path is empty if there is no answer.
	path string
}

func (m *mirror) has(problem api.ProblemStatus) bool {
	written := m.written[problem.FullName()]
	return written.revision == problem.Revision && written.improved.Equal(problem.Improved) &&
		written.removed == (problem.Rest == api.Removed)
}

func (f *Farm) keepMirror(services *closers) error {
	path := f.options.MirrorFolder()
	folder, err := export.Open(path, f.options.Games, "--mirror")
	if err != nil {
		return err
	}
	m := &mirror{farm: f, folder: folder, written: map[string]mirrored{}}
	stop := regularly(mirrorInterval, m.update)
	services.addStop(func() {
		stop()
		ctx, cancel := context.WithTimeout(context.Background(), lastMirrorTime)
		defer cancel()
		m.update(ctx)
	})
	return nil
}

func (m *mirror) update(ctx context.Context) {
	m.forgetMissing()
	news := m.farm.News()
	if news == m.news {
		return
	}
	err := m.write(ctx)
	switch {
	case err == nil:
		m.news = news
		m.failure = ""
	case ctx.Err() == nil && err.Error() != m.failure:
		m.failure = err.Error()
		m.farm.options.Log.Warn("the mirror of the bests is behind", "error", err)
	}
}

// forgetMissing notices the files that someone has moved away, as to hand them in.
func (m *mirror) forgetMissing() {
	before := len(m.written)
	maps.DeleteFunc(m.written, func(_ string, written mirrored) bool {
		_, err := os.Lstat(written.path)
		return written.path != "" && err != nil
	})
	if len(m.written) < before {
		m.news = 0
	}
}

func (m *mirror) write(ctx context.Context) error {
	if err := os.MkdirAll(m.farm.options.MirrorFolder(), 0o755); err != nil {
		return err
	}
	if edition := m.farm.Edition(); edition != m.edition {
		m.edition = edition
		clear(m.written)
	}
	status, err := m.farm.Status(ctx)
	if err != nil {
		return err
	}
	changed := slices.DeleteFunc(status.Problems, m.has)
	results, err := m.folder.Pull(ctx, m.farm, changed, m.farm.options.Log)
	for _, result := range results {
		problem := result.Problem
		failure := cmp.Or(result.Err, result.OfferErr)
		if failure == nil {
			m.written[problem.FullName()] = mirrored{problem.Revision, problem.Improved, problem.Rest == api.Removed, result.Path}
		}
		err = cmp.Or(err, failure)
	}
	return err
}
