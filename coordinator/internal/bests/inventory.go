package bests

import (
	"context"
	"maps"
	"slices"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/wire"
)

// Need tells a worker what to do with an answer that it holds. It judges nothing.
func (b *Bests) Need(ctx context.Context, answer wire.Summary) (wire.Need, error) {
	ref := answer.Best.Problem
	state := b.registry.State()
	f := b.File(records.KeyOf(ref))
	switch {
	case !state.IsOwnFarm(answer.Farm):
		return wire.NeedElsewhere, nil
	case state.IsRevoked(ref, answer.Best.Hash, answer.Build):
		return wire.NeedNever, nil
	case f == nil || f.Unloadable != "":
		return wire.NeedLater, nil
	case !f.Record.Has(ref.Revision) && (answer.Declined || answer.Acknowledged):
		return wire.NeedLater, nil
	case !answer.Acknowledged:
		return wire.NeedNow, nil
	}
	best, err := b.bestOf(ctx, f, ref)
	switch {
	case err != nil:
		return wire.NeedLater, err
	case best != nil && best.Hash == answer.Best.Hash:
		return wire.NeedCopy, nil
	case best != nil && !f.Loaded.Info.Direction.Better(answer.Best.Score, best.Score):
		return wire.NeedNever, nil
	case ref.Revision == f.Revision():
		return wire.NeedNow, nil
	}
	source, err := b.store.Source(ctx, f.Key, ref.Revision)
	if records.IsLost(err) || err == nil && source.Rules != f.Loaded.Info.Rules {
		return wire.NeedElsewhere, nil
	}
	return wire.NeedNow, err
}

// bestOf returns the best of a problem under any revision, or nil if there is none that a judge here has confirmed.
func (b *Bests) bestOf(ctx context.Context, f *File, ref wire.Ref) (*records.Entry, error) {
	if p := f.Part(ref.Part); p != nil && p.Ref == ref {
		return p.Best(), nil
	}
	stored, err := b.store.Ledger(ctx, ref)
	best := stored.Best()
	if err != nil || best == nil || stored.Unjudged || b.registry.State().IsRevoked(ref, best.Hash, best.Origin.Build) {
		return nil, err
	}
	return best, nil
}

// Receipt tells a worker what became of its offer, and which of the farm's bests it should keep a copy of.
func (b *Bests) Receipt(ctx context.Context, offer Offer, result Result) (wire.Receipt, error) {
	if !result.Settled {
		return wire.Receipt{}, nil
	}
	f := b.File(records.KeyOf(offer.Problem))
	hashes := map[string][]string{offer.Problem.Part: {records.Hash(offer.Data)}}
	for _, v := range result.Verdicts {
		hashes[v.Part] = append(hashes[v.Part], v.Hash)
	}
	receipt := wire.Receipt{Settled: true, Farm: b.registry.State().Farm.ID, Direction: f.Loaded.Info.Direction}
	for _, part := range slices.Sorted(maps.Keys(hashes)) {
		for _, revision := range slices.Compact([]string{offer.Problem.Revision, f.Revision()}) {
			ref := f.Key.Ref(revision, part)
			best, err := b.bestOf(ctx, f, ref)
			if err != nil {
				return wire.Receipt{}, err
			}
			if best == nil {
				continue
			}
			if ref == offer.Problem {
				receipt.ToBeat = new(best.Score)
			}
			if slices.Contains(hashes[part], best.Hash) {
				receipt.Bests = append(receipt.Bests, wire.Best{Problem: ref, Score: best.Score, Hash: best.Hash})
			}
		}
	}
	return receipt, nil
}
