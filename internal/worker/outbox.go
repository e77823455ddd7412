package worker

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/atomicfile"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/wire"
)

// An Outbox keeps a worker's best claim for each problem, and its solvers'
// drafts, on disk until the coordinator has settled them.
type Outbox struct {
	folder string
	lock   *flock.Flock
	log    *slog.Logger
	// unreadable has the files that have had their warning.
	unreadable map[string]bool
	// filled wakes the sender when there is a new claim.
	filled chan struct{}
	// delivering lets one Deliver run at a time, so that no claim is in flight twice.
	delivering *semaphore.Weighted

	mu     sync.Mutex
	claims map[place]*heldClaim
}

// A heldClaim is the content of a claim's file. Its exported fields' names are a stored format.
type heldClaim struct {
	wire.Claim
	// Direction lets whoever finds two claims on one problem keep the better.
	Direction games.Direction
	Found     time.Time

	place place
	// answered, unless it is nil, is closed at the first receipt.
	answered chan struct{}
}

const claimEnding = ".claim"

func (o *Outbox) path(p place) string {
	return filepath.Join(o.folder, fmt.Sprintf("%x%s%s", sha256.Sum256(codec.Encode(wire.Format, p.problem)), p.draft, claimEnding))
}

// retain keeps a claim unless a better one on its problem is waiting. It is on
// disk when retain returns; after an error it is still sent.
func (o *Outbox) retain(claim wire.Claim, direction games.Direction) error {
	held := &heldClaim{Claim: claim, Direction: direction, Found: time.Now()}
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.hold(held) {
		return nil
	}
	return o.write(held)
}

func (o *Outbox) write(held *heldClaim) error {
	return atomicfile.Write(o.path(held.place), codec.Encode(wire.Format, held), 0o644)
}

// hold puts a claim in its place if it is the best, and reports whether it is.
// The caller holds mu.
func (o *Outbox) hold(claim *heldClaim) bool {
	claim.place = placeOf(claim.Claim)
	if rival := o.claims[claim.place]; rival != nil && !claim.Direction.Better(claim.Score, rival.Score) {
		return false
	}
	o.claims[claim.place] = claim
	select {
	case o.filled <- struct{}{}:
	default:
	}
	return true
}

func (o *Outbox) empty() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return len(o.claims) == 0
}

const (
	// claimsInFlight keeps one slow judge from holding up the other problems.
	claimsInFlight = 4
	// mostDeclined bounds the claims that are kept for some other farm, or for
	// a mended judge.
	mostDeclined = 256
)

// Deliver offers each waiting claim once, and forgets those that are settled.
// It returns the first error. A claim that the farm declines is no error, and
// stays for as long as it is among the latest such.
func (o *Outbox) Deliver(ctx context.Context, offer func(context.Context, wire.Claim) (wire.Receipt, error)) error {
	if err := o.delivering.Acquire(ctx, 1); err != nil {
		return err
	}
	defer o.delivering.Release(1)
	waiting := o.latestFirst()
	declined := make([]*heldClaim, len(waiting))
	var offers errgroup.Group
	offers.SetLimit(claimsInFlight)
	for i, held := range waiting {
		offers.Go(func() error {
			receipt, err := offer(ctx, held.Claim)
			switch {
			case err != nil:
				return err
			case receipt.Settled:
				o.forget(held)
			default:
				declined[i] = held
			}
			held.noteReceipt()
			return nil
		})
	}
	err := offers.Wait()
	declined = slices.DeleteFunc(declined, func(held *heldClaim) bool { return held == nil })
	for _, held := range declined[min(len(declined), mostDeclined):] {
		o.forget(held)
	}
	return err
}

func (o *Outbox) latestFirst() []*heldClaim {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.SortedFunc(maps.Values(o.claims), func(a, b *heldClaim) int { return b.Found.Compare(a.Found) })
}

// forget drops a claim, unless a better one has taken its place.
func (o *Outbox) forget(held *heldClaim) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.claims[held.place] == held {
		delete(o.claims, held.place)
		_ = os.Remove(o.path(held.place)) // A file that stays is only offered once more.
	}
}
