package coordinator

import (
	"context"

	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/wire"
)

// thinRevisions works out what stays of a file's earlier revisions, and the
// changes that drop the rest. Those beyond keep.revisions keep only their bests,
// and are erased if they have none.
func (c *Coordinator) thinRevisions(ctx context.Context, key fileKey, earlier []revisionRecord) (kept []revisionRecord, changes []store.Change, _ error) {
	// The current revision counts towards keep.revisions too.
	firstRecent := len(earlier) + 1 - c.config().Keep.Revisions
	for i, revision := range earlier {
		recent := i >= firstRecent
		answers := 0
		for _, part := range revision.Parts {
			ref := key.ref(revision.ID, part)
			before, err := c.readLedger(ctx, ref)
			if err != nil {
				return nil, nil, err
			}
			after, err := c.thinLedger(ctx, ref, before, recent)
			if err != nil {
				return nil, nil, err
			}
			answers += len(after.hashes())
			if len(after.hashes()) < len(before.hashes()) {
				changes = append(changes, replaceLedger(ref, before, after)...)
			}
		}
		if recent || answers > 0 {
			kept = append(kept, revision)
			continue
		}
		changes = append(changes, erase(sourcesTable, sourceKey(key.ref(revision.ID, ""))))
		for _, part := range revision.Parts {
			changes = append(changes, erase(ledgersTable, ledgerKey(key.ref(revision.ID, part))))
		}
	}
	return kept, changes, nil
}

// thinLedger returns what an earlier revision's ledger should keep.
func (c *Coordinator) thinLedger(ctx context.Context, ref wire.Ref, before ledger, recent bool) (ledger, error) {
	if before.Unjudged {
		return before, nil // Any of its answers may be the best.
	}
	after := c.retention(ref).onlyBests(before)
	if recent {
		measured, err := c.measured(ctx, ref, before)
		if err != nil {
			return ledger{}, err
		}
		after = c.retention(ref).bounded(measured)
	}
	if after.best() == nil || len(after.hashes()) == len(before.hashes()) {
		return after, nil
	}
	// If a damaged store has lost the best, the others are all that is left.
	_, err := c.readAnswer(ctx, ref, *after.best())
	if isLost(err) {
		return before, nil
	}
	return after, err
}
