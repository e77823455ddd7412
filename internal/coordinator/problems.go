package coordinator

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/text/unicode/norm"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/catalogue"
	"github.com/evofarm/evofarm/internal/wire"
)

// A problemFile is a name in the farm, through all of its revisions.
type problemFile struct {
	key fileKey
	// turn is held by whoever judges, stores or reads this file's answers.
	turn *semaphore.Weighted

	// These change only with both turn and Coordinator.mu held, so either is
	// enough to read them.
	record fileRecord
	revision

	// findings are guarded by turn.
	findings map[string]finding

	// These are guarded by Coordinator.mu.

	// claims wait for the turn.
	claims []*pendingClaim
	// rest says why the file gets no jobs, and is empty if it does.
	rest Rest
	// retuned is when its settings last changed, and optionsChanged whether a
	// new revision is owed for that.
	retuned        time.Time
	optionsChanged bool
}

// A revision is one version of a file, loaded.
type revision struct {
	game games.Game
	// shelved says why the game is only a shelf, and is empty if it is the real one.
	shelved  Rest
	sheet    *catalogue.Sheet
	problems []*problem
}

// A problem is one part of one revision.
type problem struct {
	ref  wire.Ref
	info games.Info
	// part is replaced only with both the file's turn and Coordinator.mu held.
	part catalogue.Part
	// foreseen has a rehearsal's verdicts by hash, until the problem is in force.
	foreseen map[string]entry
	// superseded marks a problem of an earlier revision, loaded for a late claim.
	superseded bool

	// The rest is guarded by Coordinator.mu.
	best    *entry
	learnt  populationRecord
	unsaved bool
	account account
	hearing hearing
	// purged is when answers were last revoked. Older jobs may bring them back.
	purged time.Time
	// judgeFailures counts the claims in a row on which the judge itself failed.
	judgeFailures int
	// tripped has when each worker last failed a job or sent an invalid answer here.
	tripped map[string]time.Time
	// history is the ledger's, and ends with best. It is replaced, never changed.
	history []entry
	// olderMark and newerMark are nil until the first job.
	olderMark, newerMark *mark
}

func newProblemFile(game games.Game, name string) *problemFile {
	key := fileKey{game.Info().Name, name}
	return &problemFile{key: key, revision: revision{game: game}, turn: semaphore.NewWeighted(1), record: fileRecord{Game: key.game, Name: name}}
}

func loadRevision(ctx context.Context, game games.Game, key fileKey, source sourceRecord) (revision, error) {
	sheet, err := catalogue.Load(ctx, game, source.File, source.Options)
	if err != nil {
		return revision{}, err
	}
	id, loaded := source.revisionID(), revision{game: game, sheet: sheet}
	for _, part := range sheet.Parts {
		loaded.problems = append(loaded.problems, &problem{
			ref:    key.ref(id, part.Name),
			info:   sheet.Info,
			part:   part,
			learnt: populationRecord{Revision: id}.clone(),
		})
	}
	return loaded, nil
}

// problem returns the named part, or nil.
func (r revision) problem(part string) *problem {
	if i := slices.IndexFunc(r.problems, func(p *problem) bool { return p.ref.Part == part }); i >= 0 {
		return r.problems[i]
	}
	return nil
}

