package coordinator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/internal/backup"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/wire"
)

// Restored is the result of restoring one problem.
type Restored struct {
	Name   string `json:"name"`
	Game   string `json:"game"`
	Change Change `json:"change"`
	// Before and Score are the judge's scores of the farm's best, or nil if it has none.
	Before *json.Number `json:"before"`
	Score  *json.Number `json:"score"`
	// Revisions and Answers count those that the farm gained.
	Revisions int      `json:"revisions"`
	Answers   int      `json:"answers"`
	Warnings  []string `json:"warnings,omitempty"`
	// Error says why it Failed.
	Error string `json:"error,omitempty"`
}

// Restore adds what the farm lacks of a backup's problem, and takes nothing away.
// The problem must come from a backup.Reader. No score of its ledgers is believed.
func (c *Coordinator) Restore(ctx context.Context, archived backup.Problem) (Restored, error) {
	if f := c.file(fileKey{archived.Game, archived.Name}); f != nil {
		// The judge may have failed on some answers when they were restored before.
		if err := c.retryFile(ctx, f); err != nil && !isGamesFault(err) {
			return Restored{}, err
		}
	}
	r := &restoration{Coordinator: c, archived: archived, Restored: Restored{Name: archived.Name, Game: archived.Game}}
	err := c.withStored(ctx, fileKey{archived.Game, archived.Name}, func(f *problemFile) error {
		r.file = f
		if err := r.run(ctx); err != nil || f.record.current().ID == r.record.current().ID {
			return err
		}
		// It was revised for this program's rules, which kept only some of the backup.
		rest := &restoration{Coordinator: c, archived: archived, file: f}
		err := rest.run(ctx)
		r.Score = rest.Score
		r.Warnings = append(r.Warnings, "its answers were judged again, as this program has other rules")
		return err
	})
	if r.Change == Merged || err != nil && r.gained {
		c.announce() // Its bests keep their old times, so they do not look like news.
	}
	if isGamesFault(err) {
		return Restored{Name: r.Name, Game: r.Game, Change: Failed, Before: r.Before, Score: r.Score, Error: err.Error()}, nil
	}
	if err == nil && r.Change != Unchanged {
		c.log.Info("restored a problem", "problem", r.file.key.String(), "change", string(r.Change), "answers", r.Answers)
	}
	return r.Restored, err
}

// A restoration is one problem on its way from a backup into the farm.
type restoration struct {
	*Coordinator
	Restored
	archived backup.Problem
	file     *problemFile
	// record is the file's, as it will be.
	record fileRecord
	// parts are the backup's, by the Ref that they have in the farm.
	parts map[wire.Ref]backup.Part
	// additions has what belongs to the revisions that the farm lacks. The file's
	// record goes last, so a restore that is cut off adds all of them or none.
	additions *batch
	// gained means that the farm has more than before.
	gained bool
	// disputed and failed count the answers that the judge scored otherwise, or not at all.
	disputed, failed int
}

func (r *restoration) run(ctx context.Context) error {
	f := r.file
	if f.sheet != nil {
		r.Before = r.statusOf(f).Score
	}
	defer func() {
		if f.sheet != nil {
			r.Score = r.statusOf(f).Score
		}
	}()
	r.parts = map[wire.Ref]backup.Part{}
	for _, revision := range r.archived.Revisions {
		for _, part := range revision.Parts {
			r.parts[f.key.ref(revision.ID, string(part.Name))] = part
		}
	}
	r.additions = &batch{store: r.store}
	defer r.additions.discard(ctx)

	isNew := len(f.record.Revisions) == 0
	if err := r.addRevisions(ctx); err != nil {
		return err
	}
	for _, kept := range r.record.Revisions {
		if err := r.fillRevision(ctx, kept); err != nil {
			return err
		}
	}
	if r.Revisions > 0 {
		if err := r.additions.commit(ctx, put(filesTable, f.key.String(), r.record)); err != nil {
			return err
		}
	}
	err := r.show(ctx)
	switch {
	case isNew:
		r.Change = New
	case r.gained || r.Revisions > 0:
		r.Change = Merged
	default:
		r.Change = Unchanged
	}
	if r.disputed > 0 {
		r.warn("the judge disagrees with the backup on %d of its answers, which count as judged", r.disputed)
	}
	if r.archived.Current().ID != r.record.current().ID {
		r.warn("its file, options or rules differ from the farm's, which stay in force")
	}
	if r.failed > 0 {
		r.warn("the judge failed on %d of its answers; they are kept, so restore again when the judge works", r.failed)
	}
	return err
}

