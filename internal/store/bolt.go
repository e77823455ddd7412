package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

const (
	// lockTimeout lets a short command on the same farm finish.
	lockTimeout = time.Second
	// inspectInterval is how soon an idle store notices that its file is gone.
	inspectInterval = 500 * time.Millisecond
)

// ErrFileGone means that a bbolt file was deleted or renamed while it was open.
// The store takes no more writes, but can still be read.
var ErrFileGone = errors.New("its file was deleted or moved")

var errOverwritten = errors.New("another program has written to its file")

type boltStore struct {
	db     *bbolt.DB
	path   string
	faults faults
	// held ends, with the reason, when the store is lost.
	held context.Context
	lose context.CancelCauseFunc
	// stopInspecting may be called more than once.
	stopInspecting context.CancelFunc

	// mu makes a write, and the update of the fields below, one step.
	mu sync.Mutex
	// file and transaction are as this store last left them.
	file        fs.FileInfo
	transaction int
}

// OpenBolt opens or creates a bbolt file, and locks it until Close. If the file
// is not sound, the error is a DamagedError.
func OpenBolt(path string) (Store, error) {
	s := &boltStore{path: path}
	err := s.open()
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // The path is given below.
	}
	if errors.Is(err, bolterrors.ErrTimeout) {
		err = ErrInUse
	}
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", path, err)
	}
	s.held, s.lose = context.WithCancelCause(context.Background())
	inspecting, stop := context.WithCancel(s.held)
	s.stopInspecting = stop
	go s.inspectRegularly(inspecting)
	return s, nil
}

func (s *boltStore) open() (err error) {
	existed, err := checkFile(s.path)
	if err != nil {
		return err
	}
	s.db, err = bbolt.Open(s.path, 0o600, &bbolt.Options{Timeout: lockTimeout, FreelistType: bbolt.FreelistMapType})
	if err != nil {
		if !existed && !errors.Is(err, bolterrors.ErrTimeout) {
			_ = os.Remove(s.path) // On a full disk, half a new file would pass for a damaged one.
		}
		return err
	}
	if err := s.noteFile(); err != nil {
		return errors.Join(err, s.db.Close())
	}
	return nil
}

func (s *boltStore) noteFile() error {
	file, err := os.Stat(s.path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && s.file != nil && !os.SameFile(file, s.file) {
		return ErrFileGone
	}
	if err != nil {
		return err
	}
	if s.file != nil && file.Size() < s.file.Size() {
		return errOverwritten // bbolt would crash on the pages that are cut off.
	}
	s.file = file
	return s.view(func(tx *bbolt.Tx) error {
		s.transaction = tx.ID()
		return nil
	})
}

// inspect makes the store lost unless its file is as the last write left it.
// The caller holds mu.
func (s *boltStore) inspect() error {
	if err := context.Cause(s.held); err != nil {
		return err
	}
	transaction := s.transaction
	if err := s.noteFile(); err != nil {
		return s.loseTo(err)
	}
	if s.transaction != transaction {
		return s.loseTo(errOverwritten)
	}
	return nil
}

func (s *boltStore) loseTo(cause error) error {
	s.lose(fmt.Errorf("%s: %w", s.path, cause))
	return context.Cause(s.held)
}

func (s *boltStore) inspectRegularly(ctx context.Context) {
	for tick := time.Tick(inspectInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		s.mu.Lock()
		if ctx.Err() == nil {
			_ = s.inspect() // Lost and Fault have the result.
		}
		s.mu.Unlock()
	}
}

func (s *boltStore) view(read func(*bbolt.Tx) error) error {
	return s.loseIfDamaged(guarded(s.path, func() error { return s.db.View(read) }))
}

func (s *boltStore) loseIfDamaged(err error) error {
	if _, damaged := errors.AsType[*DamagedError](err); damaged && s.lose != nil {
		return s.loseTo(err)
	}
	return err
}

// readTable calls read unless the table is empty.
func (s *boltStore) readTable(table Table, read func(*bbolt.Bucket) error) error {
	// A write that is under way has just inspected the file.
	if s.mu.TryLock() {
		_ = s.inspect() // The result is read below.
		s.mu.Unlock()
	}
	if err := context.Cause(s.held); err != nil && !errors.Is(err, ErrFileGone) {
		return err
	}
	return s.view(func(tx *bbolt.Tx) error {
		if bucket := tx.Bucket([]byte(table)); bucket != nil {
			return read(bucket)
		}
		return nil
	})
}

func (s *boltStore) Get(_ context.Context, table Table, key string) (value []byte, err error) {
	err = s.readTable(table, func(bucket *bbolt.Bucket) error {
		value = bytes.Clone(bucket.Get([]byte(key)))
		return nil
	})
	if err == nil && value == nil {
		return nil, ErrNotFound
	}
	return value, err
}

func (s *boltStore) Keys(_ context.Context, table Table) (keys []string, err error) {
	err = s.readTable(table, func(bucket *bbolt.Bucket) error {
		return bucket.ForEach(func(key, _ []byte) error {
			keys = append(keys, string(key))
			return nil
		})
	})
	return keys, err
}

func (s *boltStore) All(_ context.Context, table Table) (map[string][]byte, error) {
	values := map[string][]byte{}
	err := s.readTable(table, func(bucket *bbolt.Bucket) error {
		return bucket.ForEach(func(key, value []byte) error {
			values[string(key)] = bytes.Clone(value)
			return nil
		})
	})
	return values, err
}

func (s *boltStore) Write(ctx context.Context, changes ...Change) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := s.inspect(); err != nil {
		return err
	}
	err := s.loseIfDamaged(guarded(s.path, func() error {
		return s.db.Update(func(tx *bbolt.Tx) error { return apply(tx, changes) })
	}))
	s.faults.noteWrite(err)
	// A write to a file that has just been deleted must not count as stored.
	if err := s.noteFile(); err != nil {
		return s.loseTo(err)
	}
	return err
}

func apply(tx *bbolt.Tx, changes []Change) error {
	for _, change := range changes {
		bucket, err := tx.CreateBucketIfNotExists([]byte(change.Table))
		if err != nil {
			return err
		}
		if len(change.Value) == 0 {
			err = bucket.Delete([]byte(change.Key))
		} else {
			err = bucket.Put([]byte(change.Key), change.Value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *boltStore) Close() error {
	s.stopInspecting()
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.db.Close()
}

func (s *boltStore) Fault() error {
	if err := context.Cause(s.held); err != nil {
		return err
	}
	return s.faults.latest()
}

func (s *boltStore) Lost() <-chan struct{} { return s.held.Done() }
