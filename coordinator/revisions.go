package coordinator

import (
	"context"
	"errors"
	"slices"

	"github.com/evofarm/evofarm/internal/catalogue"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/wire"
)

// revise makes source the file's current revision, with the earlier answers
// judged again, and stores it with the rest of record. It is one write: if it
// fails, the file stays as it was. The caller has the file's turn.
func (c *Coordinator) revise(ctx context.Context, f *problemFile, record fileRecord, source sourceRecord) error {
	next := revisionRecord{ID: source.revisionID()}
	loaded, err := f.load(ctx, next.ID, source)
	if err != nil {
		return err
	}
	changes := []store.Change{put(sourcesTable, sourceKey(f.key.ref(next.ID, "")), source)}
	for _, p := range loaded.problems {
		next.Parts = append(next.Parts, p.ref.Part)
		inherited, err := c.inherit(ctx, p, f.record.Revisions)
		if err != nil {
			return err
		}
		changes = append(changes, inherited...)
	}

	// Going back to an earlier revision moves it to the end, with its own bests.
	record.Revisions = slices.DeleteFunc(slices.Clone(record.Revisions), func(r revisionRecord) bool { return r.ID == next.ID })
	record.Revisions = append(record.Revisions, next)
	for len(record.Revisions) > max(1, c.config().Keep.Revisions) {
		erased, err := c.eraseRevision(ctx, f.key, record.Revisions[0])
		if err != nil {
			return err
		}
		changes, record.Revisions = append(changes, erased...), record.Revisions[1:]
	}
	if len(f.record.Revisions) > 0 {
		for _, part := range f.record.current().Parts {
			changes = append(changes, erase(populationsTable, populationKey(f.key.ref("", part))))
		}
	}

	// A Save in progress would bring the erased populations back.
	if err := c.saving.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.saving.Release(1)
	if err := c.store.Write(ctx, append(changes, put(filesTable, f.key.String(), record))...); err != nil {
		return err
	}
	c.publish(f, record, loaded)
	return nil
}

// ApplyOptions revises every problem whose scoring options are not the
// config's. Open leaves them alone, so that a command run without the farm's
// config cannot change a score.
func (c *Coordinator) ApplyOptions(ctx context.Context) error {
	return c.reviseOptions(ctx, func(*problemFile) bool { return true })
}

// reviseOptions is ApplyOptions for some files, which it picks with Coordinator.mu held.
func (c *Coordinator) reviseOptions(ctx context.Context, pick func(*problemFile) bool) error {
	var errs []error
	for _, f := range c.sortedFiles() {
		c.mu.Lock()
		picked := pick(f)
		c.mu.Unlock()
		if !picked {
			continue
		}
		err := c.withFile(ctx, f.key.String(), func(f *problemFile) error { return c.followOptions(ctx, f) })
		c.mu.Lock()
		f.optionsChanged = err != nil
		c.mu.Unlock()
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// followOptions revises a file unless it has the config's scoring options. The caller has its turn.
func (c *Coordinator) followOptions(ctx context.Context, f *problemFile) error {
	options := c.config().Tuning(f.key.game, f.key.name).Options
	source := sourceRecord{File: f.sheet.File, Options: options, Rules: f.sheet.Info.Rules}
	if source.revisionID() == f.record.current().ID {
		return nil
	}
	return c.revise(ctx, f, f.record, source)
}

// inherit judges a problem's earlier answers under its revision, and starts its
// population with them. It returns the changes that store them.
func (c *Coordinator) inherit(ctx context.Context, p *problem, earlier []revisionRecord) ([]store.Change, error) {
	var answers []judged
	for i, old := range slices.Backward(earlier) {
		ref := fileKeyOf(p.ref).ref(old.ID, p.ref.Part)
		oldLedger, err := c.readLedger(ctx, ref)
		if err != nil {
			return nil, err
		}
		entries := oldLedger.entries()
		if i < len(earlier)-1 {
			// The rest had their chance in the revision after theirs.
			entries = entries[:min(1, len(entries))]
		}
		for _, e := range entries {
			if slices.ContainsFunc(answers, func(a judged) bool { return a.Hash == e.Hash }) {
				continue
			}
			answer, err := c.judgeAgain(ctx, p, ref, e)
			if err != nil {
				return nil, err
			}
			answers = append(answers, answer)
		}
	}
	after, changes, err := c.enter(ctx, p, answers...)
	if err != nil {
		return nil, err
	}
	p.best, p.history = after.best(), after.History
	for _, answer := range answers {
		c.adopt(p, answer)
	}
	return changes, nil
}

func (c *Coordinator) judgeAgain(ctx context.Context, p *problem, old wire.Ref, e entry) (judged, error) {
	answer, err := c.readAnswer(ctx, old, e)
	if err != nil {
		return judged{}, err
	}
	again, err := c.judge(ctx, p, answer, e.Origin)
	if errors.Is(err, catalogue.ErrPanic) {
		// It would panic every time, and the file could never be revised.
		return newReject(answer, err, e.Origin), nil
	}
	return again, err
}

func (c *Coordinator) eraseRevision(ctx context.Context, key fileKey, old revisionRecord) ([]store.Change, error) {
	changes := []store.Change{erase(sourcesTable, sourceKey(key.ref(old.ID, "")))}
	for _, part := range old.Parts {
		ref := key.ref(old.ID, part)
		oldLedger, err := c.readLedger(ctx, ref)
		if err != nil {
			return nil, err
		}
		changes = append(changes, erase(ledgersTable, ledgerKey(ref)))
		for _, e := range oldLedger.entries() {
			changes = append(changes, erase(answersTable, answerKey(ref, e.Hash)))
		}
	}
	return changes, nil
}

// earlierProblem loads the problem of a revision that is kept but not current.
// It returns nil if there is none, or if its rules are not this program's.
func (c *Coordinator) earlierProblem(ctx context.Context, f *problemFile, ref wire.Ref) (*problem, error) {
	source, err := read[sourceRecord](ctx, c.store, sourcesTable, sourceKey(ref))
	if err != nil || source.Rules != f.sheet.Info.Rules {
		return nil, ignoreNotFound(err)
	}
	loaded, err := f.load(ctx, ref.Revision, source)
	p := loaded.problem(ref.Part)
	if p != nil {
		p.superseded = true
	}
	return p, err
}
