package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

type boltStore struct {
	db     *bbolt.DB
	faults *faults
}

// lockPatience lets a short command on the same farm finish.
const lockPatience = time.Second

// OpenBolt opens or creates a bbolt file, and locks it until Close.
func OpenBolt(path string) (Store, error) {
	var db *bbolt.DB
	err := checkLength(path)
	if err == nil {
		db, err = bbolt.Open(path, 0o600, &bbolt.Options{Timeout: lockPatience})
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // The path is given below.
	}
	if errors.Is(err, bolterrors.ErrTimeout) {
		err = ErrInUse
	}
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", path, err)
	}
	return boltStore{db, &faults{}}, nil
}

// checkLength refuses a file that was cut short, as by a copy that failed.
// bbolt would crash on it, unless it opens it only to read.
func checkLength(path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return nil
	}
	db, err := bbolt.Open(path, 0, &bbolt.Options{Timeout: lockPatience, ReadOnly: true})
	if err != nil {
		return err
	}
	return errors.Join(db.View(func(tx *bbolt.Tx) error {
		// A writer may have made it longer before it let go of the lock.
		if info, err = os.Stat(path); err == nil && info.Size() < tx.Size() {
			err = fmt.Errorf("it is cut short, at %d of %d bytes; copy it again, or move it away and import your answers", info.Size(), tx.Size())
		}
		return err
	}), db.Close())
}

func (s boltStore) Get(_ context.Context, table Table, key string) (value []byte, err error) {
	err = s.db.View(func(tx *bbolt.Tx) error {
		if bucket := tx.Bucket([]byte(table)); bucket != nil {
			value = bytes.Clone(bucket.Get([]byte(key)))
		}
		if value == nil {
			return ErrNotFound
		}
		return nil
	})
	return value, err
}

func (s boltStore) Keys(_ context.Context, table Table) (keys []string, err error) {
	err = s.db.View(func(tx *bbolt.Tx) error {
		bucket := tx.Bucket([]byte(table))
		if bucket == nil {
			return nil
		}
		return bucket.ForEach(func(key, _ []byte) error {
			keys = append(keys, string(key))
			return nil
		})
	})
	return keys, err
}

func (s boltStore) Write(ctx context.Context, changes ...Change) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	err := s.db.Update(func(tx *bbolt.Tx) error {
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
	})
	s.faults.noteWrite(err)
	return err
}

func (s boltStore) Close() error { return s.db.Close() }

func (s boltStore) Fault() error { return s.faults.latest() }

func (boltStore) Lost() <-chan struct{} { return nil }
