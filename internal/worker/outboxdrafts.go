package worker

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/evofarm/evofarm/internal/wire"
)

// A place is where a claim waits in the outbox. Claims with scores compete for
// their problem's. A solver's draft has none, and so has a place of its own.
type place struct {
	problem wire.Ref
	draft   string
}

func placeOf(claim wire.Claim) place {
	if claim.Draft == nil {
		return place{problem: claim.Problem}
	}
	return place{claim.Problem, fmt.Sprintf("-%x", sha256.Sum256(fmt.Appendf(nil, "%v %x", *claim.Draft, sha256.Sum256(claim.Answer))))[:17]}
}

// retainDraft is retain for a solver's output. It returns the claim that waits.
func (o *Outbox) retainDraft(claim wire.Claim) (*heldClaim, error) {
	held := &heldClaim{Claim: claim, Found: time.Now(), answered: make(chan struct{})}
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.hold(held) {
		return o.claims[held.place], nil
	}
	return held, o.write(held)
}

// isGone reports whether a claim no longer waits.
func (o *Outbox) isGone(held *heldClaim) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.claims[held.place] != held
}

// noteReceipt is called only by the one Deliver that runs at a time.
func (h *heldClaim) noteReceipt() {
	select {
	case <-h.answered:
	default:
		if h.answered != nil {
			close(h.answered)
		}
	}
}

func (h *heldClaim) awaitReceipt(ctx context.Context, patience time.Duration) {
	select {
	case <-h.answered:
	case <-ctx.Done():
	case <-time.After(patience):
	}
}
