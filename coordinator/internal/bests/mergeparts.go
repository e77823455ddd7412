package bests

import (
	"context"
	"slices"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/wire"
)

// fillPart stores what one part gains. loaded is nil if this program cannot judge it.
func (m *merge) fillPart(ctx context.Context, loaded *File, ref wire.Ref) error {
	stored, err := m.bests.store.Ledger(ctx, ref)
	if err != nil {
		return err
	}
	archived, err := m.archived.Ledger(ref)
	if err != nil {
		return err
	}
	seen := stored.Hashes()
	own := unseen(archived, seen)
	for i := range own {
		own[i].needsVerdict = own[i].Valid()
	}
	others, err := m.otherRevisionsAnswers(ref, seen)
	if err != nil {
		return err
	}
	gained := slices.Concat(own, others)

	// A ledger that comes whole keeps its order. Unjudged marks one whose order is not to be trusted.
	after := archived.Ledger
	if len(stored.Entries())+len(others) > 0 {
		after = stored
		for _, answer := range gained {
			after.RunnersUp = append(slices.Clip(after.RunnersUp), answer.Entry)
		}
	}
	after.Unjudged = stored.Unjudged || len(gained) > 0
	if loaded != nil && len(gained) > 0 {
		if after, err = m.judged(ctx, loaded, loaded.Part(ref.Part).withLedger(stored), after, gained); err != nil {
			return err
		}
	}
	return m.storePart(ctx, ref, stored, after, gained)
}

// unseen lists a ledger's answers that are not in a set, and adds them to it.
func unseen(ledger ArchivedLedger, seen map[string]bool) (answers []keptAnswer) {
	for _, e := range ledger.Entries() {
		if !seen[e.Hash] {
			seen[e.Hash] = true
			e.Lesser = !e.MayBeBest()
			answers = append(answers, keptAnswer{Entry: e, read: func() ([]byte, error) { return ledger.Read(e.Hash) }})
		}
	}
	return answers
}

// otherRevisionsAnswers lists what the backup has under other revisions, for the
// current revision of a file that the farm had. They are dated now, as they are new to it.
func (m *merge) otherRevisionsAnswers(ref wire.Ref, seen map[string]bool) (answers []keptAnswer, _ error) {
	isCurrent := m.before.Has(ref.Revision) && ref.Revision == m.before.Current().ID
	// A backup's current revision has had the answers of its earlier ones.
	if !isCurrent || ref.Revision == m.archived.Record.Current().ID {
		return nil, nil
	}
	for _, revision := range slices.Backward(m.archived.Record.Revisions) {
		ledger, err := m.archived.Ledger(m.writer.key.Ref(revision.ID, ref.Part))
		if err != nil {
			return nil, err
		}
		answers = append(answers, unseen(ledger, seen)...)
	}
	now := time.Now()
	for i := range answers {
		answers[i].Judged = now
		answers[i].foreign = true
	}
	return answers, nil
}

// judged returns a merged ledger with the judge's verdicts. p has the ledger as it is stored.
func (m *merge) judged(ctx context.Context, f *File, p *Part, merged records.Ledger, gained []keptAnswer) (records.Ledger, error) {
	asked := slices.Concat(m.bests.staleAnswers(ctx, f, p), gained)
	verdicts, err := m.bests.rejudge(ctx, p, asked, nil)
	if err == nil {
		err = checkVerdicts(verdicts)
	}
	if err != nil {
		return records.Ledger{}, err
	}
	own := slices.DeleteFunc(slices.Clone(verdicts), func(v newVerdict) bool { return v.old.foreign })
	m.disputed += countDisputed(own)
	for _, v := range own {
		if v.JudgeFailed() && v.MayBeBest() {
			m.failed++
		}
	}
	if len(p.Ledger.Entries()) > 0 {
		// The gained answers may belong in the history too.
		return records.Arrange(withVerdicts(merged, asked, verdicts, p.Info.Direction).Entries(), p.Info.Direction), nil
	}
	return withVerdicts(merged, asked, verdicts, p.Info.Direction), nil
}

// storePart stores a part's new answers, and then the ledger that names them.
func (m *merge) storePart(ctx context.Context, ref wire.Ref, stored, after records.Ledger, gained []keptAnswer) error {
	// A ledger may be in the store although the file's record lacks its revision. No failure may erase it.
	exists := m.before.Has(ref.Revision) || len(stored.Entries()) > 0
	if exists && len(gained) == 0 {
		return nil
	}
	batch := m.additions
	if exists {
		batch = m.bests.store.NewBatch()
		defer batch.Discard(ctx)
	}
	for _, answer := range gained {
		data, err := answer.read()
		if err == nil {
			err = batch.Stage(ctx, records.PutAnswer(ref, answer.Hash, data))
		}
		if err != nil {
			return err
		}
	}
	ledger := records.PutLedger(ref, records.Ledger{}, after)[0]
	write := func() error { return batch.Commit(ctx, ledger) }
	var err error
	switch f := m.writer.current.Load(); {
	case !exists:
		err = batch.Stage(ctx, ledger)
	case f != nil && f.Revision() == ref.Revision:
		next := f.withParts(f.Part(ref.Part).withLedger(after))
		err = m.bests.publish(ctx, m.writer, Event{Cause: Restored, File: next, Answers: m.bests.storedAnswers(ctx, f, next)}, write)
	default:
		err = write()
	}
	if err == nil {
		m.result.Answers += len(gained)
	}
	return err
}
