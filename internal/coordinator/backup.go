package coordinator

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/evofarm/evofarm/internal/backup"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/wire"
)

// Exists reports whether a store holds a farm, without starting one there.
func Exists(ctx context.Context, in store.Store) (bool, error) {
	_, err := in.Get(ctx, farmTable, farmKey)
	return err == nil, ignoreNotFound(err)
}

// Backup writes the whole farm as an archive. Each problem is as it was at one
// moment, and nothing waits for out. After an error, out holds no zip.
func (c *Coordinator) Backup(ctx context.Context, out io.Writer) (err error) {
	defer func() {
		// A reply that has begun cannot tell of it.
		if err != nil {
			c.log.Info("a backup did not finish", "error", err)
		}
	}()
	settings, err := c.archivedSettings(ctx)
	if err != nil {
		return err
	}
	keys, err := c.store.Keys(ctx, filesTable)
	if err != nil {
		return err
	}
	archive := backup.NewWriter(out, c.id, settings)
	for _, name := range slices.Sorted(maps.Keys(c.library.Load().records)) {
		game, err := c.archivedGame(ctx, name)
		if err == nil {
			err = archive.AddGame(game)
		}
		if err != nil {
			return fmt.Errorf("backing up the game %s: %w", name, err)
		}
	}
	for _, key := range keys {
		var problem backup.Problem
		game, name, _ := strings.Cut(key, "/")
		err := c.withStored(ctx, fileKey{game, name}, func(f *problemFile) (err error) {
			problem, err = c.archivedFile(ctx, f)
			return err
		})
		if err == nil {
			err = archive.Add(problem)
		}
		if err != nil {
			return fmt.Errorf("backing up %s: %w", key, err)
		}
	}
	return archive.Finish()
}

// withStored calls use while nobody else can change a file's answers. The file
// has no sheet unless it is loaded, no revisions unless it is stored, and no
// game unless this program has that.
func (c *Coordinator) withStored(ctx context.Context, key fileKey, use func(*problemFile) error) error {
	if err := c.adding.Acquire(ctx, 1); err != nil {
		return err
	}
	defer c.adding.Release(1)
	f := &problemFile{key: key, record: fileRecord{Game: key.game, Name: key.name}}
	game, unknown := c.games().Game(key.game)
	if unknown != nil {
		record, err := read[fileRecord](ctx, c.store, filesTable, key.String())
		if err == nil {
			f.record = record
		} else if !errors.Is(err, store.ErrNotFound) {
			return err
		}
		return use(f)
	}
	f, err := c.fileNamed(ctx, game, key.name)
	if err != nil {
		return err
	}
	return c.inTurn(ctx, f, func() error { return use(f) })
}

func (c *Coordinator) archivedFile(ctx context.Context, f *problemFile) (backup.Problem, error) {
	problem := backup.Problem{Game: f.key.game, Name: f.key.name, Removed: f.record.Removed, Watched: f.record.Watched}
	if len(f.record.Revisions) == 0 {
		return problem, store.ErrNotFound
	}
	for _, kept := range f.record.Revisions {
		source, err := c.readSource(ctx, f.key, kept.ID)
		if err != nil {
			return problem, err
		}
		revision := archivedSource(kept.ID, source)
		for _, name := range kept.Parts {
			ref := f.key.ref(kept.ID, name)
			part, err := c.archivedPart(ctx, ref)
			if err == nil && kept.ID == f.record.current().ID {
				part.Population, err = c.archivedLearning(ctx, f, ref)
			}
			if err != nil {
				return problem, err
			}
			revision.Parts = append(revision.Parts, part)
		}
		problem.Revisions = append(problem.Revisions, revision)
	}
	problem.Best = c.archivedBest(f, problem.Current())
	return problem, nil
}

func (c *Coordinator) archivedPart(ctx context.Context, ref wire.Ref) (backup.Part, error) {
	stored, err := c.readLedger(ctx, ref)
	part := backup.Part{Name: backup.Text(ref.Part), Ledger: archivedLedger(stored), Answers: map[string][]byte{}}
	for _, e := range stored.entries() {
		if _, read := part.Answers[e.Hash]; !read && err == nil {
			part.Answers[e.Hash], err = c.readAnswer(ctx, ref, e)
		}
	}
	return part, err
}

// archivedLearning prefers what is in memory, which may not be saved yet.
func (c *Coordinator) archivedLearning(ctx context.Context, f *problemFile, ref wire.Ref) (*backup.Population, error) {
	if p := f.problem(ref.Part); p != nil {
		c.mu.Lock()
		learnt := p.learnt.clone()
		c.mu.Unlock()
		if len(learnt.Members)+len(learnt.Work) > 0 {
			return archivedPopulation(learnt), nil
		}
	}
	learnt, err := c.readPopulation(ctx, ref)
	if learnt.Revision != ref.Revision {
		return nil, err
	}
	return archivedPopulation(learnt), nil
}

// archivedBest returns nil if there is no best, or no way to join those of the parts.
func (c *Coordinator) archivedBest(f *problemFile, current backup.Revision) *backup.Submission {
	answers := map[string][]byte{}
	for _, part := range current.Parts {
		if history := part.Ledger.History; len(history) > 0 {
			answers[string(part.Name)] = part.Answers[history[len(history)-1].Hash]
		}
	}
	if answer, whole := answers[""]; f.sheet == nil && whole && len(current.Parts) == 1 {
		return &backup.Submission{Ending: ".answer", Data: answer}
	}
	if f.sheet == nil || len(answers) == 0 {
		return nil
	}
	data, err := f.sheet.Join(answers)
	if err != nil {
		c.log.Warn("the backup has a problem's answers, but no submission", "problem", f.key.String(), "error", err)
		return nil
	}
	return &backup.Submission{Ending: f.sheet.Info.AnswerEnding, Data: data, Score: c.statusOf(f).Score}
}
