package replica

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/evofarm/evofarm/internal/store"
)

// A file is one replica. What its disk cannot take waits in memory, and is read
// from there. One goroutine at a time may write to it.
type file struct {
	path   string
	tables tables

	mu sync.RWMutex
	// bolt is nil until the file has been made.
	bolt store.Store
	// unwritten has nil for a key that is to be deleted.
	unwritten map[Key][]byte
	// fault says why anything is unwritten.
	fault error
}

func newFile(path string, tables tables, bolt store.Store) *file {
	return &file{path: path, tables: tables, bolt: bolt, unwritten: map[Key][]byte{}}
}

func (f *file) Get(ctx context.Context, table store.Table, name string) ([]byte, error) {
	f.mu.RLock()
	defer f.mu.RUnlock()
	value, waiting := f.unwritten[Key{table, name}]
	switch {
	case value != nil:
		return value, nil
	case waiting || f.bolt == nil:
		return nil, store.ErrNotFound
	}
	return f.bolt.Get(ctx, table, name)
}

func (f *file) Keys(ctx context.Context, table store.Table) (names []string, err error) {
	f.mu.RLock()
	defer f.mu.RUnlock()
	if f.bolt != nil {
		if names, err = f.bolt.Keys(ctx, table); err != nil {
			return nil, err
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		_, waiting := f.unwritten[Key{table, name}]
		return waiting
	})
	for key, value := range f.unwritten {
		if key.Table == table && value != nil {
			names = append(names, key.Name)
		}
	}
	slices.Sort(names)
	return names, nil
}

func (f *file) All(ctx context.Context, table store.Table) (values map[string][]byte, err error) {
	f.mu.RLock()
	defer f.mu.RUnlock()
	values = map[string][]byte{}
	if f.bolt != nil {
		if values, err = f.bolt.All(ctx, table); err != nil {
			return nil, err
		}
	}
	for key, value := range f.unwritten {
		if key.Table == table {
			values[key.Name] = value
		}
	}
	maps.DeleteFunc(values, func(_ string, value []byte) bool { return value == nil })
	return values, nil
}

// hold makes changes in memory, until the next flush.
func (f *file) hold(changes ...store.Change) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, change := range changes {
		key := Key{change.Table, change.Key}
		f.unwritten[key] = nil
		if len(change.Value) > 0 {
			f.unwritten[key] = change.Value
		}
	}
}

// flush writes what waits in memory. If it cannot, diskFault says why.
func (f *file) flush() {
	keys := slices.DeleteFunc(slices.Collect(maps.Keys(f.unwritten)), func(key Key) bool { return key.Table == stampsTable })
	if len(keys) == 0 {
		return
	}
	err := f.create()
	if err == nil {
		// The store has these changes, so a caller who gives up must not stop them here.
		err = f.tables.copyKeys(context.Background(), f, f.bolt, keys, f.forget)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.fault = err
}

func (f *file) forget(written []Key) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, key := range written {
		delete(f.unwritten, key)
		delete(f.unwritten, stampKey(key))
	}
}

func (f *file) create() error {
	if f.bolt != nil {
		return nil
	}
	folder := filepath.Dir(f.path)
	if err := os.MkdirAll(filepath.Dir(folder), 0o755); err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	bolt, err := store.OpenBolt(f.path)
	if err != nil {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.bolt = bolt
	return nil
}

func (f *file) diskFault() error {
	f.mu.RLock()
	defer f.mu.RUnlock()
	if f.fault != nil {
		return fmt.Errorf("the private copy in %s is behind: %w", filepath.Dir(f.path), f.fault)
	}
	return nil
}

// lost is closed once the file has been deleted or damaged.
func (f *file) lost() <-chan struct{} {
	f.mu.RLock()
	defer f.mu.RUnlock()
	if f.bolt == nil {
		return nil
	}
	return f.bolt.Lost()
}

// isReadable is true of a deleted file too, until it is closed.
func (f *file) isReadable() bool {
	return !isClosed(f.lost()) || errors.Is(f.bolt.Fault(), store.ErrFileGone)
}

func (f *file) close() error {
	if f.bolt == nil {
		return nil
	}
	return f.bolt.Close()
}

func isClosed(channel <-chan struct{}) bool {
	select {
	case <-channel:
		return true
	default:
		return false
	}
}
