package coordinator

import (
	"context"
	"errors"

	"github.com/evofarm/evofarm/internal/codec"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/wire"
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
	err = c.resumeFile(ctx, f)
	if isGamesFault(err) || errors.Is(err, store.ErrNotFound) {
		c.log.Warn("leaving out a stored problem until "+cureFor(game), "problem", key, "error", err)
		return nil
	}
	return err
}

// isGamesFault tells a file or answer that a game cannot take from a failure of the farm.
func isGamesFault(err error) bool {
	return errors.Is(err, problemfile.ErrUnusable) || errors.Is(err, errJudge)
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
		err = c.resumeRevision(ctx, f, f.record, loaded)
	}
	if isGamesFault(err) && c.library.Load().isPushed(f.key.game) {
		return c.shelve(ctx, f, err)
	}
	return err
}

// resumeRevision puts a record's current revision in force, with what is stored of it.
func (c *Coordinator) resumeRevision(ctx context.Context, f *problemFile, record fileRecord, loaded revision) error {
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
	c.publish(f, record, loaded)
	return nil
}

func (c *Coordinator) resumeProblem(ctx context.Context, p *problem) error {
	learnt, err := c.readPopulation(ctx, p.ref)
	if err != nil {
		return err
	}
	if learnt.Revision == p.ref.Revision {
		p.learnt = learnt.clone()
	}
	stored, err := c.judgedLedger(ctx, p)
	p.best = stored.best()
	p.history = stored.History
	if err == nil {
		c.purge(p)
	}
	return err
}

// readPopulation takes a damaged record for a missing one: a population is safe to
// lose, and must not keep anyone from the bests.
func (c *Coordinator) readPopulation(ctx context.Context, ref wire.Ref) (populationRecord, error) {
	learnt, err := read[populationRecord](ctx, c.store, populationsTable, populationKey(ref))
	if errors.Is(err, codec.ErrDamaged) {
		c.log.Warn("starting a population afresh", "error", err)
		return populationRecord{}, nil
	}
	return learnt, ignoreNotFound(err)
}
