package worker

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/atomicfile"
	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/wire"
)

// An Outbox keeps a worker's best claim for each problem on disk, until the
// coordinator has settled it.
type Outbox struct {
	folder string
	lock   *flock.Flock
	// filled wakes the sender when there is a new claim.
	filled chan struct{}
	// delivering lets one Deliver run at a time, so that no claim is in flight twice.
	delivering *semaphore.Weighted

	mu sync.Mutex
	// claims are by the path of their file.
	claims map[string]*wire.Claim
}

const claimEnding = ".claim"

// OpenOutbox locks a numbered folder under root, so that several workers can
// share root. It takes over the claims in every folder that no worker holds.
func OpenOutbox(root string, log *slog.Logger) (*Outbox, error) {
	o := &Outbox{filled: make(chan struct{}, 1), delivering: semaphore.NewWeighted(1), claims: map[string]*wire.Claim{}}
	for number := 0; ; number++ {
		folder := filepath.Join(root, strconv.Itoa(number))
		if _, err := os.Stat(folder); o.lock != nil && errors.Is(err, os.ErrNotExist) {
			return o, nil
		}
		if err := o.takeOver(folder, log); err != nil {
			return nil, errors.Join(fmt.Errorf("opening the outbox: %w", err), o.Close())
		}
	}
}

// takeOver reads a folder's claims unless another worker holds it. The first
// free folder becomes the outbox's own, and later ones are emptied into it.
func (o *Outbox) takeOver(folder string, log *slog.Logger) (err error) {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(folder, "lock"))
	if free, err := lock.TryLock(); err != nil || !free {
		return err
	}
	if o.lock == nil {
		o.folder, o.lock = folder, lock
	} else {
		defer func() { err = errors.Join(err, lock.Unlock()) }()
	}
	files, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, file := range files {
		if filepath.Ext(file.Name()) == claimEnding {
			path := filepath.Join(folder, file.Name())
			if err := o.read(path); err != nil {
				log.Warn("leaving a claim that cannot be read", "file", path, "error", err)
			}
		}
	}
	return nil
}

func (o *Outbox) read(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	claim, err := codec.Decode[wire.Claim](wire.Format, data)
	if err != nil {
		return err
	}
	// Named by content, it cannot collide with this worker's claim on the same problem.
	own := o.path(data)
	o.claims[own] = &claim
	return os.Rename(path, own)
}

func (o *Outbox) path(identity []byte) string {
	return filepath.Join(o.folder, fmt.Sprintf("%x%s", sha256.Sum256(identity), claimEnding))
}

// Close frees the folder. Its claims stay for the next worker.
func (o *Outbox) Close() error {
	if o.lock == nil {
		return nil
	}
	return o.lock.Unlock()
}

// retain keeps a claim unless a better one on its problem is waiting. It is on
// disk when retain returns; after an error it is still sent.
func (o *Outbox) retain(claim wire.Claim, direction games.Direction) error {
	path := o.path(codec.Encode(wire.Format, claim.Problem))
	o.mu.Lock()
	defer o.mu.Unlock()
	if held := o.claims[path]; held != nil && !direction.Better(claim.Score, held.Score) {
		return nil
	}
	o.claims[path] = &claim
	select {
	case o.filled <- struct{}{}:
	default:
	}
	return atomicfile.Write(path, codec.Encode(wire.Format, claim), 0o644)
}

func (o *Outbox) empty() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return len(o.claims) == 0
}

// claimsInFlight keeps one slow judge from holding up the other problems.
const claimsInFlight = 4

// Deliver offers each waiting claim once, and forgets those that are settled.
// It returns the first error. A claim on a problem that the farm does not have
// is no error, and stays.
func (o *Outbox) Deliver(ctx context.Context, offer func(context.Context, wire.Claim) (wire.Receipt, error)) error {
	if err := o.delivering.Acquire(ctx, 1); err != nil {
		return err
	}
	defer o.delivering.Release(1)
	o.mu.Lock()
	waiting := maps.Clone(o.claims)
	o.mu.Unlock()

	var offers errgroup.Group
	offers.SetLimit(claimsInFlight)
	for _, path := range slices.Sorted(maps.Keys(waiting)) {
		offers.Go(func() error {
			receipt, err := offer(ctx, *waiting[path])
			if err == nil && receipt.Settled {
				o.forget(path, waiting[path])
			}
			return err
		})
	}
	return offers.Wait()
}

// forget drops a claim, unless a better one has taken its place.
func (o *Outbox) forget(path string, claim *wire.Claim) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.claims[path] == claim {
		delete(o.claims, path)
		_ = os.Remove(path) // A file that stays is only offered once more.
	}
}
