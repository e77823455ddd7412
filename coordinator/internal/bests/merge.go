package bests

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/wire"
)

// An Archived file is a problem file as a backup has it.
type Archived struct {
	Record records.File
	Source func(revision string) (records.Source, error)
	// Ledger returns a zero ArchivedLedger for a part that the backup lacks.
	Ledger func(wire.Ref) (ArchivedLedger, error)
}

// An ArchivedLedger is a ledger whose scores are not believed, and the way to its answers.
type ArchivedLedger struct {
	records.Ledger
	Read func(hash string) ([]byte, error)
}

// Merge adds what the farm lacks of a backup's file, and takes nothing away. A file
// that the farm has keeps its current revision. The result is true even after an error.
func (b *Bests) Merge(ctx context.Context, archived Archived) (result api.Restored, err error) {
	key := archived.Record.Key()
	if b.File(key) != nil {
		// The judge may have failed on some answers when they were restored before.
		if err := b.retry(ctx, key, true); err != nil {
			return result, err
		}
	}
	err = b.change(ctx, key, func(w *writer) error {
		result = api.Restored{Name: key.Name, Game: key.Game, Before: w.current.Load().ShownScore()}
		defer func() { result.Score = w.current.Load().ShownScore() }()
		first := &merge{bests: b, writer: w, archived: archived, result: &result}
		if err := first.run(ctx); err != nil {
			return err
		}
		if f := w.current.Load(); f == nil || f.Revision() == first.after.Current().ID {
			return nil
		}
		// Loading has revised the file for this program's rules, which kept only some of the backup.
		result.Warnings = append(result.Warnings, "its answers were judged again, as this program has other rules")
		return (&merge{bests: b, writer: w, archived: archived, result: &api.Restored{}}).run(ctx)
	})
	return result, err
}

// A merge is one file on its way from a backup into the farm.
type merge struct {
	bests    *Bests
	writer   *writer
	archived Archived
	result   *api.Restored
	// before and after are the file's record.
	before, after records.File
	// additions has what belongs to the revisions that the farm lacks. The file's
	// record goes last, so a merge that is cut off adds all of them or none.
	additions *records.Batch
	// disputed and failed count the answers that the judge scored otherwise, or not at all.
	disputed, failed int
}

func (m *merge) run(ctx context.Context) (err error) {
	if m.before, err = m.bests.recordOf(ctx, m.writer); err != nil {
		return err
	}
	m.additions = m.bests.store.NewBatch()
	defer m.additions.Discard(ctx)
	if err := m.addRevisions(ctx); err != nil {
		return err
	}
	for _, revision := range m.after.Revisions {
		if err := m.fillRevision(ctx, revision); err != nil {
			return err
		}
	}
	if err := m.commit(ctx); err != nil {
		return err
	}
	switch {
	case len(m.before.Revisions) == 0:
		m.result.Change = api.New
	case m.result.Answers+m.result.Revisions > 0:
		m.result.Change = api.Merged
	default:
		m.result.Change = api.Unchanged
	}
	if m.disputed > 0 {
		m.warn("the judge disagrees with the backup on %d of its answers; the judge's results count", m.disputed)
	}
	if m.archived.Record.Current().ID != m.after.Current().ID {
		m.warn("its file, options or rules differ from the farm's, which stay in use")
	}
	if m.failed > 0 {
		m.warn("the judge failed on %d of its answers; they are kept, so restore again when the judge works", m.failed)
	}
	return nil
}

func (m *merge) warn(format string, args ...any) {
	m.result.Warnings = append(m.result.Warnings, fmt.Sprintf(format, args...))
}

func (m *merge) unusable(cause string) error {
	return problemfile.Unusable(m.writer.key.String(), errors.New(cause+"; unpack the backup, and give its files to add and import"))
}

// addRevisions puts those that the farm lacks before its own.
func (m *merge) addRevisions(ctx context.Context) error {
	m.after = m.before
	if len(m.before.Revisions) == 0 {
		m.after = m.archived.Record
	}
	var added []records.Revision
	for _, revision := range m.archived.Record.Revisions {
		source, err := m.archived.Source(revision.ID)
		if err != nil {
			return err
		}
		if source.RevisionID() != revision.ID {
			return m.unusable("the file or options of revision " + revision.ID + " have been edited")
		}
		if m.before.Has(revision.ID) {
			err = m.replaceLostSource(ctx, revision.ID, source)
		} else {
			added = append(added, revision)
			err = m.additions.Stage(ctx, records.PutSource(m.writer.key, revision.ID, source))
		}
		if err != nil {
			return err
		}
	}
	m.result.Revisions = len(added)
	m.after.Revisions = slices.Concat(added, m.before.Revisions)
	return nil
}

func (m *merge) replaceLostSource(ctx context.Context, revision string, source records.Source) error {
	_, err := m.bests.store.Source(ctx, m.writer.key, revision)
	if !records.IsLost(err) {
		return err
	}
	return m.bests.store.Write(ctx, records.PutSource(m.writer.key, revision, source))
}

// fillRevision brings in the answers that belong in one revision.
func (m *merge) fillRevision(ctx context.Context, revision records.Revision) (err error) {
	isCurrent := revision.ID == m.after.Current().ID
	var loaded *File
	switch {
	case isCurrent && m.writer.current.Load() != nil:
		loaded = m.writer.current.Load()
	case m.archived.Record.Has(revision.ID):
		if loaded, err = m.load(ctx, revision); err != nil {
			return err
		}
	case !isCurrent:
		return nil
	}
	for _, part := range revision.Parts {
		if err := m.fillPart(ctx, loaded, m.writer.key.Ref(revision.ID, part)); err != nil {
			return err
		}
	}
	return nil
}

// load returns nil if this program cannot judge a revision.
func (m *merge) load(ctx context.Context, revision records.Revision) (*File, error) {
	source, err := m.archived.Source(revision.ID)
	if err != nil {
		return nil, err
	}
	game, unknown := m.bests.registry.State().Games.Game(m.writer.key.Game)
	if unknown != nil || game.Info().Rules != source.Rules {
		return nil, nil //nolint:nilerr // A program that has the game judges the answers later.
	}
	loaded, err := loadFile(ctx, game, m.writer.key, source)
	if errors.Is(err, problemfile.ErrUnusable) {
		return nil, nil
	}
	if err == nil && !slices.EqualFunc(revision.Parts, loaded.Parts, func(name string, p *Part) bool { return name == p.Name }) {
		err = m.unusable("the list of the parts of revision " + revision.ID + " has been edited")
	}
	return loaded, err
}

// commit stores the added revisions, and loads the file if it is not loaded.
func (m *merge) commit(ctx context.Context) error {
	write := func() error {
		if m.result.Revisions == 0 {
			return nil
		}
		return m.additions.Commit(ctx, records.PutFile(m.after))
	}
	if f := m.writer.current.Load(); f != nil {
		next := f.withParts()
		next.Record = m.after
		return m.bests.publish(ctx, m.writer, Event{Cause: Restored, File: next}, write)
	}
	if err := write(); err != nil {
		return err
	}
	leftOut, err := m.bests.load(ctx, m.writer)
	if leftOut != "" {
		m.warn("%s", leftOut)
	}
	return err
}
