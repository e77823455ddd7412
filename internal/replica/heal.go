package replica

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/evofarm/evofarm/internal/store"
)

// retryInterval separates the attempts to reach a store, or to write to a full disk.
const retryInterval = 500 * time.Millisecond

var (
	errOtherWriter = errors.New("another coordinator has written to the store")
	errBothLost    = errors.New("the store and its private copy were both lost")
)

// openPair is the first opening of the store and its replica.
func (s *Store) openPair(ctx context.Context) error {
	places, err := s.folder.Places(ctx)
	if err != nil {
		return err
	}
	primary, damage, err := s.openPrimary(ctx, slices.Contains(places, s.place))
	if err != nil {
		return err
	}
	replica, err := s.folder.openFor(ctx, s.place, primary)
	if err != nil {
		return errors.Join(err, primary.Close())
	}
	p := newPair(primary, replica.file)
	if replica.mustErase {
		err = s.erase(ctx, primary)
	}
	if err == nil {
		_, err = s.heal(ctx, p, damage)
	}
	if err == nil && replica.notice != "" {
		err = s.noteRepair(ctx, p.replica, replica.notice)
	}
	if err != nil {
		return errors.Join(err, primary.Close(), replica.close())
	}
	s.pair.Store(p)
	return nil
}

// openPrimary sets a damaged file aside if there is a replica to replace it. damage then says so.
func (s *Store) openPrimary(ctx context.Context, hasReplica bool) (primary store.Store, damage string, err error) {
	primary, err = s.open(ctx)
	damaged, isDamaged := errors.AsType[*store.DamagedError](err)
	if !isDamaged || !hasReplica {
		return primary, "", err
	}
	aside, err := damaged.SetAside()
	if err != nil {
		return nil, "", err
	}
	s.folder.Log.Warn("the store is damaged, and was moved away", "file", aside)
	primary, err = s.open(ctx)
	return primary, "was damaged", err
}

// heal merges a pair. It reports whether the store had anything that the replica
// lacked. A store that is full or away stays behind until it takes writes again.
func (s *Store) heal(ctx context.Context, p *pair, damage string) (news bool, err error) {
	m, err := newMerge(ctx, s.folder.Schema, p.primary, p.replica)
	if err != nil {
		return false, err
	}
	s.behind = map[Key]bool{}
	var repair string
	if m != nil {
		found, err := m.applyTo(ctx, p.replica)
		if err != nil {
			return false, err
		}
		for _, key := range found.behind {
			s.behind[key] = true
		}
		news = found.news
		repair = m.describe(found, damage)
	}
	latest, err := latestStamp(ctx, p.replica)
	if err != nil {
		return false, err
	}
	s.lastStamp = max(s.lastStamp, latest)
	if err := s.noteRepair(ctx, p.replica, repair); err != nil {
		return false, err
	}
	p.replica.flush()
	_ = s.catchUp(ctx, p) // Fault has the error, and watch tries again.
	return news, nil
}

// watch repairs whichever copy is lost or behind, until the Store is lost or closed.
func (s *Store) watch() {
	retry := time.NewTicker(retryInterval)
	defer retry.Stop()
	for {
		p := s.pair.Load()
		primaryLost := p.primary.Lost()
		replicaLost := p.replica.lost()
		if isClosed(p.tried) {
			primaryLost = nil
			replicaLost = nil
		}
		select {
		case <-s.held.Done():
			return
		case <-primaryLost:
		case <-replicaLost:
		case <-retry.C:
		}
		s.writing.Lock()
		if s.held.Err() == nil {
			s.mend(p)
		}
		s.writing.Unlock()
	}
}

func (s *Store) mend(p *pair) {
	if !p.isLost() {
		p.replica.flush()
		_ = s.catchUp(s.held, p) // Fault has the error.
		return
	}
	defer p.markTried()
	err := s.reopen(s.held, p)
	// A full disk may get room again, as a Redis that is away may come back.
	_, ofDisk := errors.AsType[syscall.Errno](err)
	if err != nil && !ofDisk && !errors.Is(err, store.ErrAway) {
		s.lose(err)
	}
}

// reopen replaces a pair of which either copy is lost. What the coordinator has in
// memory must stay true, so it fails if the store has anything that the replica lacked.
func (s *Store) reopen(ctx context.Context, old *pair) error {
	// The whole data folder may be gone. A read makes the replica notice that now.
	_, _ = get(ctx, old.replica, placeKey)
	primaryLost := isClosed(old.primary.Lost())
	replicaLost := isClosed(old.replica.lost())
	readable := old.replica.isReadable()
	if primaryLost && !readable {
		return errBothLost
	}
	if replicaLost {
		if err := s.replaceReplica(ctx, old, readable); err != nil || !primaryLost {
			return err
		}
		old = s.pair.Load()
		defer old.markTried()
	}
	_ = old.primary.Close() // It is lost, and may have been closed by an earlier attempt.
	primary, damage, err := s.openPrimary(ctx, true)
	if err != nil {
		return err
	}
	next := newPair(primary, old.replica)
	if err := s.healInPlace(ctx, next, damage); err != nil {
		return errors.Join(err, primary.Close())
	}
	s.pair.Store(next)
	return nil
}

func (s *Store) healInPlace(ctx context.Context, p *pair, damage string) error {
	farm, err := FarmID(ctx, s.folder.Schema, p.primary)
	if err != nil {
		return err
	}
	own, err := FarmID(ctx, s.folder.Schema, p.replica)
	if err != nil {
		return err
	}
	if farm != "" && farm != own {
		return fmt.Errorf("the store now has the farm %s", farm)
	}
	news, err := s.heal(ctx, p, damage)
	if err == nil && news {
		return errOtherWriter
	}
	return err
}

// replaceReplica fills a new replica from the lost one, or else from the store.
func (s *Store) replaceReplica(ctx context.Context, old *pair, readable bool) error {
	var from store.Reader = old.replica
	if !readable {
		// The store may still hold a write that was reported as failed, and nothing can undo it now.
		if len(s.behind) > 0 {
			return errBothLost
		}
		from = old.primary
	}
	replica := s.folder.newFile()
	replica.hold(s.folder.placeChange(s.place, time.Time{}))
	m, err := newMerge(ctx, s.folder.Schema, from, replica)
	if err == nil && m != nil {
		_, err = m.applyTo(ctx, replica)
	}
	if err != nil {
		return errors.Join(err, replica.close(), os.RemoveAll(replica.path))
	}
	replica.flush()
	s.pair.Store(newPair(old.primary, replica))
	s.folder.Log.Warn("the store's private copy was deleted or damaged, and is made again", "file", replica.path)
	_ = old.replica.close()            // It is lost.
	_ = os.RemoveAll(old.replica.path) // If it stays, the next start prefers the new one.
	return nil
}
