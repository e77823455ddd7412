package bests

import (
	"context"
	"slices"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/coordinator/internal/registry"
	"github.com/evofarm/evofarm/internal/wire"
)

// A retention decides which answers one ledger keeps.
type retention struct {
	ref   wire.Ref
	state *registry.State
	keep  configs.Keep
}

func (b *Bests) retention(ref wire.Ref) retention {
	state := b.registry.State()
	return retention{ref: ref, state: state, keep: state.Config.Keep}
}

func (r retention) isRevoked(e records.Entry) bool {
	return r.state.IsRevoked(r.ref, e.Hash, e.Origin.Build)
}

func (r retention) isRevokedSingly(e records.Entry) bool { return r.state.IsRevoked(r.ref, e.Hash, "") }

// bests has the hashes of a ledger's best answer that is not revoked, and of all
// that revoke --undo or another try of the judge could make the best. No bound
// drops these. An earlier revision's ledger may still list a revoked answer as valid.
func (r retention) bests(l records.Ledger) map[string]bool {
	hashes := map[string]bool{}
	revokedBuilds := map[string]bool{}
	hasBest := false
	for _, e := range l.Ranking() {
		switch {
		case r.isRevokedSingly(e):
			hashes[e.Hash] = true
		case r.isRevoked(e):
			hashes[e.Hash] = !revokedBuilds[e.Origin.Build]
			revokedBuilds[e.Origin.Build] = true
		case !hasBest:
			hashes[e.Hash] = true
			hasBest = true
		}
	}
	for _, e := range l.Rejects {
		if e.MayBeBest() || r.isRevokedSingly(e) {
			hashes[e.Hash] = true
		}
	}
	return hashes
}

// leaders is bests, with the best of each build within keep.builds. One of them
// takes over when the builds above it are revoked.
func (r retention) leaders(l records.Ledger) map[string]bool {
	hashes := r.bests(l)
	builds := map[string]bool{}
	for _, e := range l.Ranking() {
		if !r.isRevoked(e) && !builds[e.Origin.Build] && len(builds) <= r.keep.Builds {
			builds[e.Origin.Build] = true
			hashes[e.Hash] = true
		}
	}
	return hashes
}

// bounded returns a ledger within keep.rejects and keep.megabytes. Its entries must have their sizes.
func (r retention) bounded(l records.Ledger) records.Ledger {
	kept := r.leaders(l)
	// The next best takes over when the best is revoked.
	if ranking := slices.DeleteFunc(l.Ranking(), r.isRevoked); len(ranking) > 1 {
		kept[ranking[1].Hash] = true
	}
	rejects := slices.Clone(l.Rejects)
	slices.Reverse(rejects)
	rejects = slices.DeleteFunc(rejects, func(e records.Entry) bool { return kept[e.Hash] })
	rejects = rejects[:min(len(rejects), r.keep.Rejects)]
	history := slices.Clone(l.History)
	slices.Reverse(history)
	room := int64(r.keep.Megabytes) << 20
	for _, e := range slices.Concat(l.RunnersUp, rejects, history) {
		if !kept[e.Hash] && int64(e.Size) <= room {
			kept[e.Hash] = true
			room -= int64(e.Size)
		}
	}
	return l.Only(func(e records.Entry) bool { return kept[e.Hash] })
}

// onlyBests returns the ledger of a revision that is beyond keep.revisions.
func (r retention) onlyBests(l records.Ledger) records.Ledger {
	bests := r.bests(l)
	l = l.Only(func(e records.Entry) bool { return bests[e.Hash] })
	if ranking := l.Ranking(); len(ranking) > 0 {
		l.History = ranking[:1]
		l.RunnersUp = ranking[1:]
	}
	return l
}

// thinRevisions works out what stays of a file's earlier revisions, and the
// changes that drop the rest. Those beyond keep.revisions keep only their bests,
// and are erased if they have none.
func (b *Bests) thinRevisions(ctx context.Context, key records.FileKey, earlier []records.Revision) (kept []records.Revision, changes []records.Change, _ error) {
	// The current revision counts towards keep.revisions too.
	firstRecent := len(earlier) + 1 - b.registry.State().Config.Keep.Revisions
	for i, revision := range earlier {
		recent := i >= firstRecent
		answers := 0
		for _, part := range revision.Parts {
			ref := key.Ref(revision.ID, part)
			before, err := b.store.Ledger(ctx, ref)
			if err != nil {
				return nil, nil, err
			}
			after, err := b.thinLedger(ctx, ref, before, recent)
			if err != nil {
				return nil, nil, err
			}
			answers += len(after.Hashes())
			if len(after.Hashes()) < len(before.Hashes()) {
				changes = append(changes, records.PutLedger(ref, before, after)...)
			}
		}
		if recent || answers > 0 {
			kept = append(kept, revision)
		} else {
			changes = append(changes, records.EraseRevision(key, revision)...)
		}
	}
	return kept, changes, nil
}

// thinLedger returns what an earlier revision's ledger should keep.
func (b *Bests) thinLedger(ctx context.Context, ref wire.Ref, before records.Ledger, recent bool) (records.Ledger, error) {
	if before.Unjudged {
		return before, nil // Any of its answers may be the best.
	}
	after := b.retention(ref).onlyBests(before)
	if recent {
		measured, err := b.withSizes(ctx, ref, before)
		if err != nil {
			return records.Ledger{}, err
		}
		after = b.retention(ref).bounded(measured)
	}
	if after.Best() == nil || len(after.Hashes()) == len(before.Hashes()) {
		return after, nil
	}
	// If a damaged store has lost the best, the others are all that is left.
	_, err := b.store.Answer(ctx, ref, after.Best().Hash)
	if records.IsLost(err) {
		return before, nil
	}
	return after, err
}
