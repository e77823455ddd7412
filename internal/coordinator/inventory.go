package coordinator

import (
	"context"
	"slices"

	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// Needs tells a worker which of its answers to send. It judges nothing, and
// waits for no file's turn.
func (c *Coordinator) Needs(ctx context.Context, inventory wire.Inventory) (wire.Needs, error) {
	var needs wire.Needs
	for _, answer := range inventory.Answers {
		need, err := c.need(ctx, answer)
		if err != nil {
			return wire.Needs{}, err
		}
		needs.Answers = append(needs.Answers, need)
	}
	return needs, nil
}

func (c *Coordinator) need(ctx context.Context, answer wire.Summary) (wire.Need, error) {
	ref := answer.Best.Problem
	if !c.takesClaimsFor(answer.Farm) {
		return wire.NeedElsewhere, nil
	}
	if c.refuses(ref, answer.Best.Hash, population.Origin{Build: answer.Build}) {
		return wire.NeedNever, nil
	}
	f := c.file(fileKeyOf(ref))
	if f == nil {
		return wire.NeedLater, nil
	}
	c.mu.Lock()
	record := f.record
	loaded := f.revision
	c.mu.Unlock()
	switch {
	case loaded.shelved != "":
		return wire.NeedLater, nil
	case !record.has(ref.Revision) && (answer.Declined || answer.Acknowledged):
		return wire.NeedLater, nil
	case !answer.Acknowledged:
		return wire.NeedNow, nil
	}

	best, err := c.bestOf(ctx, f, ref)
	switch {
	case err != nil:
		return wire.NeedLater, err
	case best != nil && best.Hash == answer.Best.Hash:
		return wire.NeedCopy, nil
	case best != nil && !loaded.sheet.Info.Direction.Better(answer.Best.Score, best.Score):
		return wire.NeedNever, nil
	case ref.Revision == record.current().ID:
		return wire.NeedNow, nil
	}
	source, err := c.readSource(ctx, f.key, ref.Revision)
	if err != nil || source.Rules != loaded.sheet.Info.Rules {
		return wire.NeedElsewhere, ignoreNotFound(err)
	}
	return wire.NeedNow, nil
}

// takesClaimsFor reports whether an ID is one of this farm's. An outbox's older files have none.
func (c *Coordinator) takesClaimsFor(farm string) bool {
	return farm == "" || slices.Contains(c.Farms(), farm)
}

// bestOf returns the best of a problem under any revision, or nil if there is none that a judge here has confirmed.
func (c *Coordinator) bestOf(ctx context.Context, f *problemFile, ref wire.Ref) (*entry, error) {
	c.mu.Lock()
	if p := f.problem(ref.Part); p != nil && p.ref == ref {
		defer c.mu.Unlock()
		return p.best, nil
	}
	c.mu.Unlock()
	stored, err := c.readLedger(ctx, ref)
	best := stored.best()
	if err != nil || best == nil || stored.Unjudged || c.refuses(ref, best.Hash, best.Origin) {
		return nil, err
	}
	return best, nil
}

// acknowledge makes the receipt for a claim that is settled. The caller has the file's turn.
func (c *Coordinator) acknowledge(ctx context.Context, f *problemFile, claim wire.Claim) (wire.Receipt, error) {
	answers := map[string][][]byte{claim.Problem.Part: {claim.Answer}}
	if claim.Draft != nil {
		answers, _ = f.answersIn(claim) // An output that cannot be read is no problem's best.
	}
	revisions := []string{claim.Problem.Revision}
	if current := f.record.current().ID; current != claim.Problem.Revision {
		revisions = append(revisions, current)
	}
	receipt := wire.Receipt{Settled: true, Farm: c.ID(), Direction: f.sheet.Info.Direction}
	for part, given := range answers {
		hashes := mapEach(given, hashOf)
		for _, revision := range revisions {
			ref := f.key.ref(revision, part)
			best, err := c.bestOf(ctx, f, ref)
			if err != nil {
				return wire.Receipt{}, err
			}
			if best == nil {
				continue
			}
			if ref == claim.Problem {
				receipt.ToBeat = new(best.Score)
			}
			if slices.Contains(hashes, best.Hash) {
				receipt.Bests = append(receipt.Bests, wire.Best{Problem: ref, Score: best.Score, Hash: best.Hash})
			}
		}
	}
	return receipt, nil
}
