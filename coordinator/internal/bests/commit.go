package bests

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/wire"
)

var errRevisedMeanwhile = errors.New("the problem changed while the answer was being judged")

// commit stores answers that were judged for a revision, in one write with their
// ledgers, and only then shows them. It reports whether any is the current revision's new best.
func (b *Bests) commit(ctx context.Context, w *writer, judgedFor *File, answers []Answer, sender Sender) (better bool, err error) {
	if err := w.lock.Acquire(ctx, 1); err != nil {
		return false, err
	}
	defer w.lock.Release(1)
	current := w.current.Load()
	f, err := b.latestOf(ctx, current, judgedFor)
	if err != nil {
		return false, err
	}
	// A revocation may have come while the judge was at work.
	state := b.registry.State()
	answers = slices.DeleteFunc(answers, func(a Answer) bool {
		return a.Revoked() || state.IsRevoked(f.Part(a.Part).Ref, a.Hash, a.Origin.Build)
	})

	var changes []records.Change
	var changed []*Part
	for _, p := range f.Parts {
		own := slices.DeleteFunc(slices.Clone(answers), func(a Answer) bool { return a.Part != p.Name })
		if len(own) == 0 {
			continue
		}
		next, writes, err := b.withAnswers(ctx, p, own)
		if err != nil {
			return false, err
		}
		next.countFailures(own, sender)
		changes = append(changes, writes...)
		changed = append(changed, next)
	}
	write := func() error { return b.store.Write(ctx, changes...) }
	if f != current || len(changed) == 0 {
		return false, write()
	}
	next := f.withParts(changed...)
	if err := b.publish(ctx, w, Event{Cause: Offered, File: next, Answers: slices.Values(answers)}, write); err != nil {
		return false, err
	}
	return b.logVerdicts(f, next, answers), nil
}

// latestOf returns the present state of the revision for which answers were judged.
func (b *Bests) latestOf(ctx context.Context, current, judgedFor *File) (*File, error) {
	wasCurrent := len(judgedFor.Record.Revisions) > 0
	revision := judgedFor.Parts[0].Ref.Revision
	switch {
	case wasCurrent != (revision == current.Revision()), !current.Record.Has(revision):
		return nil, errRevisedMeanwhile
	case wasCurrent && current.Unloadable != judgedFor.Unloadable:
		return nil, errRevisedMeanwhile
	case wasCurrent:
		return current, nil
	}
	return b.withLedgers(ctx, judgedFor)
}

// withAnswers works out a part with some more answers, and the changes that store them.
func (b *Bests) withAnswers(ctx context.Context, p *Part, answers []Answer) (*Part, []records.Change, error) {
	entries := make([]records.Entry, len(answers))
	for i, a := range answers {
		entries[i] = a.Entry
	}
	after, err := b.withEntries(ctx, p, entries)
	if err != nil {
		return nil, nil, err
	}
	if reflect.DeepEqual(after, p.Ledger) {
		return p.withLedger(after), nil, nil
	}
	changes := records.PutLedger(p.Ref, p.Ledger, after)
	for _, a := range answers {
		if after.Has(a.Hash) && !p.Ledger.Has(a.Hash) {
			changes = append(changes, records.PutAnswer(p.Ref, a.Hash, a.Data))
		}
	}
	return p.withLedger(after), changes, nil
}

// withEntries returns a part's ledger with some more entries, within the bounds of keep.*.
func (b *Bests) withEntries(ctx context.Context, p *Part, entries []records.Entry) (records.Ledger, error) {
	ledger, err := b.withSizes(ctx, p.Ref, p.Ledger)
	if err != nil {
		return ledger, err
	}
	retention := b.retention(p.Ref)
	for _, e := range entries {
		ledger = ledger.With(e, p.Info.Direction, retention.keep)
	}
	return retention.bounded(withUnscoredBounded(ledger)), nil
}

// withSizes fills in the sizes that a stored ledger lacks.
func (b *Bests) withSizes(ctx context.Context, ref wire.Ref, ledger records.Ledger) (_ records.Ledger, err error) {
	measured := ledger.Rewritten(func(e records.Entry) (records.Entry, bool) {
		if e.Size == 0 && err == nil {
			data, failure := b.store.Answer(ctx, ref, e.Hash)
			if !records.IsLost(failure) {
				err = failure
			}
			e.Size = len(data)
		}
		return e, true
	})
	return measured, err
}

// logVerdicts reports whether any part has a new best.
func (b *Bests) logVerdicts(before, after *File, answers []Answer) (better bool) {
	for _, p := range after.Parts {
		if best := p.Best(); best != nil && before.Part(p.Name).BeatenBy(best.Score) {
			better = true
			b.log.Info("new best", "problem", p.Ref.String(), "score", p.Info.FormatScore(best.Score), "strategy", best.Origin.Strategy)
		}
	}
	for _, a := range answers {
		if a.JudgeFailed() && a.MayBeBest() && !before.Part(a.Part).Ledger.Has(a.Hash) {
			b.log.Warn("an answer is kept without a score, and will be judged again", "error", a.Fault, "set_aside", after.Part(a.Part).JudgeIsDown())
		}
	}
	return better
}
