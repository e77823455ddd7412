package coordinator

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// An offer is what a backup has for one part of one of the farm's revisions.
type offer struct {
	// own is the ledger of the same revision, and others the answers to the rest.
	own    ledger
	others []entry
	// readers has the way to each answer in the backup, by hash.
	readers map[string]func(hash string) ([]byte, error)
	learnt  *populationRecord
}

func (o offer) answer(e entry) ([]byte, error) { return o.readers[e.Hash](e.Hash) }

// offerFor includes other revisions only for the current one of a problem that the farm had.
func (r *restoration) offerFor(ref wire.Ref, current bool) (offer, error) {
	o := offer{readers: map[string]func(string) ([]byte, error){}}
	latest := r.archived.Current().ID
	takesOthers := current && r.file.record.has(ref.Revision)
	for _, revision := range slices.Backward(r.archived.Revisions) {
		isOwn := revision.ID == ref.Revision
		wanted := isOwn || takesOthers && (revision.ID == latest || ref.Revision != latest)
		part, present := r.parts[r.file.key.ref(revision.ID, ref.Part)]
		if !wanted || !present {
			continue
		}
		answers, err := part.Read()
		if err != nil {
			return offer{}, err
		}
		offered := restoredLedger(answers.Ledger)
		for _, e := range offered.entries() {
			if _, seen := o.readers[e.Hash]; !seen && !isOwn {
				o.others = append(o.others, e)
			}
			o.readers[e.Hash] = answers.Answer
		}
		if isOwn {
			o.own = offered
		}
	}
	if part := r.parts[ref]; current && part.Population != nil {
		archived, err := part.Population()
		if err != nil {
			return offer{}, err
		}
		o.learnt = new(restoredPopulation(ref.Revision, archived))
	}
	return o, nil
}

// without leaves out the answers that a ledger has. Those to other revisions
// join the rest, dated now: they are judged for this one for the first time.
func (o offer) without(had ledger) (own, others ledger) {
	known := map[string]bool{}
	news := func(entries []entry) []entry {
		return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool {
			old := known[e.Hash]
			known[e.Hash] = true
			return old
		})
	}
	news(had.entries())
	own.RunnersUp, others.RunnersUp = news(o.own.entries()), news(o.others)
	now := time.Now()
	for i := range others.RunnersUp {
		others.RunnersUp[i].Judged = now
	}
	return own, others
}

// fillPart stores what one part gains. Its problem is nil if this program cannot judge it.
func (r *restoration) fillPart(ctx context.Context, ref wire.Ref, p *problem, o offer) (err error) {
	var before ledger
	if p != nil {
		before, err = r.judgedLedger(ctx, p)
	} else {
		before, err = r.readLedger(ctx, ref)
	}
	if err != nil {
		return err
	}
	own, others := o.without(before)
	news := slices.Concat(own.RunnersUp, others.RunnersUp)
	whole := len(before.entries())+len(others.RunnersUp) == 0
	if whole {
		own = o.own
	}
	if p != nil {
		var disputed int
		if own, disputed, err = r.judgeLedger(ctx, p, own, o.answer, true); err != nil {
			return err
		}
		if others, _, err = r.judgeLedger(ctx, p, others, o.answer, false); err != nil {
			return err
		}
		r.failed += len(own.only(func(e entry) bool { return e.judgeFailed() && e.mayBeBest() }).Rejects)
		r.disputed += disputed
	}

	after := before
	switch {
	case whole:
		after = own
	case len(news) == 0:
	case p != nil:
		after = arranged(slices.Concat(before.entries(), own.entries(), others.entries()), p.info.Direction)
	default:
		after.RunnersUp = slices.Concat(before.RunnersUp, news)
		after.Unjudged = true
	}
	if err := r.storePart(ctx, ref, o, news, after); err != nil {
		return err
	}
	if p == nil || p != r.file.problem(ref.Part) {
		return r.storeLearning(ctx, ref, o.learnt)
	}

	if r.applyGain(p, after, o.learnt, len(news) > 0) {
		r.gained = true
	}
	for _, e := range distinct(slices.Concat(own.entries(), others.entries())) {
		answer, err := o.answer(e)
		if err != nil {
			return err
		}
		r.adopt(p, judged{e, answer})
	}
	return nil
}

