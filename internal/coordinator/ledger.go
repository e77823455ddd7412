package coordinator

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/configs"
	"github.com/evofarm/evofarm/internal/population"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/wire"
)

// A ledger lists the judged answers that are kept for one revision of a
// problem. The lesser ones are kept because a change of rules may promote them.
type ledger struct {
	// History has the bests in the order found, thinned. The last is the best.
	History []entry
	// RunnersUp are the next highest, and then the best of each other solver build. The best is first.
	RunnersUp []entry
	// Rejects are the latest invalid answers.
	Rejects []entry
	// Unjudged marks one from a backup, whose scores no judge here has confirmed.
	Unjudged bool `cbor:",omitempty"`
}

// An entry is the judge's word on one answer.
type entry struct {
	Hash    string
	Score   int64
	Outcome string
	// Fault says why the answer is invalid, and is empty if it is valid.
	Fault  string
	Origin population.Origin
	Judged time.Time
}

func (l ledger) best() *entry {
	if len(l.History) == 0 {
		return nil
	}
	return &l.History[len(l.History)-1]
}

// entries lists all that is kept, with the best first. Some may repeat.
func (l ledger) entries() []entry {
	history := slices.Clone(l.History)
	slices.Reverse(history)
	return slices.Concat(history, l.RunnersUp, l.Rejects)
}

func (l ledger) has(hash string) bool {
	return slices.ContainsFunc(l.entries(), func(e entry) bool { return e.Hash == hash })
}

// with returns the ledger with an entry in its place, if it earns one.
func (l ledger) with(e entry, direction games.Direction, keep configs.Keep) ledger {
	if e.valid() {
		// It may have been revoked with another build, or have outlasted the judge.
		l.Rejects = slices.DeleteFunc(slices.Clone(l.Rejects), func(reject entry) bool { return reject.Hash == e.Hash })
	}
	best := l.best()
	switch {
	case l.has(e.Hash):
	case e.Fault != "":
		l.Rejects = slices.Concat(l.Rejects, []entry{e})
		l.Rejects = l.Rejects[max(0, len(l.Rejects)-keep.Rejects):]
	case best == nil:
		l.History = []entry{e}
	case direction.Better(e.Score, best.Score):
		l.RunnersUp = trimmed(ranked(l.RunnersUp, *best, direction), e, keep)
		l.History = thinned(slices.Concat(l.History, []entry{e}), keep.History)
	default:
		l.RunnersUp = trimmed(ranked(l.RunnersUp, e, direction), *best, keep)
	}
	return l
}

func ranked(ranking []entry, e entry, direction games.Direction) []entry {
	place := slices.IndexFunc(ranking, func(other entry) bool { return direction.Better(e.Score, other.Score) })
	if place < 0 {
		place = len(ranking)
	}
	return slices.Insert(slices.Clone(ranking), place, e)
}

// trimmed keeps, beyond the highest, the best of each build that would have none
// left if the others were revoked. The farm's own strategies count as one build.
func trimmed(ranking []entry, best entry, keep configs.Keep) (kept []entry) {
	seen := map[string]bool{best.Origin.Build: true}
	for i, e := range ranking {
		if i < keep.RunnersUp || !seen[e.Origin.Build] && len(kept) < keep.RunnersUp+keep.Builds {
			kept = append(kept, e)
		}
		seen[e.Origin.Build] = true
	}
	return kept
}

// thinned drops the entries that leave the smallest gaps in time, so that what
// remains still shows the whole run. The last entry always stays.
func thinned(history []entry, limit int) []entry {
	gapWithout := func(i int) time.Duration { return history[i+1].Judged.Sub(history[i-1].Judged) }
	for len(history) > max(1, limit) {
		drop := 0
		for i := 1; i < len(history)-1; i++ {
			if drop == 0 || gapWithout(i) < gapWithout(drop) {
				drop = i
			}
		}
		history = slices.Delete(history, drop, drop+1)
	}
	return history
}

func (c *Coordinator) readLedger(ctx context.Context, ref wire.Ref) (ledger, error) {
	l, err := read[ledger](ctx, c.store, ledgersTable, ledgerKey(ref))
	if errors.Is(err, store.ErrNotFound) {
		return ledger{}, nil
	}
	return l, err
}

// A judged answer is an entry with its bytes.
type judged struct {
	entry
	answer []byte
}

// enter works out a problem's ledger with some more answers in it, and the
// changes that store it. The old ledger is read from the store, not remembered,
// because a write that reported failure may yet have happened.
func (c *Coordinator) enter(ctx context.Context, p *problem, answers ...judged) (ledger, []store.Change, error) {
	before, err := c.judgedLedger(ctx, p)
	if err != nil {
		return ledger{}, nil, err
	}
	after := before
	for _, answer := range answers {
		after = after.with(answer.entry, p.info.Direction, c.config().Keep)
	}
	changes := []store.Change{put(ledgersTable, ledgerKey(p.ref), after)}
	for _, answer := range answers {
		if after.has(answer.Hash) && !before.has(answer.Hash) {
			changes = append(changes, put(answersTable, answerKey(p.ref, answer.Hash), answer.answer))
		}
	}
	for _, e := range before.entries() {
		if !after.has(e.Hash) {
			changes = append(changes, erase(answersTable, answerKey(p.ref, e.Hash)))
		}
	}
	return after, changes, nil
}
