// Package submissions owns the record of what was sent to the contest, and grants the turns to send.
//
// choice.go says which answer the contest should have, queue.go in which order, and pace.go when.
// turns.go stores each turn and its outcome, status.go describes them, and merge.go adds those of a backup.
package submissions

import (
	"context"
	"maps"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/coordinator/internal/registry"
)

// Submissions is what a farm has sent. Its methods may be called concurrently.
type Submissions struct {
	store    records.Store
	registry *registry.Registry
	bests    *bests.Bests
	// writing is held from reading current until a change shows in it. No reader takes it.
	writing *semaphore.Weighted
	current atomic.Pointer[byFile]
}

// byFile has the records by GAME/NAME. It never changes.
type byFile map[string]records.Submissions

// Open reads the stored records.
func Open(ctx context.Context, store records.Store, inForce *registry.Registry, files *bests.Bests) (*Submissions, error) {
	stored, err := store.Submissions(ctx)
	if err != nil {
		return nil, err
	}
	s := &Submissions{store: store, registry: inForce, bests: files, writing: semaphore.NewWeighted(1)}
	s.current.Store(new(byFile(stored)))
	return s, nil
}

func (s *Submissions) all() byFile { return *s.current.Load() }

// change calls do with a file's record, which nobody else changes meanwhile.
func (s *Submissions) change(ctx context.Context, key records.FileKey, do func(records.Submissions) error) error {
	if err := s.writing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.writing.Release(1)
	return do(s.all()[key.String()])
}

// put stores a record, and only then shows it. It is called within change.
func (s *Submissions) put(ctx context.Context, key records.FileKey, record records.Submissions) error {
	// A caller who gives up must not leave the store ahead of current.
	if err := s.store.Write(context.WithoutCancel(ctx), records.PutSubmissions(key, record)); err != nil {
		return err
	}
	next := maps.Clone(s.all())
	next[key.String()] = record
	s.current.Store(&next)
	return nil
}

// latest returns nil if no turn was granted.
func latest(record records.Submissions) *records.Sent {
	if len(record.Log) == 0 {
		return nil
	}
	return &record.Log[len(record.Log)-1]
}
