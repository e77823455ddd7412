package bests

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/coordinator/internal/registry"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/wire"
)

// revise makes source the file's current revision, and stores it with the rest of record.
func (b *Bests) revise(ctx context.Context, w *writer, record records.File, source records.Source) error {
	game, err := b.registry.State().Games.Game(w.key.Game)
	if err != nil {
		return err
	}
	if err := b.loading.Acquire(ctx, 1); err != nil {
		return err
	}
	next, err := loadFile(ctx, game, w.key, source)
	b.loading.Release(1)
	if err != nil {
		return err
	}
	return b.reviseTo(ctx, w, record, source, next, nil)
}

// reviseTo is revise for a source that is loaded. The earlier answers are judged
// for it, unless known has their verdicts, by part. One last write puts it in force.
func (b *Bests) reviseTo(ctx context.Context, w *writer, record records.File, source records.Source, next *File, known map[string]map[string]newVerdict) error {
	revision := records.Revision{ID: source.RevisionID()}
	batch := b.store.NewBatch()
	defer batch.Discard(ctx)
	changes := []records.Change{records.PutSource(w.key, revision.ID, source)}
	var parts []*Part
	var unmoved []string
	for _, p := range next.Parts {
		revision.Parts = append(revision.Parts, p.Name)
		stored, err := b.store.Ledger(ctx, p.Ref)
		if err != nil {
			return err
		}
		// Going back to an earlier revision finds its own bests there.
		p, err = b.upToDate(ctx, next, p.withLedger(stored))
		if err != nil {
			return err
		}
		verdicts, err := b.judgeEarlier(ctx, p, record.Revisions, known[p.Name])
		if err != nil {
			return err
		}
		if before := sameProblem(w.current.Load(), next, p); before != nil && movesNoScore(verdicts, before.Ledger) {
			keepHistory(verdicts, before.Ledger)
			unmoved = append(unmoved, p.Name)
		}
		ledger, err := b.inherit(ctx, p, verdicts, batch)
		if err != nil {
			return err
		}
		changes = append(changes, records.PutLedger(p.Ref, stored, ledger)...)
		parts = append(parts, p.withLedger(ledger))
	}
	earlier := slices.DeleteFunc(slices.Clone(record.Revisions), func(r records.Revision) bool { return r.ID == revision.ID })
	earlier, thinning, err := b.thinRevisions(ctx, w.key, earlier)
	if err != nil {
		return err
	}
	record.Revisions = slices.Concat(earlier, []records.Revision{revision})
	changes = slices.Concat(changes, thinning, []records.Change{records.PutFile(record)})

	next = next.withParts(parts...)
	next.Record = record
	event := Event{Cause: Revised, File: next, Unmoved: unmoved, Answers: b.storedAnswers(ctx, nil, next)}
	return b.publish(ctx, w, event, func() error { return batch.Commit(ctx, changes...) })
}

// judgeEarlier judges the answers of some revisions for a part.
func (b *Bests) judgeEarlier(ctx context.Context, p *Part, revisions []records.Revision, known map[string]newVerdict) ([]newVerdict, error) {
	earlier, err := b.earlierAnswers(ctx, p.Ref, revisions)
	if err != nil {
		return nil, err
	}
	verdicts, err := b.rejudge(ctx, p, earlier, known)
	if err != nil {
		return nil, err
	}
	return verdicts, checkVerdicts(verdicts)
}

// inherit returns a part's ledger with some earlier answers, and stages the bytes of those that it keeps.
func (b *Bests) inherit(ctx context.Context, p *Part, verdicts []newVerdict, batch *records.Batch) (records.Ledger, error) {
	var valid, rejects []records.Entry
	for _, v := range verdicts {
		if v.Valid() {
			valid = append(valid, v.Entry)
		} else {
			rejects = append(rejects, v.Entry)
		}
	}
	// The latest rejects are kept, so the old best goes last.
	slices.Reverse(rejects)
	ledger, err := b.withEntries(ctx, p, slices.Concat(valid, rejects))
	if err != nil {
		return records.Ledger{}, err
	}
	for _, v := range verdicts {
		if p.Ledger.Has(v.Hash) || !ledger.Has(v.Hash) {
			continue
		}
		data, err := v.old.read()
		if err == nil {
			err = batch.Stage(ctx, records.PutAnswer(p.Ref, v.Hash, data))
		}
		if err != nil {
			return records.Ledger{}, err
		}
	}
	return ledger, nil
}

