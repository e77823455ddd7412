package coordinator

import (
	"context"
	"errors"
	"slices"

	"github.com/evofarm/evofarm/internal/catalogue"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/population"
)

// resume loads one stored file. One that this program cannot play stays in the
// store, untouched, for a program that can.
func (c *Coordinator) resume(ctx context.Context, key string) error {
	record, err := read[fileRecord](ctx, c.store, filesTable, key)
	if err != nil {
		return err
	}
	game, err := c.games.Game(record.Game)
	if err != nil {
		c.log.Warn("leaving out a stored problem", "problem", key, "error", err)
		return nil
	}
	f := newProblemFile(game, record.Name)
	f.record = record
	err = c.resumeFile(ctx, f)
	if errors.Is(err, catalogue.ErrUnusable) || errors.Is(err, errJudge) {
		c.log.Warn("leaving out a stored problem until it is added again", "problem", key, "error", err)
		return nil
	}
	return err
}

func (c *Coordinator) resumeFile(ctx context.Context, f *problemFile) error {
	id := f.record.current().ID
	source, err := read[sourceRecord](ctx, c.store, sourcesTable, sourceKey(f.key.ref(id, "")))
	if err != nil {
		return err
	}
	if info := f.game.Info(); info.Rules != source.Rules {
		return c.revise(ctx, f, f.record, source.under(info))
	}
	loaded, err := f.load(ctx, id, source)
	if err != nil {
		return err
	}
	for _, p := range loaded.problems {
		if err := c.resumeProblem(ctx, p); err != nil {
			return err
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
	if p.best, p.history = stored.best(), stored.History; err != nil || p.best == nil {
		return err
	}
	// After a crash the population may be older than the best.
	hasBest := func(m population.Member) bool { return m.Score != nil && *m.Score == p.best.Score }
	if !slices.ContainsFunc(p.learnt.Members, hasBest) {
		answer, err := c.readAnswer(ctx, p.ref, *p.best)
		if err != nil {
			return err
		}
		c.adopt(p, judged{*p.best, answer})
	}
	return nil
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
