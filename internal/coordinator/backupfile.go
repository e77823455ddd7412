package coordinator

import (
	"context"
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/internal/backup"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/wire"
)

// A fileBackup is one problem file on its way into an archive. It takes the
// file's turn only to read a ledger together with its best. The farm goes on
// while the other answers are read, and may drop some of them.
type fileBackup struct {
	*Coordinator
	key     fileKey
	archive *backup.Writer
}

// A partSnapshot is a ledger and its best answer, as they were at one moment.
type partSnapshot struct {
	ledger ledger
	best   []byte
	// hasBest is false if the ledger has no best, or the store has lost that answer.
	hasBest bool
}

func (b *fileBackup) problem(ctx context.Context) (problem backup.Problem, err error) {
	var revisions []revisionRecord
	var current backup.Revision
	err = b.withStored(ctx, b.key, func(f *problemFile) (err error) {
		revisions = f.record.Revisions
		if len(revisions) == 0 {
			return store.ErrNotFound
		}
		problem = backup.Problem{Game: b.key.game, Name: b.key.name, Removed: f.record.Removed, Watched: f.record.Watched}
		current, problem.Best, err = b.currentRevision(ctx, f)
		return err
	})
	if err != nil {
		return problem, err
	}
	for _, kept := range revisions[:len(revisions)-1] {
		revision, err := b.earlierRevision(ctx, kept)
		if isLost(err) {
			b.leaveOut(ctx, kept.ID, err)
			continue
		}
		if err != nil {
			return problem, err
		}
		problem.Revisions = append(problem.Revisions, revision)
	}
	problem.Revisions = append(problem.Revisions, current)
	return problem, nil
}

// currentRevision fails if the store has lost its file or a best. The caller has the file's turn.
func (b *fileBackup) currentRevision(ctx context.Context, f *problemFile) (backup.Revision, *backup.Submission, error) {
	kept := f.record.current()
	source, err := b.readSource(ctx, b.key, kept.ID)
	if err != nil {
		return backup.Revision{}, nil, err
	}
	revision := b.describe(kept.ID, source)
	revision.Data = func() ([]byte, error) { return source.File.Data, nil }
	bests := map[string][]byte{}
	for _, name := range kept.Parts {
		ref := b.key.ref(kept.ID, name)
		snapshot, err := b.snapshot(ctx, ref)
		if err != nil {
			return backup.Revision{}, nil, err
		}
		if snapshot.hasBest {
			bests[name] = snapshot.best
		}
		part := b.part(ctx, ref, snapshot)
		live := f.problem(name)
		population := func() (*backup.Population, error) { return b.population(ctx, live, ref) }
		revision.Parts = append(revision.Parts, backup.Part{Name: backup.Text(name), Read: func() (backup.Answers, error) { return part, nil }, Population: population})
	}
	return revision, b.submission(f, bests), nil
}

// earlierRevision holds neither the file nor any answer until the archive asks for it.
func (b *fileBackup) earlierRevision(ctx context.Context, kept revisionRecord) (backup.Revision, error) {
	source, err := b.readSource(ctx, b.key, kept.ID)
	if err != nil {
		return backup.Revision{}, err
	}
	revision := b.describe(kept.ID, source)
	revision.Data = func() ([]byte, error) {
		source, err := b.readSource(ctx, b.key, kept.ID)
		if isLost(err) {
			b.leaveOut(ctx, kept.ID, err)
			return nil, backup.ErrLeftOut
		}
		return source.File.Data, err
	}
	for _, name := range kept.Parts {
		ref := b.key.ref(kept.ID, name)
		revision.Parts = append(revision.Parts, backup.Part{Name: backup.Text(name), Read: func() (backup.Answers, error) {
			var snapshot partSnapshot
			err := b.withStored(ctx, b.key, func(*problemFile) (err error) {
				snapshot, err = b.snapshot(ctx, ref)
				return err
			})
			// A best that is lost is reported when the archive asks for it.
			if isLost(err) && snapshot.ledger.best() == nil {
				b.warn("the answers to revision "+kept.ID, err)
			} else if err != nil && !isLost(err) {
				return backup.Answers{}, err
			}
			return b.part(ctx, ref, snapshot), nil
		}})
	}
	return revision, nil
}

func (b *fileBackup) describe(id string, source sourceRecord) backup.Revision {
	revision := archivedSource(id, source)
	if game, err := b.games().Game(b.key.game); err == nil && game.Info().Rules == source.Rules {
		revision.Direction = new(game.Info().Direction)
	}
	return revision
}

// snapshot needs the file's turn. If it cannot read the best, it still returns the ledger.
func (b *fileBackup) snapshot(ctx context.Context, ref wire.Ref) (partSnapshot, error) {
	stored, err := b.readLedger(ctx, ref)
	if err != nil || stored.best() == nil {
		return partSnapshot{ledger: stored}, err
	}
	best, err := b.readAnswer(ctx, ref, *stored.best())
	return partSnapshot{ledger: stored, best: best, hasBest: err == nil}, err
}

func (b *fileBackup) part(ctx context.Context, ref wire.Ref, snapshot partSnapshot) backup.Answers {
	return backup.Answers{Ledger: archivedLedger(snapshot.ledger), Answer: func(hash string) ([]byte, error) {
		if snapshot.hasBest && hash == snapshot.ledger.best().Hash {
			return snapshot.best, nil
		}
		answer, err := b.readAnswer(ctx, ref, entry{Hash: hash})
		if !isLost(err) {
			return answer, err
		}
		if now, unreadable := b.readLedger(ctx, ref); unreadable != nil || now.has(hash) {
			b.warn("an answer to revision "+ref.Revision, err)
		}
		return nil, backup.ErrLeftOut
	}}
}

// leaveOut warns of a revision without a file, unless the farm has erased the revision meanwhile.
func (b *fileBackup) leaveOut(ctx context.Context, revision string, cause error) {
	record, err := read[fileRecord](ctx, b.store, filesTable, b.key.String())
	if err != nil || record.has(revision) {
		b.warn("revision "+revision, cause)
	}
}

func (b *fileBackup) warn(what string, cause error) {
	b.log.Warn("the store is damaged", "error", cause)
	b.archive.Warn(fmt.Sprintf("%s: the backup lacks %s, because the farm's store is damaged", b.key, what))
}

// population prefers what is in memory, which may not be saved yet. The problem is nil unless it is loaded.
func (b *fileBackup) population(ctx context.Context, p *problem, ref wire.Ref) (*backup.Population, error) {
	if p != nil {
		b.mu.Lock()
		learnt := p.learnt.clone()
		b.mu.Unlock()
		if len(learnt.Members)+len(learnt.Work) > 0 {
			return archivedPopulation(learnt), nil
		}
	}
	learnt, err := b.readPopulation(ctx, ref)
	if learnt.Revision != ref.Revision {
		return nil, err
	}
	return archivedPopulation(learnt), nil
}

// submission returns nil if there is no best, or no way to join those of the parts.
func (b *fileBackup) submission(f *problemFile, bests map[string][]byte) *backup.Submission {
	if len(bests) == 0 {
		return nil
	}
	if f.sheet == nil {
		if !slices.Equal(f.record.current().Parts, []string{""}) {
			return nil
		}
		return &backup.Submission{Ending: ".answer", Data: bests[""]}
	}
	data, err := f.sheet.Join(bests)
	if err != nil {
		b.log.Warn("the backup has a problem's answers, but no submission", "problem", f.key.String(), "error", err)
		return nil
	}
	return &backup.Submission{Ending: f.sheet.Info.AnswerEnding, Data: data, Score: b.statusOf(f).Score}
}
