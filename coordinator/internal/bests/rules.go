package bests

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/text/natural"
)

// A Trial is one file under rules that are not in force yet.
type Trial struct {
	api.Rescored
	// Revises is false if the rules are those that the file has.
	Revises bool
	// Unusable says why the rules cannot load the file.
	Unusable error
	// Optional files stop no push: they are removed, or an earlier push left them behind.
	Optional bool

	key records.FileKey
	// revision is the one that the file had.
	revision string
	source   records.Source
	loaded   *File
	// verdicts are by part and hash, so that Apply need not judge again.
	verdicts map[string]map[string]newVerdict
}

// Try loads a game's stored files with other rules, judges their answers, and
// changes nothing. The farm goes on meanwhile. If the rules are those in force,
// set unchanged: only the files that have yet to follow them are then tried.
func (b *Bests) Try(ctx context.Context, rules games.Game, unchanged bool) ([]*Trial, error) {
	keys, err := b.store.FileKeys(ctx)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(keys, func(x, y records.FileKey) int { return natural.Compare(x.Name, y.Name) })
	var trials []*Trial
	for _, key := range keys {
		if key.Game == rules.Info().Name && (!unchanged || !b.isCurrent(b.File(key))) {
			trials = append(trials, &Trial{key: key, Rescored: api.Rescored{Name: key.Name}})
		}
	}
	// Files and their parts both run in parallel, and each part holds one answer in memory.
	parts := semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0)))
	return trials, inParallel(ctx, len(trials), func(ctx context.Context, i int) error { return b.tryFile(ctx, trials[i], rules, parts) })
}

func (b *Bests) tryFile(ctx context.Context, t *Trial, rules games.Game, parts *semaphore.Weighted) error {
	before := b.File(t.key)
	record, err := b.store.File(ctx, t.key)
	if err != nil {
		return err
	}
	stored, err := b.store.Source(ctx, t.key, record.Current().ID)
	if err != nil {
		return err
	}
	t.revision = record.Current().ID
	t.source = stored.Under(rules.Info())
	t.Revises = t.source.RevisionID() != record.Current().ID
	t.Optional = record.Removed || before != nil && before.Unloadable == api.LeftBehind
	t.Before = before.ShownScore()
	t.loaded, err = loadFile(ctx, rules, t.key, t.source)
	if errors.Is(err, problemfile.ErrUnusable) {
		t.Unusable = err
		t.Error = err.Error()
		t.Score = t.Before
		return nil
	}
	if err != nil || !t.Revises {
		return err
	}

	verdicts := make([][]newVerdict, len(t.loaded.Parts))
	err = inParallel(ctx, len(verdicts), func(ctx context.Context, i int) error {
		if err := parts.Acquire(ctx, 1); err != nil {
			return err
		}
		defer parts.Release(1)
		earlier, err := b.earlierAnswers(ctx, t.loaded.Parts[i].Ref, record.Revisions)
		if err == nil {
			verdicts[i], err = b.rejudge(ctx, t.loaded.Parts[i], earlier, nil)
		}
		return err
	})
	if err == nil {
		t.summarise(before, verdicts)
	}
	return err
}

// summarise takes the verdicts for each of the loaded file's parts. before may be nil.
func (t *Trial) summarise(before *File, verdicts [][]newVerdict) {
	t.verdicts = map[string]map[string]newVerdict{}
	scores := map[string]int64{}
	for i, p := range t.loaded.Parts {
		t.verdicts[p.Name] = map[string]newVerdict{}
		var best *newVerdict
		for _, v := range verdicts[i] {
			t.verdicts[p.Name][v.Hash] = v
			t.Answers++
			if v.Valid() && (best == nil || p.Info.Direction.Better(v.Score, best.Score)) {
				best = &v
			}
			if !v.Valid() && v.old.needsVerdict {
				t.Rejected++
			}
			if v.JudgeFailed() && v.old.needsVerdict {
				t.Error = cmp.Or(t.Error, v.Fault)
			}
		}
		if best != nil {
			scores[p.Name] = best.Score
		}
		if before == nil || before.Part(p.Name) == nil {
			continue
		}
		if old := before.Part(p.Name).Best(); old != nil && (best == nil || best.Hash != old.Hash) {
			t.Replaced++
		}
	}
	t.Score = api.Number(t.loaded.Loaded.Info, t.loaded.Loaded.Combine(scores))
}

// Apply brings a trial's file under its rules, which are now in force, or else marks it unloadable.
func (b *Bests) Apply(ctx context.Context, t *Trial) error {
	return b.change(ctx, t.key, func(w *writer) error {
		f := w.current.Load()
		record, err := b.recordOf(ctx, w)
		if err != nil {
			return err
		}
		t.Before = f.ShownScore()
		// The scoring options may have been changed since the trial.
		outdated := record.Current().ID != t.revision || w.optionsChanged.Load()
		switch {
		case t.Unusable != nil:
			err = t.Unusable
		case t.Revises || t.source.RevisionID() != record.Current().ID:
			err = b.reviseTo(ctx, w, record, t.source, t.loaded, t.verdicts)
		case f != nil && f.Unloadable == "":
			err = b.publish(ctx, w, Event{Cause: Updated, File: withAnswersOf(f, t.loaded)}, nil)
		default:
			err = b.publishStored(ctx, w, record, t.loaded)
		}
		if err == nil && outdated {
			err = b.followOptions(ctx, w)
		}
		if IsGamesFault(err) {
			t.Error = err.Error()
			if err = b.markUnloadable(ctx, w, record, err); IsGamesFault(err) {
				return nil // It stays in the store.
			}
		}
		t.Score = w.current.Load().ShownScore()
		return err
	})
}

// withAnswersOf returns the same revision as f, as another package has loaded it. Its limits may differ.
func withAnswersOf(f, loaded *File) *File {
	var parts []*Part
	for _, p := range loaded.Parts {
		if old := f.Part(p.Name); old != nil {
			parts = append(parts, p.withLedger(old.Ledger))
		}
	}
	next := loaded.withParts(parts...)
	next.Record = f.Record
	return next
}

func inParallel(ctx context.Context, count int, do func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range count {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return do(ctx, i)
		})
	}
	return group.Wait()
}
