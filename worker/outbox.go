package worker

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/semaphore"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/wire"
)

// An Outbox keeps a worker's claims on disk until their farm has settled them.
// It then keeps those that are the farm's bests, in case the farm loses them.
type Outbox struct {
	// SharesDiskWithStore makes it keep no further bests once they are
	// acknowledged. It is set before the outbox is used.
	SharesDiskWithStore bool

	folder string
	lock   *flock.Flock
	log    *slog.Logger
	// unreadable has the files that have had their warning.
	unreadable map[string]bool
	// filled wakes the sender when there is something to send or to ask.
	filled chan struct{}
	// delivering lets one Deliver run at a time, so that no claim is in flight twice.
	delivering *semaphore.Weighted

	// mu guards these, and the fields of each heldClaim that say so.
	mu sync.Mutex
	// claims are by their names.
	claims map[string]*heldClaim
	// byFile and active spare each job a visit to every claim, as there may be a best for
	// each of the farm's problems. active has at least those that are not at rest.
	byFile map[fileKey]map[*heldClaim]bool
	active map[*heldClaim]bool
	// epoch rises whenever the farm may have gone back in time. It is never 0.
	epoch int
}

// A heldClaim is a claim in the outbox.
type heldClaim struct {
	// storedClaim has no Answer; see answer.
	storedClaim
	// name is that of its files, less their endings.
	name string
	size int
	// answered is closed at the first receipt that is not pending.
	answered chan struct{}
	// quick tells that it came by retainQuick.
	quick bool
	// confirmed tells that judge found the answer worth its score. Only thin uses it.
	confirmed bool

	// The rest is guarded by Outbox.mu.

	// answer is nil if it is to be read from the file.
	answer []byte
	// written tells that the claim is in the outbox's own folder.
	written bool
	// otherFile, unless it is empty, has the claim until it is written.
	otherFile string
	// receipt is nil until a farm acknowledges the answer as a best.
	receipt *storedReceipt
	// wanted tells that the answer is to be sent without asking the farm first.
	wanted bool
	// ticket is that of the latest receipt, if the verdict was pending.
	ticket string
	// declined tells that the latest receipt did not settle it.
	declined bool
	// checked is the epoch in which the farm said that it need not be sent, or 0.
	checked int
	// judge is nil if the worker cannot judge the answer, or has tried to.
	judge judgeFunc
}

type judgeFunc func(context.Context, []byte) (games.Verdict, error)

// A backlogKey is one farm's revision of one problem. Only claims with the same key are compared.
type backlogKey struct {
	farm    string
	problem wire.Ref
}

func (h *heldClaim) backlogKey() backlogKey { return backlogKey{h.Farm, h.Problem.ref()} }

func newHeldClaim(stored storedClaim) *heldClaim {
	held := &heldClaim{storedClaim: stored, name: stored.fileName(), size: len(stored.Answer), answered: make(chan struct{})}
	held.answer = stored.Answer
	held.Answer = nil
	return held
}

// retain keeps a claim, and returns it as it is held. After an error the claim
// is in memory only, and is still sent. judge may be nil.
//
// The claim is on disk when retain returns, unless a higher one is waiting. It
// then matters only if that one is invalid, and is left for writeAll.
func (o *Outbox) retain(claim wire.Claim, direction games.Direction, judge judgeFunc) (*heldClaim, error) {
	return o.keep(newHeldClaim(storedClaimOf(claim, direction, time.Now())), judge)
}

// retainQuick is retain for an answer that takes less time to find again than to write. It is
// left for writeAll, and usually the farm has stored it before that.
func (o *Outbox) retainQuick(claim wire.Claim, direction games.Direction, judge judgeFunc) (*heldClaim, error) {
	held := newHeldClaim(storedClaimOf(claim, direction, time.Now()))
	held.quick = true
	return o.keep(held, judge)
}

func (o *Outbox) keep(held *heldClaim, judge judgeFunc) (*heldClaim, error) {
	held.wanted = true
	held.judge = judge
	o.mu.Lock()
	defer o.mu.Unlock()
	defer o.wake()
	if same := o.claims[held.name]; same != nil {
		o.markForInventory(same)
		return same, nil
	}
	outranked := held.Output == nil && slices.ContainsFunc(o.waitingIn(held.backlogKey()), func(rival *heldClaim) bool {
		return rival.Output == nil && rival.written && !held.Direction.Better(held.Score, rival.Score)
	})
	o.add(held)
	if outranked || held.quick {
		return held, nil
	}
	return held, o.write(held)
}

func (o *Outbox) wake() {
	select {
	case o.filled <- struct{}{}:
	default:
	}
}

// waitingIn lists a problem's claims that are not settled. The caller holds mu.
func (o *Outbox) waitingIn(c backlogKey) []*heldClaim {
	var waiting []*heldClaim
	for held := range o.byFile[fileKeyOf(c.problem)] {
		if held.receipt == nil && held.backlogKey() == c {
			waiting = append(waiting, held)
		}
	}
	return waiting
}

// isSettled reports whether a claim no longer waits.
func (o *Outbox) isSettled(held *heldClaim) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.claims[held.name] != held || held.receipt != nil
}

// count returns how many claims are not settled, and how many of those are in no file.
func (o *Outbox) count() (waiting, inMemory int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for held := range o.activeClaims {
		if held.receipt == nil {
			waiting++
		}
		if held.inMemoryOnly() {
			inMemory++
		}
	}
	return waiting, inMemory
}

// inMemoryOnly reports whether neither a farm nor a file has the claim.
func (h *heldClaim) inMemoryOnly() bool { return h.receipt == nil && !h.written && h.otherFile == "" }

// writeAll writes the claims that are not in the outbox's folder yet. It returns the first error.
func (o *Outbox) writeAll() error { return o.writeOlderThan(0) }

// writeOlderThan is writeAll, but leaves the quick claims that the farm may be about to settle.
func (o *Outbox) writeOlderThan(age time.Duration) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	var first error
	var failed *heldClaim
	for _, held := range o.sorted() {
		if held.written || held.quick && time.Since(held.Found) < age || failed != nil && held.size >= failed.size {
			continue
		}
		if err := o.write(held); err != nil {
			failed = held
			if first == nil {
				first = err
			}
		}
	}
	return first
}

// sorted lists the active claims, with the most promising of each problem first. The caller holds mu.
func (o *Outbox) sorted() []*heldClaim {
	all := slices.Collect(o.activeClaims)
	slices.SortFunc(all, func(a, b *heldClaim) int {
		return cmp.Or(cmp.Compare(b.rank(), a.rank()), b.Found.Compare(a.Found))
	})
	return all
}

// rank is higher for a better claimed score.
func (h *heldClaim) rank() int64 {
	if h.Direction == games.Minimise {
		return ^h.Score
	}
	return h.Score
}

// forget drops a claim and its files. The caller holds mu.
func (o *Outbox) forget(held *heldClaim) {
	if o.claims[held.name] == held {
		o.remove(held)
		o.removeFiles(held)
	}
}

func (h *heldClaim) awaitReceipt(ctx context.Context, timeout time.Duration) {
	select {
	case <-h.answered:
	case <-ctx.Done():
	case <-time.After(timeout):
	}
}

// noteReceipt wakes awaitReceipt. The caller holds Outbox.mu.
func (h *heldClaim) noteReceipt() {
	select {
	case <-h.answered:
	default:
		close(h.answered)
	}
}
