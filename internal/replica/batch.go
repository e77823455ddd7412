package replica

import (
	"context"
	"slices"

	"github.com/evofarm/evofarm/internal/store"
)

// batchBytes bounds the memory and the time that one write takes.
const batchBytes = 8 << 20

// copyKeys makes some keys of a store what they are in another, each record with
// its stamp. New values go first, and deletions last, so that a copy which is cut
// off leaves no record that needs a missing value. written is told of each batch.
func (t tables) copyKeys(ctx context.Context, from store.Reader, to store.Store, keys []Key, written func([]Key)) error {
	b := batch{to: to, written: written}
	var deleted []Key
	for _, key := range slices.SortedFunc(slices.Values(keys), t.compare) {
		value, err := get(ctx, from, key)
		if err != nil {
			return err
		}
		if value == nil {
			deleted = append(deleted, key)
			continue
		}
		changes := []store.Change{key.set(value)}
		if t.isRecord(key) {
			stamp, err := get(ctx, from, stampKey(key))
			if err != nil {
				return err
			}
			changes = append(changes, stampKey(key).set(stamp))
		}
		if err := b.add(ctx, key, changes...); err != nil {
			return err
		}
	}
	for _, key := range slices.Backward(deleted) {
		if err := b.add(ctx, key, key.set(nil), stampKey(key).set(nil)); err != nil {
			return err
		}
	}
	return b.flush(ctx)
}

func sizeOf(changes []store.Change) (bytes int) {
	for _, change := range changes {
		bytes += len(change.Key) + len(change.Value)
	}
	return bytes
}

type batch struct {
	to      store.Store
	written func([]Key)
	keys    []Key
	changes []store.Change
	bytes   int
}

func (b *batch) add(ctx context.Context, key Key, changes ...store.Change) error {
	b.keys = append(b.keys, key)
	b.changes = append(b.changes, changes...)
	b.bytes += sizeOf(changes)
	if b.bytes < batchBytes {
		return nil
	}
	return b.flush(ctx)
}

func (b *batch) flush(ctx context.Context) error {
	if len(b.changes) == 0 {
		return nil
	}
	if err := b.to.Write(ctx, b.changes...); err != nil {
		return err
	}
	b.written(b.keys)
	*b = batch{to: b.to, written: b.written}
	return nil
}
