package coordinator

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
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

	// These are guarded by turn.
	findings map[string]finding
	// inDoubt means that the write of another revision failed, and may yet have happened.
	inDoubt bool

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
	sheet    *problemfile.Loaded
	problems []*problem
}

// A problem is one part of one revision.
type problem struct {
	ref  wire.Ref
	info games.Info
	// part is replaced only with both the file's turn and Coordinator.mu held.
	part problemfile.Part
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
	sheet, err := problemfile.Load(ctx, game, source.File, source.Options)
	if err != nil {
		return revision{}, err
	}
	id := source.revisionID()
	loaded := revision{game: game, sheet: sheet}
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

func (f *problemFile) noSuchPart(part string) error {
	return fmt.Errorf("%w: %s has no part %q", ErrUnknownProblem, f.key.name, part)
}

// publish makes a file's stored state the one that everybody sees.
func (c *Coordinator) publish(f *problemFile, record fileRecord, current revision) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f.record = record
	f.revision = current
	if c.files[f.key] != f {
		c.files[f.key] = f
		c.inOrder = nil
	}
	c.gamesInUse[f.key.game] = current.sheet.Info
	c.subscribers.notify(f.key.String())
	c.review(f)
}

func (c *Coordinator) file(key fileKey) *problemFile {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.files[key]
}

// fileOf is file for a caller who holds Coordinator.mu.
func (c *Coordinator) fileOf(ref wire.Ref) *problemFile { return c.files[fileKeyOf(ref)] }

// withFile calls use during the turn of the file that lookUp finds.
func (c *Coordinator) withFile(ctx context.Context, name string, use func(*problemFile) error) error {
	f, err := c.lookUp(name)
	if err != nil {
		return err
	}
	return c.inTurn(ctx, f, func() error { return use(f) })
}

func (c *Coordinator) inTurn(ctx context.Context, f *problemFile, do func() error) error {
	if err := c.takeTurn(ctx, f); err != nil {
		return err
	}
	defer f.turn.Release(1)
	return do()
}

// takeTurn waits for a file's turn, which the caller must release unless it fails.
func (c *Coordinator) takeTurn(ctx context.Context, f *problemFile) error {
	if err := f.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	if f.inDoubt {
		// A revision that the game cannot take must not shut everybody out.
		if err := c.followStore(ctx, f); err != nil && !isGamesFault(err) {
			f.turn.Release(1)
			return err
		}
		f.inDoubt = false
	}
	return nil
}

// lookUp finds the file that a user names as NAME or GAME/NAME.
func (c *Coordinator) lookUp(name string) (*problemFile, error) {
	name = norm.NFC.String(name)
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

// sortedFiles puts contest2 before contest10. The result must not be changed.
func (c *Coordinator) sortedFiles() []*problemFile {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.inOrder == nil {
		natural := collate.New(language.Und, collate.Numeric)
		c.inOrder = slices.SortedFunc(maps.Values(c.files), func(a, b *problemFile) int {
			return cmp.Or(cmp.Compare(a.key.game, b.key.game), natural.CompareString(a.key.name, b.key.name), cmp.Compare(a.key.name, b.key.name))
		})
	}
	return c.inOrder
}
