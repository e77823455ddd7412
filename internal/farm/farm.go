// Package farm assembles a store, a queue, a coordinator and workers into the
// things that the commands run.
//
// A Farm (farm.go) searches by itself (solve.go) or for workers (serve.go,
// work.go), as long as it holds the store (leadership.go). It also serves the API
// and its health, watches its config (configwatch.go) and mirrors its bests
// (mirror.go). Package input watches its problem folders. Commands find a farm
// through reach.go; play.go and recording.go serve a single page.
package farm

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/coordinator"
	"github.com/evofarm/evofarm/internal/known"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/process/overflow"
	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/web"
)

// What the data folder holds.
const (
	lockFile      = "lock"
	replicaFolder = "replica"
	storeFile     = "farm.db"
	addressFile   = "address.json"
	tokenFile     = "token"
	outboxFolder  = "outbox"
	mirrorFolder  = "bests"
	gamesFolder   = "games"
	crashesFile   = "crashes.txt"
)

// Options are what every part of a farm needs.
type Options struct {
	// Games are those that are compiled in.
	Games problemfile.Catalogue
	// Host runs pushed games and solvers. If it is nil, each farm or worker has one of its own.
	Host *plugin.Host
	// Own is nil unless the command was given a package's folder. The farm has that package only after a push.
	Own    *Own
	Config *configs.Config
	Log    *slog.Logger
	// Known, unless it is nil, takes the place of the config's file of known scores.
	// The farm then watches no file, and keeps the settings with which it was opened.
	Known known.Scores

	// wasStandby marks a coordinator that has been a standby. Its files were valid
	// at its start, so a later error in them must not keep it from taking over.
	wasStandby bool
	// seize makes a standby take Redis from the coordinator that has it.
	seize bool
	// noSearch marks a command that opens a stopped farm, and will not search.
	noSearch bool
	// temporary marks a farm that is thrown away, and so needs no private copy.
	temporary bool
	// Listening, unless it is nil, is told a link that signs in to a dashboard that people can reach.
	Listening func(url string)
}

func (o Options) path(name string) string { return filepath.Join(o.Config.Data, name) }

// ErrSettings marks settings that cannot work, alone or together. It is wrong usage.
var ErrSettings = errors.New("wrong settings")

// A Farm is a coordinator on its store, in this process. It answers requests
// as soon as it is open, and searches only during Solve or Serve.
type Farm struct {
	*coordinator.Coordinator
	options Options
	store   store.Store
	// overlay is the store as the coordinator sees it.
	overlay *store.Overlay
	closers closers
	// dataLock is nil for a visit to a Redis whose data folder is elsewhere.
	dataLock *flock.Flock
	// configWatcher is nil if the farm watches no file.
	configWatcher *configWatcher
	// conn is nil until the farm serves workers in other processes.
	conn atomic.Pointer[queue.Conn]
	// cachedCredentials is nil until the farm needs its credentials.
	cachedCredentials *credentials
	links             web.Links
}

// Open opens or creates the farm in the data folder, and judges the claims that
// an earlier run left pending there.
func Open(ctx context.Context, options Options) (*Farm, error) {
	return open(ctx, options, options.openEmbedded)
}

func open(ctx context.Context, options Options, openStore func(context.Context) (store.Store, error)) (_ *Farm, err error) {
	f := &Farm{options: options}
	defer func() {
		if err != nil {
			err = errors.Join(err, f.closers.close())
		}
	}()
	knownFile, knownScores, knownErr := options.openKnown()
	if knownErr != nil && !options.wasStandby {
		return nil, knownErr
	}
	if err := f.lock(ctx); err != nil {
		return nil, err
	}
	f.closers.addStop(overflow.Watch(options.path(crashesFile), options.Log))
	stored, err := openStore(ctx)
	if err != nil {
		return nil, err
	}
	f.store = stored
	f.closers.add(stored.Close)
	f.options.ensureHost(&f.closers, options.GamesFolder())
	f.overlay = &store.Overlay{Store: stored}
	if f.Coordinator, err = f.options.openCoordinator(ctx, f.overlay); err != nil {
		return nil, err
	}
	f.closers.addStop(f.Coordinator.Close)
	f.SetKnown(knownScores)
	if knownErr != nil {
		options.Log.Warn("going on without known scores", "error", knownErr)
	}
	if options.Known == nil {
		f.watchFiles(ctx, knownFile)
	}
	if err := f.judgePending(ctx); err != nil {
		return nil, err
	}
	return f, nil
}

// lockTimeout lets a short command on the same folder finish.
const lockTimeout = 2 * time.Second

func (f *Farm) lock(ctx context.Context) error {
	folder := f.options.Config.Data
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return f.options.unusableData(err)
	}
	waiting, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	lock := flock.New(f.options.path(lockFile))
	_, err := lock.TryLockContext(waiting, 20*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return fmt.Errorf("%s: %w; give it problems with add, or choose another folder with --data", folder, store.ErrInUse)
	}
	if ctx.Err() == nil && err != nil {
		return f.options.unusableData(err)
	}
	if err != nil {
		return err
	}
	f.dataLock = lock
	f.closers.add(lock.Unlock)
	return nil
}

func (o Options) unusableData(cause error) error {
	return problemfile.Unusable(o.Config.Data, fmt.Errorf("cannot keep data there (%w); choose another folder with --data", cause))
}

// lastSaveTime bounds the wait for the store, so that a stop is always quick.
// Bests are stored as they are found; only the latest members of populations can be lost.
const lastSaveTime = 700 * time.Millisecond

// Close saves the populations and frees the store.
func (f *Farm) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), lastSaveTime)
	defer cancel()
	if err := f.Save(ctx); err != nil {
		f.options.Log.Warn("the latest members of some populations are not saved", "error", err)
	}
	return f.closers.close()
}

// closers undoes what was opened, in reverse.
type closers []func() error

func (c *closers) add(closer func() error) { *c = append(*c, closer) }

func (c *closers) addStop(stop func()) {
	c.add(func() error {
		stop()
		return nil
	})
}

func (c *closers) close() error {
	var errs []error
	for _, closer := range slices.Backward(*c) {
		errs = append(errs, closer())
	}
	*c = nil
	return errors.Join(errs...)
}
