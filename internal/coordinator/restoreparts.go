package coordinator

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/evofarm/evofarm/internal/population"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/wire"
)

// An offer is what a backup has for one part of one of the farm's revisions.
type offer struct {
	// own is the ledger of the same revision, and others the answers to the rest.
	own     ledger
	others  []entry
	answers map[string][]byte
	learnt  *populationRecord
}

// offerFor includes other revisions only for the current one of a problem that the farm had.
func (r *restoration) offerFor(ref wire.Ref, current bool) offer {
	o := offer{answers: map[string][]byte{}}
	for _, revision := range slices.Backward(r.archived.Revisions) {
		for _, part := range revision.Parts {
			switch {
			case string(part.Name) != ref.Part:
				continue
			case revision.ID == ref.Revision:
				o.own = restoredLedger(part.Ledger)
				if current && part.Population != nil {
					o.learnt = new(restoredPopulation(ref.Revision, part.Population))
				}
			case current && r.file.record.has(ref.Revision) && (revision.ID == r.archived.Current().ID || ref.Revision != r.archived.Current().ID):
				o.others = append(o.others, restoredLedger(part.Ledger).entries()...)
			}
			maps.Copy(o.answers, part.Answers)
		}
	}
	return o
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

// fillPart works out the changes for one part. Its problem is nil if this program cannot judge it.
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
		answerOf := func(e entry) ([]byte, error) { return o.answers[e.Hash], nil }
		var disputed int
		if own, disputed, err = r.judgeLedger(ctx, p, own, answerOf); err != nil {
			return err
		}
		if others, _, err = r.judgeLedger(ctx, p, others, answerOf); err != nil {
			return err
		}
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
		after.RunnersUp, after.Unjudged = slices.Concat(before.RunnersUp, news), true
	}
	if len(news) > 0 || !r.file.record.has(ref.Revision) {
		r.changes = append(r.changes, put(ledgersTable, ledgerKey(ref), after))
	}
	for _, e := range news {
		r.changes = append(r.changes, put(answersTable, answerKey(ref, e.Hash), o.answers[e.Hash]))
	}
	r.Answers += len(news)

	if p != nil && p == r.file.problem(ref.Part) {
		answers := mapEach(distinct(slices.Concat(own.entries(), others.entries())), func(e entry) judged { return judged{e, o.answers[e.Hash]} })
		r.gains = append(r.gains, gain{p, after, answers, o.learnt})
		return nil
	}
	return r.storeLearning(ctx, ref, o.learnt)
}

// storeLearning gives a population to a part that is not being searched, unless it has one.
func (r *restoration) storeLearning(ctx context.Context, ref wire.Ref, learnt *populationRecord) error {
	if learnt == nil {
		return nil
	}
	_, err := r.store.Get(ctx, populationsTable, populationKey(ref))
	if errors.Is(err, store.ErrNotFound) {
		r.changes = append(r.changes, put(populationsTable, populationKey(ref), *learnt))
	}
	return ignoreNotFound(err)
}

// A gain is what a backup brings to a problem that is being searched.
type gain struct {
	problem *problem
	ledger  ledger
	answers []judged
	learnt  *populationRecord
}

// applyGains shows the new bests, and merges and saves the populations.
func (r *restoration) applyGains(ctx context.Context) (learnt bool, err error) {
	var changed []*problem
	for _, g := range r.gains {
		if r.applyGain(g) {
			changed = append(changed, g.problem)
		}
		for _, answer := range g.answers {
			r.adopt(g.problem, answer)
		}
	}
	r.publish(r.file, r.record, r.file.revision)
	if len(changed) == 0 {
		return false, nil
	}
	// A stopped farm's last save has too little time for a whole backup's populations.
	if err := r.saving.Acquire(ctx, 1); err != nil {
		return true, err
	}
	defer r.saving.Release(1)
	changes := mapEach(changed, func(p *problem) store.Change { return put(populationsTable, populationKey(p.ref), r.checkOut(p)) })
	if err = r.store.Write(ctx, changes...); err != nil {
		r.markUnsaved(changed)
	}
	return true, err
}

// applyGain takes a backup's members only with something else that is new, so
// that a second restore does not stir the population.
func (r *restoration) applyGain(g gain) (changed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	p := g.problem
	p.best, p.history, changed = g.ledger.best(), g.ledger.History, len(g.answers) > 0
	if g.learnt == nil {
		return changed
	}
	if raised := p.learnt.raiseTo(*g.learnt); !raised && !changed && (len(p.learnt.Members) > 0 || len(g.learnt.Members) == 0) {
		return false
	}
	byStrategy := map[string][]population.Member{}
	for _, member := range g.learnt.Members {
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
