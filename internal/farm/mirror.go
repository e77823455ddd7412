package farm

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/export"
	"github.com/evofarm/evofarm/internal/regularly"
)

const (
	mirrorInterval = 2 * time.Second
	// lastMirrorTime keeps a stop quick. The next start writes what is left.
	lastMirrorTime = 300 * time.Millisecond
	// missingCheckShare is the share of one core that the check for missing files may take.
	missingCheckShare = 0.003
	// allProblems is the name that Subscribe gives when any problem may have changed.
	allProblems = ""
)

// MirrorFolder is where a coordinator keeps the bests as plain files.
func (o Options) MirrorFolder() string { return cmp.Or(o.Config.Mirror, o.path(mirrorFolder)) }

// A mirror writes each new best to a folder, so that the answers can be handed in
// even if the coordinator and its store are both gone. If the folder has a better
// answer than the farm, the farm is given that answer.
type mirror struct {
	farm        *Farm
	folder      *export.Folder
	unsubscribe func()
	// paths has the file of each mirrored answer, by GAME/NAME.
	paths map[string]string
	// lastFailure keeps one error from being logged again and again.
	lastFailure string

	mu sync.Mutex
	// stale has the GAME/NAME of each problem that is to be written, or allProblems.
	stale map[string]bool
}

func (f *Farm) openMirror() (*mirror, error) {
	folder, err := export.Open(f.options.MirrorFolder(), f.options.Games, f.options.mirrorSetting())
	if err != nil {
		return nil, err
	}
	m := &mirror{farm: f, folder: folder, paths: map[string]string{}, stale: map[string]bool{allProblems: true}}
	m.unsubscribe = f.Subscribe(m.markStale)
	return m, nil
}

// keepMirror keeps the mirror up to date until services close.
func (f *Farm) keepMirror(services *closers) error {
	if err := f.clearFormerMirror(context.Background()); err != nil {
		return err
	}
	m, err := f.openMirror()
	if err != nil {
		return err
	}
	missingCheck := regularly.Throttle{Share: missingCheckShare}
	stop := regularly.Do(context.Background(), mirrorInterval, func(ctx context.Context) {
		if missingCheck.Due() {
			missingCheck.Run(m.markMissing)
		}
		m.update(ctx)
	})
	services.addStop(func() {
		stop()
		m.unsubscribe()
		m.markMissing()
		ctx, cancel := context.WithTimeout(context.Background(), lastMirrorTime)
		defer cancel()
		m.update(ctx)
	})
	return nil
}

func (m *mirror) markStale(fullName string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stale[fullName] = true
}

func (m *mirror) takeStale() map[string]bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	stale := m.stale
	m.stale = map[string]bool{}
	return stale
}

// markMissing finds the files that someone has moved away, for example to hand them in.
func (m *mirror) markMissing() {
	for fullName, path := range m.paths {
		if _, err := os.Lstat(path); err != nil {
			m.markStale(fullName)
		}
	}
}

// update writes the stale problems. Those that it cannot write stay stale.
func (m *mirror) update(ctx context.Context) {
	stale := m.takeStale()
	if len(stale) == 0 {
		return
	}
	err := m.write(ctx, stale)
	for fullName := range stale {
		m.markStale(fullName)
	}
	switch {
	case err == nil:
		m.lastFailure = ""
	case ctx.Err() == nil && err.Error() != m.lastFailure:
		m.lastFailure = err.Error()
		m.farm.options.Log.Warn("the folder of best answers (the mirror) is not up to date", "error", err)
	}
}

// write leaves in stale the problems that it could not write.
func (m *mirror) write(ctx context.Context, stale map[string]bool) error {
	if err := os.MkdirAll(m.farm.options.MirrorFolder(), 0o755); err != nil {
		return err
	}
	problems, err := m.describe(ctx, stale)
	if err != nil {
		return err
	}
	clear(stale)
	for _, problem := range problems {
		stale[problem.FullName()] = true
	}
	results, err := m.folder.Pull(ctx, m.farm, problems, m.farm.options.Log)
	if err != nil {
		return err
	}
	for _, result := range results {
		if failure := cmp.Or(result.Err, result.OfferErr); failure != nil {
			err = cmp.Or(err, failure)
			continue
		}
		fullName := result.Problem.FullName()
		delete(stale, fullName)
		if result.Path == "" {
			delete(m.paths, fullName)
		} else {
			m.paths[fullName] = result.Path
		}
	}
	return err
}

// describe returns the status of each named problem that the farm has.
func (m *mirror) describe(ctx context.Context, fullNames map[string]bool) ([]api.ProblemStatus, error) {
	if fullNames[allProblems] {
		status, err := m.farm.Status(ctx)
		return status.Problems, err
	}
	var problems []api.ProblemStatus
	for _, fullName := range slices.Sorted(maps.Keys(fullNames)) {
		switch problem, err := m.farm.Problem(fullName); {
		case errors.Is(err, api.ErrUnknownProblem):
			delete(m.paths, fullName)
		case err != nil:
			return nil, err
		default:
			problems = append(problems, problem)
		}
	}
	return problems, nil
}
