package store

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
)

// An Overlay is a Store whose writes can be kept in memory from some moment on,
// so that answers can still be judged and handed over when the disk is full.
type Overlay struct {
	Store

	mu sync.Mutex
	// held is nil until Hold. An empty value is a deleted key.
	held    map[Table]map[string][]byte
	refusal error
}

// Refusal is the error of the latest write that failed. Unlike Fault, it outlasts
// the small writes for which a full disk still has room.
func (o *Overlay) Refusal() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.refusal
}

func (o *Overlay) writeThrough(ctx context.Context, changes []Change) error {
	err := o.Store.Write(ctx, changes...)
	if err != nil && !errors.Is(err, ctx.Err()) {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.refusal = err
	}
	return err
}

// Hold keeps all later writes in memory, where they are lost at Close.
func (o *Overlay) Hold() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.held == nil {
		o.held = map[Table]map[string][]byte{}
	}
}

// Get implements Store.
func (o *Overlay) Get(ctx context.Context, table Table, key string) ([]byte, error) {
	o.mu.Lock()
	value, changed := o.held[table][key]
	o.mu.Unlock()
	switch {
	case !changed:
		return o.Store.Get(ctx, table, key)
	case len(value) == 0:
		return nil, ErrNotFound
	}
	return value, nil
}

// Keys implements Store.
func (o *Overlay) Keys(ctx context.Context, table Table) ([]string, error) {
	keys, err := o.Store.Keys(ctx, table)
	o.mu.Lock()
	defer o.mu.Unlock()
	changes := o.held[table]
	if err != nil || len(changes) == 0 {
		return keys, err
	}
	keys = slices.AppendSeq(keys, maps.Keys(changes))
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key string) bool {
		value, changed := changes[key]
		return changed && len(value) == 0
	}), nil
}

// All implements Store.
func (o *Overlay) All(ctx context.Context, table Table) (map[string][]byte, error) {
	values, err := o.Store.All(ctx, table)
	if err != nil {
		return nil, err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	maps.Copy(values, o.held[table])
	maps.DeleteFunc(values, func(_ string, value []byte) bool { return len(value) == 0 })
	return values, nil
}

// Write implements Store.
func (o *Overlay) Write(ctx context.Context, changes ...Change) error {
	o.mu.Lock()
	if o.held == nil {
		o.mu.Unlock()
		return o.writeThrough(ctx, changes)
	}
	defer o.mu.Unlock()
	for _, change := range changes {
		if o.held[change.Table] == nil {
			o.held[change.Table] = map[string][]byte{}
		}
		o.held[change.Table][change.Key] = change.Value
	}
	return nil
}
