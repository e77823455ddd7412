package coordinator

import (
	"slices"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// A retention decides which answers one ledger keeps.
type retention struct {
	keep configs.Keep
	// refused reports whether an answer is revoked, and refusedSingly whether that is by its hash.
	refused, refusedSingly func(entry) bool
}

func (c *Coordinator) retention(ref wire.Ref) retention {
	return retention{
		keep:          c.config().Keep,
		refused:       func(e entry) bool { return c.refuses(ref, e.Hash, e.Origin) },
		refusedSingly: func(e entry) bool { return c.refuses(ref, e.Hash, population.Origin{}) },
	}
}

// bests has the hashes of a ledger's best answer that is not revoked, and of all
// that revoke --undo or another try of the judge could make the best. No bound
// drops these. An earlier revision's ledger may still list a revoked answer as valid.
func (r retention) bests(l ledger) map[string]bool {
	hashes := map[string]bool{}
	revokedBuilds := map[string]bool{}
	hasBest := false
	for _, e := range l.ranking() {
		switch {
		case r.refusedSingly(e):
			hashes[e.Hash] = true
		case r.refused(e):
			hashes[e.Hash] = !revokedBuilds[e.Origin.Build]
			revokedBuilds[e.Origin.Build] = true
		case !hasBest:
			hashes[e.Hash] = true
			hasBest = true
		}
	}
	for _, e := range l.Rejects {
		if e.mayBeBest() || r.refusedSingly(e) {
			hashes[e.Hash] = true
		}
	}
	return hashes
}

// leaders is bests, with the best of each build within keep.builds. One of them
// takes over when the builds above it are revoked.
func (r retention) leaders(l ledger) map[string]bool {
	hashes := r.bests(l)
	builds := map[string]bool{}
	for _, e := range l.ranking() {
		if !r.refused(e) && !builds[e.Origin.Build] && len(builds) <= r.keep.Builds {
			builds[e.Origin.Build] = true
			hashes[e.Hash] = true
		}
	}
	return hashes
}

// bounded returns a ledger within keep.rejects and keep.megabytes. Its entries must have their sizes.
func (r retention) bounded(l ledger) ledger {
	kept := r.leaders(l)
	// The next best takes over when the best is revoked.
	if ranking := slices.DeleteFunc(l.ranking(), r.refused); len(ranking) > 1 {
		kept[ranking[1].Hash] = true
	}
	rejects := slices.Clone(l.Rejects)
	slices.Reverse(rejects)
	// The latest claim that got no verdict may beat the best.
	if i := slices.IndexFunc(rejects, entry.judgeFailed); i >= 0 {
		kept[rejects[i].Hash] = true
	}
	rejects = slices.DeleteFunc(rejects, func(e entry) bool { return kept[e.Hash] })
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
	return l.only(func(e entry) bool { return kept[e.Hash] })
}

// onlyBests returns the ledger of a revision that is beyond keep.revisions.
func (r retention) onlyBests(l ledger) ledger {
	bests := r.bests(l)
	l = l.only(func(e entry) bool { return bests[e.Hash] })
	if ranking := l.ranking(); len(ranking) > 0 {
		l.History = ranking[:1]
		l.RunnersUp = ranking[1:]
	}
	return l
}
