package coordinator

import (
	"context"
	"slices"

	"github.com/evofarm/evofarm/internal/store"
)

// A batch stores more than fits in memory or in one write. The staged values go
// first, a few at a time. The records that name them go last, in one write.
type batch struct {
	store   store.Store
	pending []store.Change
	bytes   int
	// undo erases the staged values that have been written.
	undo []store.Change
}

// stage adds a value that no stored record names yet.
func (b *batch) stage(ctx context.Context, change store.Change) error {
	b.pending = append(b.pending, change)
	b.bytes += len(change.Value)
	if b.bytes < saveBatchBytes {
		return nil
	}
	for _, staged := range b.pending {
		b.undo = append(b.undo, store.Change{Table: staged.Table, Key: staged.Key})
	}
	err := b.store.Write(ctx, b.pending...)
	b.pending = nil
	b.bytes = 0
	return err
}

// commit writes the rest of the staged values, with the changes that put them in force.
func (b *batch) commit(ctx context.Context, changes ...store.Change) error {
	changes = slices.Concat(b.pending, changes)
	// A write that reports failure may yet have happened, so nothing may be erased from here on.
	*b = batch{store: b.store}
	if len(changes) == 0 {
		return nil
	}
	return b.store.Write(ctx, changes...)
}

// discard frees the room of what was staged and never committed.
func (b *batch) discard(ctx context.Context) {
	if len(b.undo) > 0 {
		_ = b.store.Write(context.WithoutCancel(ctx), b.undo...) // What stays costs only room.
	}
}
