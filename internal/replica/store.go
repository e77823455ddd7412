package replica

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/store"
)

// A Store is a store with a replica. A write that fails never takes effect while
// it stays open: whatever of it reached the store is undone before the next write.
// It is Lost only if another coordinator has written, or both copies are.
type Store struct {
	folder Folder
	tables tables
	place  Place
	open   func(context.Context) (store.Store, error)

	pair    atomic.Pointer[pair]
	repairs atomic.Pointer[[]Repair]

	// requests has no buffer, so a caller who gives up before a commit leaves nothing in it.
	requests chan *request
	// writing lets one commit or repair run at a time, and guards behind and lastStamp.
	writing sync.Mutex
	// behind has the keys that the store must take from the replica.
	behind    map[Key]bool
	lastStamp int64

	// held ends, with the reason, when the Store is lost or closed.
	held       context.Context
	lose       context.CancelCauseFunc
	background sync.WaitGroup
	closeOnce  func() error
}

// A pair is the store and the replica, until either is lost and opened again.
type pair struct {
	primary store.Store
	replica *file
	// tried is closed when the first attempt to replace the pair has ended.
	tried     chan struct{}
	markTried func()
}

func newPair(primary store.Store, replica *file) *pair {
	tried := make(chan struct{})
	return &pair{primary: primary, replica: replica, tried: tried, markTried: sync.OnceFunc(func() { close(tried) })}
}

func (p *pair) isLost() bool { return isClosed(p.primary.Lost()) || isClosed(p.replica.lost()) }

// Open opens the store at a place, and merges it with its replica. It calls open
// again whenever the store has lost data.
func (f Folder) Open(ctx context.Context, place Place, open func(context.Context) (store.Store, error)) (*Store, error) {
	s := &Store{folder: f, tables: tablesOf(f.Schema), place: place, open: open, requests: make(chan *request)}
	if err := s.openPair(ctx); err != nil {
		return nil, err
	}
	s.held, s.lose = context.WithCancelCause(context.Background())
	s.closeOnce = sync.OnceValue(s.close)
	s.background.Go(s.watch)
	s.background.Go(s.commitRequests)
	return s, nil
}

// Place is where the store is.
func (s *Store) Place() Place { return s.place }

// Primary is the store itself, as it is open now.
func (s *Store) Primary() store.Store { return s.pair.Load().primary }

// withPair calls use again if it has failed on a pair that could be replaced.
func (s *Store) withPair(ctx context.Context, use func(*pair) error) error {
	for {
		current := s.pair.Load()
		err := use(current)
		if err == nil || errors.Is(err, store.ErrNotFound) || !current.isLost() {
			return err
		}
		select {
		case <-current.tried:
		case <-s.held.Done():
		case <-ctx.Done():
			return ctx.Err()
		}
		if s.pair.Load() == current {
			return err
		}
	}
}

func (s *Store) readerOf(p *pair, table store.Table) store.Reader {
	if s.tables.index(table) < 0 {
		return p.primary
	}
	return p.replica
}

// Get is store.Reader.Get.
func (s *Store) Get(ctx context.Context, table store.Table, name string) (value []byte, err error) {
	err = s.withPair(ctx, func(p *pair) error {
		value, err = s.readerOf(p, table).Get(ctx, table, name)
		if i := s.tables.index(table); err != nil || i < 0 || !s.tables[i].Immutable {
			return err
		}
		// A merge does not read immutable values, so damage to one is first found here.
		if errors.Is(s.folder.Schema.Check(Key{table, name}, value), codec.ErrDamaged) {
			value, err = p.primary.Get(ctx, table, name)
			if err == nil {
				err = s.folder.Schema.Check(Key{table, name}, value)
			}
		}
		return err
	})
	return value, err
}

// Keys is store.Reader.Keys.
func (s *Store) Keys(ctx context.Context, table store.Table) (names []string, err error) {
	err = s.withPair(ctx, func(p *pair) error {
		names, err = s.readerOf(p, table).Keys(ctx, table)
		return err
	})
	return names, err
}

// All is store.Reader.All.
func (s *Store) All(ctx context.Context, table store.Table) (values map[string][]byte, err error) {
	err = s.withPair(ctx, func(p *pair) error {
		values, err = s.readerOf(p, table).All(ctx, table)
		return err
	})
	return values, err
}

// Write is store.Store.Write. Concurrent calls share one write to each copy.
func (s *Store) Write(ctx context.Context, changes ...store.Change) error {
	copied := slices.DeleteFunc(slices.Clone(changes), func(change store.Change) bool { return s.tables.index(change.Table) < 0 })
	return s.withPair(ctx, func(p *pair) error {
		if err := context.Cause(s.held); err != nil {
			return err
		}
		if len(copied) == 0 {
			return p.primary.Write(ctx, changes...)
		}
		return s.submit(ctx, changes, copied)
	})
}

// catchUp gives the store the replica's values for the keys in behind. The caller holds writing.
func (s *Store) catchUp(ctx context.Context, p *pair) error {
	return s.tables.copyKeys(ctx, p.replica, p.primary, slices.Collect(maps.Keys(s.behind)), func(written []Key) {
		for _, key := range written {
			delete(s.behind, key)
		}
	})
}

// Fault is store.Store.Fault. A loss that is being repaired is no fault yet.
func (s *Store) Fault() error {
	if err := context.Cause(s.held); err != nil {
		return err
	}
	p := s.pair.Load()
	if p.isLost() && !isClosed(p.tried) {
		return nil
	}
	return p.primary.Fault()
}

// ReplicaFault says why the latest writes are only in the store and in memory, if that is so.
func (s *Store) ReplicaFault() error { return s.pair.Load().replica.diskFault() }

// Lost is store.Store.Lost.
func (s *Store) Lost() <-chan struct{} { return s.held.Done() }

var errClosed = errors.New("the store is closed")

// Close closes both copies. If either has just been lost, it is repaired first,
// since a deleted file can be read only until it is closed.
func (s *Store) Close() error { return s.closeOnce() }

func (s *Store) close() error {
	wasHeld := s.held.Err() == nil
	s.lose(errClosed)
	s.background.Wait()
	var err error
	if p := s.pair.Load(); wasHeld && isClosed(p.replica.lost()) {
		err = s.reopen(context.Background(), p)
	}
	p := s.pair.Load()
	p.replica.flush()
	if fault := p.replica.diskFault(); fault != nil {
		s.folder.Log.Warn("the store has the latest changes, but its private copy does not", "error", fault)
	}
	return errors.Join(err, p.primary.Close(), p.replica.close())
}
