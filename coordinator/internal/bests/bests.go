// Package bests owns the problem files, their revisions and their answers.
//
// Every answer comes in by Offer (offer.go), is scored by judge (judge.go), and is
// stored by commit (commit.go). Kept answers are scored anew only by rejudge
// (rejudge.go). Readers get an immutable File (snapshot.go), and never wait for a judge.
package bests

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/coordinator/internal/registry"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/text/natural"
)

// Bests is all of a farm's problem files. Its methods may be called concurrently,
// but Apply, FollowRevocations, LoadGame and Merge only while none of them, and no Add, runs.
type Bests struct {
	store    records.Store
	registry *registry.Registry
	log      *slog.Logger
	// loading bounds how many new revisions are loaded at once.
	loading *semaphore.Weighted
	// recent spares the judge an offer that comes again.
	recent      *lru.Cache[offerKey, *queuedOffer]
	retries     retries
	subscribers []func(context.Context, Event)

	// background is the life of the goroutines that judge queued offers.
	background context.Context
	stop       context.CancelFunc
	running    sync.WaitGroup

	// mu guards the fields below, and is never held during a call.
	mu      sync.Mutex
	judges  map[slotsKey]judgeSlots
	writers map[records.FileKey]*writer
	// unloaded has the writers of the files that are not loaded, while they are in use.
	unloaded map[records.FileKey]*writer
	// sorted has the writers in natural order, or is nil if that is to be worked out again.
	sorted []*writer
}

// A writer is the right to change one file.
type writer struct {
	key records.FileKey
	// lock is held by whoever changes the file.
	lock *semaphore.Weighted
	// current is nil unless the file is loaded.
	current atomic.Pointer[File]
	// committing is held from a write to the store until current shows it.
	committing sync.Mutex
	queue      offerQueue
	// users counts the calls of change that have the writer. Bests.mu guards it.
	users int
	// optionsChanged means that FollowOptions has work: the config has other scoring options
	// than when the file was revised, or other settings than when its judge failed.
	optionsChanged atomic.Bool
}

const recentOffers = 4096

// New returns a Bests with no files. Load reads the stored ones.
func New(store records.Store, inForce *registry.Registry, log *slog.Logger) *Bests {
	b := &Bests{store: store, registry: inForce, log: log, judges: map[slotsKey]judgeSlots{}, writers: map[records.FileKey]*writer{}}
	b.unloaded = map[records.FileKey]*writer{}
	b.loading = semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0)))
	b.recent, _ = lru.New[offerKey, *queuedOffer](recentOffers) // It fails only for a size that is not positive.
	b.background, b.stop = context.WithCancel(context.Background())
	inForce.Subscribe(b.followRegistry)
	return b
}

// Close gives up the offers that are queued. Their workers still hold them.
func (b *Bests) Close() {
	b.mu.Lock()
	b.stop()
	b.mu.Unlock()
	b.running.Wait()
}

// goInBackground does nothing once Close has been called.
func (b *Bests) goInBackground(work func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.background.Err() == nil {
		b.running.Go(work)
	}
}

func (b *Bests) followRegistry(before, after *registry.State) {
	if before.Config.JudgeTime != after.Config.JudgeTime {
		b.retries.makeAllDue()
	}
	// A push brings a game's files under its options itself.
	if before.Config.Revision() == after.Config.Revision() || before.GamesVersion != after.GamesVersion {
		return
	}
	for _, w := range b.sortedWriters() {
		old := before.Tuning(w.key)
		next := after.Tuning(w.key)
		isDown := slices.ContainsFunc(w.current.Load().Parts, (*Part).JudgeIsDown)
		if !reflect.DeepEqual(old.Options, next.Options) || isDown && !reflect.DeepEqual(old, next) {
			w.optionsChanged.Store(true)
		}
	}
}

// writerOf returns nil if the file is not loaded.
func (b *Bests) writerOf(key records.FileKey) *writer {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.writers[key]
}

// change calls do with the file's lock held, whether or not the file is loaded.
func (b *Bests) change(ctx context.Context, key records.FileKey, do func(*writer) error) error {
	w := b.takeWriter(key)
	defer b.returnWriter(w)
	if err := w.lock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer w.lock.Release(1)
	return do(w)
}

func (b *Bests) takeWriter(key records.FileKey) *writer {
	b.mu.Lock()
	defer b.mu.Unlock()
	w := cmp.Or(b.writers[key], b.unloaded[key])
	if w == nil {
		w = &writer{key: key, lock: semaphore.NewWeighted(1)}
		b.unloaded[key] = w
	}
	w.users++
	return w
}

func (b *Bests) returnWriter(w *writer) {
	b.mu.Lock()
	defer b.mu.Unlock()
	w.users--
	if w.users == 0 {
		delete(b.unloaded, w.key)
	}
}

// recordOf returns a file's record, whether or not the file is loaded.
func (b *Bests) recordOf(ctx context.Context, w *writer) (records.File, error) {
	if f := w.current.Load(); f != nil {
		return f.Record, nil
	}
	return b.store.File(ctx, w.key)
}

// sortedWriters puts contest2 before contest10. The result must not be changed.
func (b *Bests) sortedWriters() []*writer {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.sorted == nil {
		b.sorted = slices.SortedFunc(maps.Values(b.writers), func(x, y *writer) int {
			return cmp.Or(cmp.Compare(x.key.Game, y.key.Game), natural.Compare(x.key.Name, y.key.Name))
		})
	}
	return b.sorted
}

// IsGamesFault tells a file or answer that a game cannot take from a failure of the farm.
func IsGamesFault(err error) bool {
	return errors.Is(err, problemfile.ErrUnusable) || errors.Is(err, records.ErrJudge)
}