// storePart stores a part's new answers, and then the ledger that names them.
func (r *restoration) storePart(ctx context.Context, ref wire.Ref, o offer, news []entry, after ledger) error {
	// A ledger may be in the store although the file's record lacks its revision. No failure may erase it.
	exists := r.file.record.has(ref.Revision) || len(after.hashes()) > len(news)
	if exists && len(news) == 0 {
		return nil
	}
	writes := r.additions
	if exists {
		writes = &batch{store: r.store}
		defer writes.discard(ctx)
	}
	for _, e := range news {
		answer, err := o.answer(e)
		if err != nil {
			return err
		}
		if err := writes.stage(ctx, put(answersTable, answerKey(ref, e.Hash), answer)); err != nil {
			return err
		}
	}
	r.Answers += len(news)
	if !exists {
		return writes.stage(ctx, put(ledgersTable, ledgerKey(ref), after))
	}
	r.gained = true
	return writes.commit(ctx, put(ledgersTable, ledgerKey(ref), after))
}

// storeLearning gives a population to a part that is not being searched, unless it has one.
func (r *restoration) storeLearning(ctx context.Context, ref wire.Ref, learnt *populationRecord) error {
	if learnt == nil {
		return nil
	}
	if _, err := r.store.Get(ctx, populationsTable, populationKey(ref)); !errors.Is(err, store.ErrNotFound) {
		return err
	}
	change := put(populationsTable, populationKey(ref), *learnt)
	if !r.file.record.has(ref.Revision) {
		return r.additions.stage(ctx, change)
	}
	r.gained = true
	return r.store.Write(ctx, change)
}

// applyGain shows a problem's new ledger. It takes a backup's members only with
// something else that is new, so that a second restore does not stir the population.
func (r *restoration) applyGain(p *problem, stored ledger, learnt *populationRecord, changed bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	p.best = stored.best()
	p.history = stored.History
	if changed {
		r.review(r.file)
	}
	if learnt == nil {
		return changed
	}
	if raised := p.learnt.raiseTo(*learnt); !raised && !changed && (len(p.learnt.Members) > 0 || len(learnt.Members) == 0) {
		return false
	}
	byStrategy := map[string][]population.Member{}
	for _, member := range learnt.Members {
		byStrategy[member.Origin.Strategy] = append(byStrategy[member.Origin.Strategy], member)
	}
	for _, strategy := range slices.Sorted(maps.Keys(byStrategy)) {
		r.merge(p, byStrategy[strategy])
	}
	r.purge(p) // The backup may be older than a revocation.
	p.unsaved = true
	return true
}

// raiseTo takes the higher of each pair of counts. A sum would count the same
// work twice, as the backup is often the farm's own.
func (r *populationRecord) raiseTo(other populationRecord) (raised bool) {
	higher := func(own, theirs int64) int64 {
		raised = raised || theirs > own
		return max(own, theirs)
	}
	for strategy, theirs := range other.Work {
		own := r.Work[strategy]
		r.Work[strategy] = Work{higher(own.Steps, theirs.Steps), max(own.CPUSeconds, theirs.CPUSeconds), higher(own.Bests, theirs.Bests)}
	}
	for event, theirs := range other.Copies {
		r.Copies[event] = higher(r.Copies[event], theirs)
	}
	for event, theirs := range other.ParentsMet {
		r.ParentsMet[event] = higher(r.ParentsMet[event], theirs)
	}
	r.Parents = higher(r.Parents, other.Parents)
	return raised
}