func (r *restoration) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

// addRevisions puts those that the farm lacks before its own.
func (r *restoration) addRevisions(ctx context.Context) error {
	f := r.file
	r.record = f.record
	if len(f.record.Revisions) == 0 {
		r.record.Removed = r.archived.Removed
		r.record.Watched = r.archived.Watched
	}
	var added []revisionRecord
	for _, revision := range r.archived.Revisions {
		source, err := restoredSource(revision)
		if err != nil {
			return err
		}
		if source.revisionID() != revision.ID {
			return r.unusable("the file or options of revision %s have been edited", revision.ID)
		}
		if f.record.has(revision.ID) {
			continue
		}
		added = append(added, revisionRecord{ID: revision.ID, Parts: mapEach(revision.Parts, func(part backup.Part) string { return string(part.Name) })})
		if err := r.additions.stage(ctx, put(sourcesTable, sourceKey(f.key.ref(revision.ID, "")), source)); err != nil {
			return err
		}
	}
	r.Revisions = len(added)
	r.record.Revisions = slices.Concat(added, f.record.Revisions)
	return nil
}

func (r *restoration) unusable(format string, args ...any) error {
	return problemfile.Unusable(r.file.key.String(), fmt.Errorf(format+"; unpack the backup, and give its files to add and import", args...))
}

// fillRevision brings in the answers and populations that belong in one revision.
func (r *restoration) fillRevision(ctx context.Context, kept revisionRecord) error {
	i := slices.IndexFunc(r.archived.Revisions, func(revision backup.Revision) bool { return revision.ID == kept.ID })
	current := kept.ID == r.record.current().ID
	var loaded revision
	switch {
	case current && r.file.sheet != nil:
		loaded = r.file.revision
	case i >= 0:
		var err error
		if loaded, err = r.load(ctx, kept, r.archived.Revisions[i]); err != nil {
			return err
		}
	case !current:
		return nil
	}
	for _, part := range kept.Parts {
		ref := r.file.key.ref(kept.ID, part)
		offered, err := r.offerFor(ref, current)
		if err != nil {
			return err
		}
		if err := r.fillPart(ctx, ref, loaded.problem(part), offered); err != nil {
			return err
		}
	}
	return nil
}

// load returns a revision with no problems if this program cannot judge it.
func (r *restoration) load(ctx context.Context, kept revisionRecord, archived backup.Revision) (revision, error) {
	if r.file.game == nil || r.file.shelved != "" || r.file.game.Info().Rules != archived.Rules {
		return revision{}, nil
	}
	source, err := restoredSource(archived)
	if err != nil {
		return revision{}, err
	}
	loaded, err := loadRevision(ctx, r.file.game, r.file.key, source)
	if errors.Is(err, problemfile.ErrUnusable) {
		return revision{}, nil
	}
	if err == nil && !slices.EqualFunc(kept.Parts, loaded.problems, func(part string, p *problem) bool { return part == p.ref.Part }) {
		err = r.unusable("the list of the parts of revision %s has been edited", kept.ID)
	}
	return loaded, err
}

// show makes what was stored the farm's state.
func (r *restoration) show(ctx context.Context) error {
	f := r.file
	if f.sheet != nil {
		r.publish(f, r.record, f.revision)
		if !r.gained {
			return nil
		}
		// A stopped farm's last save has too little time for a whole backup's populations.
		return r.Save(ctx)
	}
	f.record = r.record
	if f.game == nil {
		r.warn("this program lacks its game, so it is only stored, and its answers are not judged yet")
		return nil
	}
	err := r.resumeFile(ctx, f)
	if isGamesFault(err) {
		r.warn("it is only stored, until %s: %v", cureFor(f.game), err)
		return nil
	}
	return err
}
