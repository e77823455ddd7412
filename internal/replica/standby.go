package replica

import (
	"context"
	"errors"

	"github.com/evofarm/evofarm/internal/store"
)

// StandBy is for a coordinator that waits for another's store. It reports whether
// the store has lost anything that this folder's replica has. It also notes the
// farm's ID, which the farm then keeps even if this coordinator finds the store empty.
func (f Folder) StandBy(ctx context.Context, place Place, primary store.Reader) (storeIsBehind bool, err error) {
	id, err := getSound(ctx, f.Schema, primary, f.Schema.IDKey())
	if err != nil {
		return false, err
	}
	if id == nil {
		return false, errStarting
	}
	replica, err := f.openFor(ctx, place, primary)
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, replica.close()) }()
	if replica.notice != "" {
		f.Log.Warn(replica.notice)
	}
	if replica.farm == "" {
		replica.hold(f.Schema.IDKey().set(id))
		replica.flush()
		return false, replica.diskFault()
	}
	if replica.mustErase {
		return false, nil // The other coordinator still runs the farm that was reset here.
	}
	replica.flush()
	// Only records count: the other coordinator may delete an answer between two reads.
	m, err := newMerge(ctx, f.Schema, primary, replica.file)
	return m != nil && len(m.recordsLost()) > 0, err
}

var errStarting = errors.New("the other coordinator has not named its farm yet")
