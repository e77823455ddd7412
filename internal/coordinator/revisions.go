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
// fails, the file stays as it was, unless the next turn finds that the write
// happened. The caller has the file's turn.
func (c *Coordinator) revise(ctx context.Context, f *problemFile, record fileRecord, source sourceRecord) error {
	game, err := c.games().Game(f.key.game)
	if err != nil {
		return err
	}
	loaded, err := loadRevision(ctx, game, f.key, source)
	if err != nil {
		return err
	}
	return c.reviseTo(ctx, f, record, source, loaded)
}

// reviseTo is revise for a source that is loaded already.
func (c *Coordinator) reviseTo(ctx context.Context, f *problemFile, record fileRecord, source sourceRecord, loaded revision) error {
	next := revisionRecord{ID: source.revisionID()}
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
		f.inDoubt = f.sheet != nil
		return err
	}
	c.publish(f, record, loaded)
	return nil
}

// followStore takes up a revision whose write happened although it reported
// failure. Otherwise bests would go on being stored for the old revision, where
// the next start would not look. The caller has the file's turn.
func (c *Coordinator) followStore(ctx context.Context, f *problemFile) error {
	record, err := read[fileRecord](ctx, c.store, filesTable, f.key.String())
	if err != nil || record.current().ID == f.record.current().ID {
		return err
	}
	source, err := c.readSource(ctx, f.key, record.current().ID)
	if err != nil {
		return err
	}
	game, err := c.games().Game(f.key.game)
	if err != nil || game.Info().Rules != source.Rules {
		return err // A later push has other rules, and revises the file itself.
	}
	loaded, err := loadRevision(ctx, game, f.key, source)
	if err != nil {
		return err
	}
	return c.resumeRevision(ctx, f, record, loaded)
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
		err := c.inTurn(ctx, f, func() error { return c.followOptions(ctx, f) })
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
	if source.revisionID() == f.record.current().ID || !c.isCurrent(f) {
		return nil
	}
	return c.revise(ctx, f, f.record, source)
}

// inherit judges a problem's earlier answers under its revision, and starts its
// population with them. It returns the changes that store them.
func (c *Coordinator) inherit(ctx context.Context, p *problem, earlier []revisionRecord) ([]store.Change, error) {
	answers, err := c.keptAnswers(ctx, p.ref, earlier)
	if err != nil {
		return nil, err
	}
	var valid, rejects []judged
	for _, old := range answers {
		again, err := c.judgeAgain(ctx, p, old)
		switch {
		case err != nil:
			return nil, err
		case again.valid():
			valid = append(valid, again)
		default:
			rejects = append(rejects, again)
		}
	}
	p.foreseen = nil
	// The latest rejects are kept, so the old best goes last. It then outlasts any number of faulty rules.
	slices.Reverse(rejects)
	after, changes, err := c.enter(ctx, p, slices.Concat(valid, rejects)...)
	if err != nil {
		return nil, err
	}
	p.best, p.history = after.best(), after.History
	for _, answer := range valid {
		c.adopt(p, answer)
	}
	for _, reject := range rejects {
		c.salvage(p, reject)
	}
	return changes, nil
}

// keptAnswers reads all that some revisions keep for a part. Those of the
// latest come first, led by its best or else by the reject that it would keep longest.
func (c *Coordinator) keptAnswers(ctx context.Context, part wire.Ref, revisions []revisionRecord) ([]judged, error) {
	var answers []judged
	seen := map[string]bool{}
	for _, old := range slices.Backward(revisions) {
		ref := fileKeyOf(part).ref(old.ID, part.Part)
		kept, err := c.readLedger(ctx, ref)
		if err != nil {
			return nil, err
		}
		slices.Reverse(kept.Rejects)
		for _, e := range kept.entries() {
			if seen[e.Hash] {
				continue
			}
			seen[e.Hash] = true
			answer, err := c.readAnswer(ctx, ref, e)
			if err != nil {
				return nil, err
			}
			answers = append(answers, judged{e, answer})
		}
	}
	return answers, nil
}

func (c *Coordinator) judgeAgain(ctx context.Context, p *problem, old judged) (judged, error) {
	if e, seen := p.foreseen[old.Hash]; seen {
		return judged{e, old.answer}, nil
	}
	again, err := c.judge(ctx, p, old.answer, old.Origin)
	// These would happen every time, and the file could never be revised.
	if errors.Is(err, catalogue.ErrPanic) || overran(err) || errors.Is(err, errJudge) && !old.valid() {
		return newReject(old.answer, err, old.Origin), nil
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
	source, err := c.readSource(ctx, f.key, ref.Revision)
	if err != nil || source.Rules != f.sheet.Info.Rules {
		return nil, ignoreNotFound(err)
	}
	loaded, err := loadRevision(ctx, f.game, f.key, source)
	p := loaded.problem(ref.Part)
	if p != nil {
		p.superseded = true
	}
	return p, err
}

func (c *Coordinator) readSource(ctx context.Context, key fileKey, revision string) (sourceRecord, error) {
	return read[sourceRecord](ctx, c.store, sourcesTable, sourceKey(key.ref(revision, "")))
}
