package replica

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/store"
)

// formerFarms has the ID of each farm that Reset has replaced, with the latest stamp that it had then.
type formerFarms map[string]int64

// Reset closes the Store, and replaces its farm by an empty one with the given ID
// record. It only makes that farm's replica; the next Open then empties the store.
func (s *Store) Reset(ctx context.Context, idRecord []byte) error {
	old, err := s.folder.describe(ctx, s.pair.Load().replica)
	former := formerFarms{}
	maps.Copy(former, old.former)
	if err == nil {
		former[old.farm], err = latestStamp(ctx, s.Primary())
	}
	if err = errors.Join(err, s.Close()); err != nil {
		return err
	}
	replica := s.folder.newFile()
	replica.hold(
		placeKey.set(codec.Encode(format, placeRecord{Place: s.place, Opened: time.Now(), Ran: old.Ran, Resetting: true})),
		s.folder.Schema.IDKey().set(idRecord), formerKey.set(codec.Encode(format, former)),
	)
	replica.flush()
	if err := errors.Join(replica.diskFault(), replica.close()); err != nil {
		return err
	}
	return os.RemoveAll(old.path)
}

// Former lists the IDs of the farms that Reset has replaced by this one.
func (s *Store) Former(ctx context.Context) ([]string, error) {
	former, err := read[formerFarms](ctx, s, formerKey)
	return slices.Sorted(maps.Keys(former)), err
}

// replaces reports whether a store has a farm that Reset has replaced by this replica's,
// with nothing written since. Only a Redis can go back to that by itself.
func (l listing) replaces(ctx context.Context, farm string, primary store.Reader) (bool, error) {
	until, wasReset := l.former[farm]
	if !wasReset || farm == l.farm || l.Place == Embedded && !l.Resetting {
		return false, nil
	}
	latest, err := latestStamp(ctx, primary)
	return latest <= until, err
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
