package worker

import (
	"context"
	"maps"
)

// A claimed score may be wrong, so no claim is dropped for a higher one until a
// judge has confirmed that one. While the farm settles nothing, the worker
// judges for itself. If it cannot, it stops adding to the problem.
const (
	// claimsKeptUnthinned is how many of a problem's highest claims thin leaves alone.
	claimsKeptUnthinned = 4
	// A problem's backlog is full at either of these.
	fullBacklogClaims = 64
	fullBacklogBytes  = 256 << 20
)

// backlogIsFull reports whether so many of a problem's claims wait that no more should be sought.
func (o *Outbox) backlogIsFull(c backlogKey) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	waiting := o.waitingIn(c)
	bytes := 0
	for _, held := range waiting {
		bytes += held.size
	}
	return len(waiting) >= fullBacklogClaims || bytes >= fullBacklogBytes
}

// thin drops the waiting claims that the worker's own judge shows to be superseded.
func (o *Outbox) thin(ctx context.Context) {
	for _, rivals := range o.longBacklogs() {
		for _, held := range rivals {
			if o.confirm(ctx, held) {
				break
			}
		}
		o.dropSuperseded(rivals)
	}
}

// longBacklogs lists, by problem, the waiting claims that have scores. The highest is first.
func (o *Outbox) longBacklogs() map[backlogKey][]*heldClaim {
	o.mu.Lock()
	defer o.mu.Unlock()
	backlogs := map[backlogKey][]*heldClaim{}
	for _, held := range o.sorted() {
		if held.receipt == nil && held.Output == nil {
			backlogs[held.backlogKey()] = append(backlogs[held.backlogKey()], held)
		}
	}
	maps.DeleteFunc(backlogs, func(_ backlogKey, rivals []*heldClaim) bool { return len(rivals) <= claimsKeptUnthinned })
	return backlogs
}

// confirm judges a claim at most once, and reports whether it is worth what it claims.
func (o *Outbox) confirm(ctx context.Context, held *heldClaim) bool {
	o.mu.Lock()
	judge := held.judge
	answer := held.answer
	held.judge = nil
	o.mu.Unlock()
	if judge == nil {
		return held.confirmed
	}
	verdict, err := judge(ctx, answer)
	held.confirmed = err == nil && !held.Direction.Better(held.Score, verdict.Score)
	return held.confirmed
}

func (o *Outbox) dropSuperseded(rivals []*heldClaim) {
	o.mu.Lock()
	defer o.mu.Unlock()
	// A claim in memory only must not take the place of one on disk.
	var confirmed, confirmedOnDisk bool
	for i, held := range rivals {
		onDisk := !held.inMemoryOnly()
		if i >= claimsKeptUnthinned && held.receipt == nil && (confirmedOnDisk || confirmed && !onDisk) {
			o.forget(held)
		} else if held.confirmed {
			confirmed = true
			confirmedOnDisk = confirmedOnDisk || onDisk
		}
	}
}