// earlierAnswers lists all that some revisions keep for a part. Those of the latest
// come first, led by its best or else by the reject that it would keep longest.
func (b *Bests) earlierAnswers(ctx context.Context, part wire.Ref, revisions []records.Revision) ([]keptAnswer, error) {
	var answers []keptAnswer
	seen := map[string]bool{}
	leading := map[string]bool{}
	for i, revision := range slices.Backward(revisions) {
		ref := records.KeyOf(part).Ref(revision.ID, part.Part)
		ledger, err := b.store.Ledger(ctx, ref)
		if err != nil {
			return nil, err
		}
		leaders := b.retention(ref).leaders(ledger)
		slices.Reverse(ledger.Rejects)
		for _, e := range ledger.Entries() {
			// Nobody knows yet which answers of an unjudged ledger lead.
			if leaders[e.Hash] || ledger.Unjudged && e.Valid() {
				leading[e.Hash] = true
			}
			if seen[e.Hash] {
				continue
			}
			seen[e.Hash] = true
			old := b.storedAnswer(ctx, ref, e)
			// A judge may well stumble over what was never a sound answer, or was one for older rules.
			old.needsVerdict = e.Valid() && i == len(revisions)-1
			answers = append(answers, old)
		}
	}
	for i := range answers {
		answers[i].Lesser = !leading[answers[i].Hash]
	}
	return answers, nil
}

// FollowOptions revises the files whose scoring options a change of the config has
// altered, or with all set, every file whose options are not the config's. Load
// leaves them alone, so that a command run without the farm's config changes no score.
func (b *Bests) FollowOptions(ctx context.Context, all bool) error {
	var errs []error
	for _, w := range b.sortedWriters() {
		if !w.optionsChanged.Swap(false) && !all {
			continue
		}
		if err := b.change(ctx, w.key, func(w *writer) error { return b.followOptions(ctx, w) }); err != nil {
			w.optionsChanged.Store(true)
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

func (b *Bests) followOptions(ctx context.Context, w *writer) error {
	f := w.current.Load()
	source := records.Source{File: f.Loaded.File, Options: b.registry.State().Tuning(w.key).Options, Rules: f.Loaded.Info.Rules}
	switch {
	case !b.isCurrent(f):
	case source.RevisionID() != f.Revision():
		return b.revise(ctx, w, f.Record, source)
	case slices.ContainsFunc(f.Parts, (*Part).JudgeIsDown):
		return b.publish(ctx, w, Event{Cause: Updated, File: f.withoutJudgeFailures()}, nil)
	}
	return nil
}

// isCurrent reports whether a file is loaded under the rules in force.
func (b *Bests) isCurrent(f *File) bool {
	return f != nil && f.Unloadable == "" && !b.registry.State().HasOtherRules(f.Loaded.Info)
}

// CheckSettings is a registry.Check. It loads each file whose scoring options would
// change, since only its game can tell whether they are sound.
func (b *Bests) CheckSettings(ctx context.Context, current, next *registry.State) error {
	if current.Config.Revision() == next.Config.Revision() {
		return nil
	}
	for _, f := range b.Files() {
		before := current.Tuning(f.Key)
		after := next.Tuning(f.Key)
		if after.Strategy != before.Strategy {
			if err := next.CheckStrategy(after.Strategy); err != nil {
				return fmt.Errorf("%w: %w", api.ErrSetting, err)
			}
		}
		if reflect.DeepEqual(before.Options, after.Options) {
			continue
		}
		if _, err := problemfile.Load(ctx, f.Game, f.Loaded.File, after.Options); err != nil {
			// The setting is at fault, so the error must not be problemfile.ErrUnusable.
			return cmp.Or(ctx.Err(), fmt.Errorf("%w: games.%s.options: %s", api.ErrSetting, f.Key.Game, err.Error()))
		}
	}
	return nil
}
