package coordinator

import (
	"context"
	"errors"
	"slices"

	"github.com/evofarm/evofarm/internal/catalogue"
	"github.com/evofarm/evofarm/internal/population"
	"github.com/evofarm/evofarm/internal/store"
)

// resume loads one stored file. One that this program cannot play stays in the
// store, untouched, for a program that can.
func (c *Coordinator) resume(ctx context.Context, key string) error {
	record, err := read[fileRecord](ctx, c.store, filesTable, key)
	if err != nil {
		return err
	}
	game, err := c.games().Game(record.Game)
	if err != nil {
		c.log.Warn("leaving out a stored problem", "problem", key, "error", err)
		return nil
	}
	f := newProblemFile(game, record.Name)
	f.record = record
	if err = c.resumeFile(ctx, f); isGamesFault(err) {
		c.log.Warn("leaving out a stored problem until "+cureFor(game), "problem", key, "error", err)
		return nil
	}
	return err
}

// isGamesFault tells a file or answer that a game cannot take from a failure of the farm.
func isGamesFault(err error) bool {
	return errors.Is(err, catalogue.ErrUnusable) || errors.Is(err, errJudge)
}

// resumeFile loads a file that has no sheet. One of a pushed game is shelved if need be.
func (c *Coordinator) resumeFile(ctx context.Context, f *problemFile) error {
	source, err := c.readSource(ctx, f.key, f.record.current().ID)
	if err != nil {
		return err
	}
	var loaded revision
	if info := f.game.Info(); info.Rules != source.Rules {
		err = c.revise(ctx, f, f.record, source.under(info))
	} else if loaded, err = loadRevision(ctx, f.game, f.key, source); err == nil {
		err = c.resumeRevision(ctx, f, loaded)
	}
	if isGamesFault(err) && c.library.Load().isPushed(f.key.game) {
		return c.shelve(ctx, f, err)
	}
	return err
}

func (c *Coordinator) readSource(ctx context.Context, key fileKey, revision string) (sourceRecord, error) {
	return read[sourceRecord](ctx, c.store, sourcesTable, sourceKey(key.ref(revision, "")))
}

// resumeRevision puts the file's current revision in force, with what is stored of it.
func (c *Coordinator) resumeRevision(ctx context.Context, f *problemFile, loaded revision) error {
	for _, p := range loaded.problems {
		if err := c.resumeProblem(ctx, p); err != nil {
			return err
		}
		// After a crash the population may be older than the best.
		if loaded.shelved == "" {
			if err := c.adoptBest(ctx, p); err != nil {
				return err
			}
		}
	}
	c.publish(f, f.record, loaded)
	return nil
}

func (c *Coordinator) resumeProblem(ctx context.Context, p *problem) error {
	learnt, err := read[populationRecord](ctx, c.store, populationsTable, populationKey(p.ref))
	if ignoreNotFound(err) != nil {
		return err
	}
	if learnt.Revision == p.ref.Revision {
		p.learnt = learnt.clone()
	}
	stored, err := c.judgedLedger(ctx, p)
	if p.best, p.history = stored.best(), stored.History; err == nil {
		c.purge(p)
	}
	return err
}

// adoptBest sees to it that the population has the best. The caller has the file's turn.
func (c *Coordinator) adoptBest(ctx context.Context, p *problem) error {
	if p.best == nil {
		return nil
	}
	c.mu.Lock()
	has := slices.ContainsFunc(p.learnt.Members, func(m population.Member) bool { return m.Score != nil && *m.Score == p.best.Score })
	c.mu.Unlock()
	if has {
		return nil
	}
	answer, err := c.readAnswer(ctx, p.ref, *p.best)
	if err == nil {
		c.adopt(p, judged{*p.best, answer})
	}
	return err
}

// saveBatchBytes keeps each write short, since a new best may be waiting behind it.
const saveBatchBytes = 8 << 20

// Save stores the populations that have changed.
func (c *Coordinator) Save(ctx context.Context) error {
	if err := c.saving.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.saving.Release(1)

	for unsaved := c.unsavedProblems(); len(unsaved) > 0; {
		var changes []store.Change
		for size := 0; size < saveBatchBytes && len(changes) < len(unsaved); {
			p := unsaved[len(changes)]
			change := put(populationsTable, populationKey(p.ref), c.checkOut(p))
			changes, size = append(changes, change), size+len(change.Value)
		}
		if err := c.store.Write(ctx, changes...); err != nil {
			c.markUnsaved(unsaved)
			return err
		}
		unsaved = unsaved[len(changes):]
	}
	return nil
}

func (c *Coordinator) unsavedProblems() []*problem {
	c.mu.Lock()
	defer c.mu.Unlock()
	var unsaved []*problem
	for _, f := range c.files {
		for _, p := range f.problems {
			if p.unsaved {
				unsaved = append(unsaved, p)
			}
		}
	}
	return unsaved
}

// checkOut returns a copy of what is to be saved, and counts it as saved.
func (c *Coordinator) checkOut(p *problem) populationRecord {
	c.mu.Lock()
	defer c.mu.Unlock()
	p.unsaved = false
	return p.learnt.clone()
}

func (c *Coordinator) markUnsaved(problems []*problem) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range problems {
		p.unsaved = true
	}
}

func ignoreNotFound(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}