// Add puts a problem file in the farm, or brings back one that was removed or
// set aside. A file that differs from the one with its name becomes a new revision of it.
func (c *Coordinator) Add(ctx context.Context, upload Upload) (Added, error) {
	if err := c.adding.Acquire(ctx, 1); err != nil {
		return Added{}, err
	}
	defer c.adding.Release(1)
	game, err := c.games().Identify(upload.File, upload.Game)
	if err != nil {
		return Added{}, err
	}
	info, name := game.Info(), catalogue.ProblemName(upload.File.Name)
	if err := catalogue.CheckName(upload.File.Name, info); err != nil {
		return Added{}, err
	}
	f, err := c.fileNamed(ctx, game, name)
	if err != nil {
		return Added{}, err
	}
	if err := f.turn.Acquire(ctx, 1); err != nil {
		return Added{}, err
	}
	defer f.turn.Release(1)

	watched := f.record.Watched
	if upload.Watched {
		if watched = hashOf(upload.File.Data); watched == f.record.Watched && f.sheet != nil {
			return Added{Problem: c.statusOf(f), Change: Unchanged}, nil
		}
	}
	source := sourceRecord{File: upload.File, Options: c.config().Tuning(info.Name, name).Options, Rules: info.Rules}
	record, change := f.record, Unchanged
	record.Removed, record.Watched = false, watched
	switch {
	case len(record.Revisions) == 0:
		change, err = New, c.revise(ctx, f, record, source)
	case f.sheet == nil || f.shelved != "" || record.current().ID != source.revisionID():
		change, err = Revised, c.revise(ctx, f, record, source)
	default:
		err = c.mark(ctx, f, record)
	}
	if err == nil && change == New {
		// A change of settings while it was loading could not see it.
		err = c.followOptions(ctx, f)
	}
	if err != nil {
		return Added{}, err
	}
	c.forgive(f)
	return Added{Problem: c.statusOf(f), Change: change, Warnings: f.sheet.Warnings}, nil
}

// fileNamed returns the farm's file of that name, or one that is not loaded:
// it is new, or its stored revision does not load under today's rules.
func (c *Coordinator) fileNamed(ctx context.Context, game games.Game, name string) (*problemFile, error) {
	f := newProblemFile(game, name)
	if loaded := c.file(f.key); loaded != nil {
		return loaded, nil
	}
	record, err := read[fileRecord](ctx, c.store, filesTable, f.key.String())
	if err == nil {
		f.record = record
	}
	return f, ignoreNotFound(err)
}

// Remove rests a problem. Its answers stay, and adding it again resumes it.
func (c *Coordinator) Remove(ctx context.Context, name string) error {
	return c.withFile(ctx, name, func(f *problemFile) error {
		record := f.record
		record.Removed = true
		return c.mark(ctx, f, record)
	})
}

// mark stores a file's record, in which the revisions have not changed. The caller has its turn.
func (c *Coordinator) mark(ctx context.Context, f *problemFile, record fileRecord) error {
	if record.Removed == f.record.Removed && record.Watched == f.record.Watched {
		return nil
	}
	if err := c.store.Write(ctx, put(filesTable, f.key.String(), record)); err != nil {
		return err
	}
	c.publish(f, record, f.revision)
	return nil
}

// publish makes a file's stored state the one that everybody sees.
func (c *Coordinator) publish(f *problemFile, record fileRecord, current revision) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f.record, f.revision = record, current
	if c.files[f.key] != f {
		c.files[f.key], c.inOrder = f, nil
	}
	c.gamesInUse[f.key.game] = current.sheet.Info
	c.news++
	c.review(f)
}

func (c *Coordinator) file(key fileKey) *problemFile {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.files[key]
}

// withFile calls use during the turn of the file that a user names as NAME or GAME/NAME.
func (c *Coordinator) withFile(ctx context.Context, name string, use func(*problemFile) error) error {
	f, err := c.lookUp(norm.NFC.String(name))
	if err != nil {
		return err
	}
	return f.inTurn(ctx, func() error { return use(f) })
}

func (f *problemFile) inTurn(ctx context.Context, do func() error) error {
	if err := f.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer f.turn.Release(1)
	return do()
}

func (c *Coordinator) lookUp(name string) (*problemFile, error) {
	if game, name, qualified := strings.Cut(name, "/"); qualified {
		if f := c.file(fileKey{game, name}); f != nil {
			return f, nil
		}
	}
	var found *problemFile
	for _, info := range c.games().Infos() {
		f := c.file(fileKey{info.Name, name})
		if f == nil {
			continue
		}
		if found != nil {
			return nil, fmt.Errorf("%w %q: say %s or %s", ErrUnknownProblem, name, found.key, f.key)
		}
		found = f
	}
	if found == nil {
		return nil, fmt.Errorf("%w %q: status lists the farm's problems", ErrUnknownProblem, name)
	}
	return found, nil
}
