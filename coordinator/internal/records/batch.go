package records

import (
	"context"
	"slices"
)

// BatchBytes keeps each write short, since a new best may be waiting behind it.
const BatchBytes = 8 << 20

// A Batch stores more than fits in memory or in one write. The staged values go
// first, a few at a time. The records that name them go last, in one write.
type Batch struct {
	store   Store
	pending []Change
	bytes   int
	// undo erases the staged values that have been written.
	undo []Change
}

// NewBatch starts a batch, which must end with Discard.
func (s Store) NewBatch() *Batch { return &Batch{store: s} }

// Stage adds a value that no stored record names yet.
func (b *Batch) Stage(ctx context.Context, change Change) error {
	b.pending = append(b.pending, change)
	b.bytes += len(change.Value)
	if b.bytes < BatchBytes {
		return nil
	}
	for _, staged := range b.pending {
		b.undo = append(b.undo, erase(staged.Table, staged.Key))
	}
	err := b.store.Write(ctx, b.pending...)
	b.pending = nil
	b.bytes = 0
	return err
}

// Commit writes the rest of the staged values, with the changes that put them in force.
func (b *Batch) Commit(ctx context.Context, changes ...Change) error {
	changes = slices.Concat(b.pending, changes)
	// If the process dies, a write that reported failure may stay, so nothing may be erased from here on.
	*b = Batch{store: b.store}
	return b.store.Write(ctx, changes...)
}

// Discard frees the room of what was staged and never committed.
func (b *Batch) Discard(ctx context.Context) {
	_ = b.store.Write(context.WithoutCancel(ctx), b.undo...) // What stays costs only room.
}
