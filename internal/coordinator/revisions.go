package coordinator

import (
	"context"
	"errors"
	"slices"

	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/wire"
)

// revise makes source the file's current revision, with the earlier answers
// judged again, and stores it with the rest of record. One last write puts it
// in force: if that fails, the file stays as it was, unless the next turn finds
// that the write happened. The caller has the file's turn.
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
	answers := &batch{store: c.store}
	defer answers.discard(ctx)
	changes := []store.Change{put(sourcesTable, sourceKey(f.key.ref(next.ID, "")), source)}
	for _, p := range loaded.problems {
		next.Parts = append(next.Parts, p.ref.Part)
		inherited, err := c.inherit(ctx, p, f.record.Revisions, answers)
		if err != nil {
			return err
		}
		changes = append(changes, inherited...)
	}

	// Going back to an earlier revision moves it to the end, with its own bests.
	earlier := slices.DeleteFunc(slices.Clone(record.Revisions), func(r revisionRecord) bool { return r.ID == next.ID })
	earlier, thinning, err := c.thinRevisions(ctx, f.key, earlier)
	if err != nil {
		return err
	}
	record.Revisions = slices.Concat(earlier, []revisionRecord{next})
	changes = append(changes, thinning...)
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
	if err := answers.commit(ctx, append(changes, put(filesTable, f.key.String(), record))...); err != nil {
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
