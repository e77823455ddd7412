package replica

import (
	"context"
	"slices"

	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/store"
)

// Stamped is for a command that writes to a store whose replica is elsewhere. The
// stamps tell that replica which version of a record is the later.
func Stamped(ctx context.Context, primary store.Store, schema Schema) (store.Store, error) {
	last, err := latestStamp(ctx, primary)
	return stamped{primary, tablesOf(schema), last}, err
}

type stamped struct {
	store.Store
	tables tables
	// opened is the store's latest stamp when it was opened.
	opened int64
}

func (s stamped) Write(ctx context.Context, changes ...store.Change) error {
	return s.Store.Write(ctx, slices.Concat(changes, s.tables.stamps(changes, nextStamp(s.opened)))...)
}

// stamps returns the changes to the stamps of the changed records.
func (t tables) stamps(changes []store.Change, at int64) (stamps []store.Change) {
	stamp := codec.Encode(format, at)
	for _, change := range changes {
		key := Key{change.Table, change.Key}
		switch {
		case !t.isRecord(key):
		case len(change.Value) == 0:
			stamps = append(stamps, stampKey(key).set(nil))
		default:
			stamps = append(stamps, stampKey(key).set(stamp))
		}
	}
	return stamps
}

// latestStamp is the time of a store's last write, perhaps by a clock that was ahead.
func latestStamp(ctx context.Context, from store.Reader) (latest int64, err error) {
	stamps, err := from.All(ctx, stampsTable)
	for _, encoded := range stamps {
		stamp, _ := codec.Decode[int64](format, encoded) // A damaged stamp counts as 0.
		latest = max(latest, stamp)
	}
	return latest, err
}
