package coordinator

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
)

// Rescored tells what new rules or a revocation do to one problem file.
type Rescored struct {
	Name string `json:"name"`
	// Before and Score are those of its best, or nil if it has none.
	Before *json.Number `json:"before"`
	Score  *json.Number `json:"score"`
	// Replaced counts the parts whose best is now another answer, or none.
	Replaced int `json:"replaced"`
	// Answers counts those that are kept, and Rejected those of them that were valid and no longer are.
	Answers  int `json:"answers"`
	Rejected int `json:"rejected"`
	// Error says why the rules cannot load the file, or how their judge failed.
	Error string `json:"error,omitempty"`
}

// A rehearsal is one file under rules that are not in force yet.
type rehearsal struct {
	file   *problemFile
	source sourceRecord
	loaded revision
	// revises is false if the rules are those that the file has.
	revises bool
	// unusable says why the rules cannot load it.
	unusable error
	// excused files stop no push: they are removed, or were left behind by an earlier one.
	excused bool

	mu sync.Mutex
	Rescored
	scores map[string]int64
}

// rehearse tries a package's rules on the game's stored files, and changes
// nothing. The farm goes on meanwhile. The caller holds adding.
func (c *Coordinator) rehearse(ctx context.Context, a *arrival) ([]*rehearsal, error) {
	if a.rules == nil {
		return nil, nil
	}
	keys, err := c.store.Keys(ctx, filesTable)
	if err != nil {
		return nil, err
	}
	natural := collate.New(language.Und, collate.Numeric)
	slices.SortFunc(keys, natural.CompareString)
	var all []*rehearsal
	for _, key := range keys {
		if name, ofGame := strings.CutPrefix(key, a.name+"/"); ofGame {
			f, err := c.fileNamed(ctx, a.rules, name)
			if err != nil {
				return nil, err
			}
			if a.change() != Unchanged || !c.isCurrent(f) {
				all = append(all, &rehearsal{file: f, Rescored: Rescored{Name: name}, scores: map[string]int64{}})
			}
		}
	}
	// Files and their parts both run in parallel, and each part holds one answer in memory.
	parts := semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0)))
	return all, inParallel(ctx, all, func(ctx context.Context, r *rehearsal) error { return c.rehearseFile(ctx, r, a.rules, parts) })
}

func (c *Coordinator) rehearseFile(ctx context.Context, r *rehearsal, rules games.Game, parts *semaphore.Weighted) error {
	f := r.file
	err := c.inTurn(ctx, f, func() error {
		stored, err := c.readSource(ctx, f.key, f.record.current().ID)
		r.source = stored.under(rules.Info())
		r.revises = r.source.revisionID() != f.record.current().ID
		r.excused = f.record.Removed || f.shelved == LeftBehind
		if f.sheet != nil {
			r.Before = c.statusOf(f).Score
		}
		return err
	})
	if err != nil {
		return err
	}
	if r.loaded, err = loadRevision(ctx, rules, f.key, r.source); errors.Is(err, problemfile.ErrUnusable) {
		r.unusable, r.Error, r.Score = err, err.Error(), r.Before
		return nil
	}
	if err != nil || !r.revises {
		return err
	}
	err = inParallel(ctx, r.loaded.problems, func(ctx context.Context, p *problem) error {
		if err := parts.Acquire(ctx, 1); err != nil {
			return err
		}
		defer parts.Release(1)
		return c.rehearsePart(ctx, r, p)
	})
	if err != nil {
		return err
	}
	r.Score = number(r.loaded.sheet.Info, r.loaded.sheet.Combine(r.scores))
	return nil
}

// rehearsePart leaves the verdicts with the problem, so that none is needed twice.
func (c *Coordinator) rehearsePart(ctx context.Context, r *rehearsal, p *problem) error {
	var kept []earlierAnswer
	var before, best *entry
	err := c.inTurn(ctx, r.file, func() (err error) {
		if old := r.file.problem(p.ref.Part); old != nil {
			before = old.best
		}
		kept, err = c.earlierAnswers(ctx, p.ref, r.file.record.Revisions)
		return err
	})
	if err != nil {
		return err
	}
	p.foreseen = map[string]entry{}
	var lost int
	var failure error
	for _, old := range kept {
		answer, err := c.readAnswer(ctx, old.ref, old.entry)
		if isLost(err) {
			continue // A better answer may have taken its place since the turn ended.
		}
		if err != nil {
			return err
		}
		again, err := c.judge(ctx, p, answer, old.Origin)
		if errors.Is(err, errJudge) {
			// A judge may well stumble over what was never a sound answer, or was one for older rules.
			again = newReject(answer, err, old.Origin)
			if old.inForce {
				failure = cmp.Or(failure, err)
			}
		} else if err != nil {
			return err
		}
		p.foreseen[old.Hash] = again.entry
		switch {
		case again.valid() && (best == nil || p.info.Direction.Better(again.Score, best.Score)):
			best = &again.entry
		case !again.valid() && old.inForce:
			lost++
		}
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	r.Answers = r.Answers + len(kept)
	r.Rejected = r.Rejected + lost
	if best != nil {
		r.scores[p.ref.Part] = best.Score
	}
	if before != nil && (best == nil || best.Hash != before.Hash) {
		r.Replaced++
	}
	if failure != nil && r.Error == "" {
		r.Error = failure.Error()
	}
	return nil
}

// perform brings a file under the rules that are now in force, or else shelves it.
func (c *Coordinator) perform(ctx context.Context, r *rehearsal) error {
	f := r.file
	return c.inTurn(ctx, f, func() (err error) {
		if f.sheet != nil {
			r.Before = c.statusOf(f).Score
		}
		switch {
		case r.unusable != nil:
			err = r.unusable
		case r.revises:
			err = c.reviseTo(ctx, f, f.record, r.source, r.loaded)
		case f.sheet != nil && f.shelved == "":
			c.refresh(f, r.loaded)
		default:
			err = c.resumeRevision(ctx, f, f.record, r.loaded)
		}
		if isGamesFault(err) {
			r.Error = err.Error()
			if err = c.shelve(ctx, f, err); isGamesFault(err) {
				return nil // It stays in the store.
			}
		}
		if err == nil {
			r.Score = c.statusOf(f).Score
		}
		return err
	})
}

// refresh gives a file the same rules from another package, whose limits may
// differ. The caller has its turn.
func (c *Coordinator) refresh(f *problemFile, loaded revision) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range f.problems {
		if fresh := loaded.problem(p.ref.Part); fresh != nil {
			p.part = fresh.part
		}
	}
	f.game = loaded.game
	f.sheet = loaded.sheet
}
