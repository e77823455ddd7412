package replica

import (
	"context"
	"errors"
	"os"

	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/store"
)

// Reset closes the Store, and replaces its farm by an empty one with the given ID
// record. It only makes that farm's replica; the next Open then empties the store,
// as it does again if the store ever goes back to the old farm.
func (s *Store) Reset(ctx context.Context, idRecord []byte) error {
	old, err := s.folder.describe(ctx, s.pair.Load().replica)
	if err = errors.Join(err, s.Close()); err != nil {
		return err
	}
	replica := s.folder.newFile()
	replica.hold(s.folder.placeChange(s.place, old.Ran), s.folder.Schema.IDKey().set(idRecord), formerKey.set(codec.Encode(format, append(old.former, old.farm))))
	replica.flush()
	if err := errors.Join(replica.diskFault(), replica.close()); err != nil {
		return err
	}
	return os.RemoveAll(old.path)
}

// erase deletes the farm's ID last, so that the next Open completes an erase that is cut off.
func (s *Store) erase(ctx context.Context, primary store.Store) error {
	idKey := s.folder.Schema.IDKey()
	b := batch{to: primary, written: func([]Key) {}}
	for _, table := range append(Watched(s.folder.Schema), s.folder.Schema.Uncopied()...) {
		names, err := primary.Keys(ctx, table)
		if err != nil {
			return err
		}
		for _, name := range names {
			if key := (Key{table, name}); key != idKey {
				if err := b.add(ctx, key, key.set(nil)); err != nil {
					return err
				}
			}
		}
	}
	if err := b.flush(ctx); err != nil {
		return err
	}
	return primary.Write(ctx, idKey.set(nil))
}
