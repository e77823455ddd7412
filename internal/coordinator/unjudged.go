package coordinator

import (
	"context"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// judgedLedger reads a problem's ledger, less what is revoked. If a program without
// these rules restored it, its answers are judged first. The caller has the file's turn.
func (c *Coordinator) judgedLedger(ctx context.Context, p *problem) (ledger, error) {
	stored, err := c.readLedger(ctx, p.ref)
	if err != nil {
		return stored, err
	}
	if !stored.Unjudged {
		return c.refile(ctx, p, stored)
	}
	checked, disputed, err := c.judgeLedger(ctx, p, stored, func(e entry) ([]byte, error) { return c.readAnswer(ctx, p.ref, e) })
	if err != nil {
		return ledger{}, err
	}
	if disputed > 0 {
		c.log.Info("restored answers have other scores than their backup gave", "problem", p.ref.String(), "answers", disputed)
	}
	return checked, c.store.Write(ctx, put(ledgersTable, ledgerKey(p.ref), checked))
}

// judgeLedger puts the judge's word in place of a ledger's own, and counts the
// answers on which they differ. It keeps every answer, with its origin and time.
func (c *Coordinator) judgeLedger(ctx context.Context, p *problem, given ledger, answerOf func(entry) ([]byte, error)) (_ ledger, disputed int, _ error) {
	verdicts := map[string]entry{}
	for _, e := range distinct(given.entries()) {
		answer, err := answerOf(e)
		if err != nil {
			return ledger{}, 0, err
		}
		again, err := c.judgeAgain(ctx, p, judged{e, answer})
		if err != nil {
			return ledger{}, 0, err
		}
		if !again.withdrawn() && !e.withdrawn() && (again.Score != e.Score || again.valid() != e.valid()) {
			disputed++
		}
		again.Judged = e.Judged
		verdicts[e.Hash] = again.entry
	}
	verdict := func(e entry) entry { return verdicts[e.Hash] }
	checked := ledger{History: mapEach(given.History, verdict), RunnersUp: mapEach(given.RunnersUp, verdict), Rejects: mapEach(given.Rejects, verdict)}
	if !checked.inOrder(p.info.Direction) {
		checked = arranged(checked.entries(), p.info.Direction)
	}
	return checked, disputed, nil
}

// distinct keeps the first entry of each answer.
func distinct(entries []entry) []entry {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool {
		repeated := seen[e.Hash]
		seen[e.Hash] = true
		return repeated
	})
}

func (e entry) valid() bool { return e.Fault == "" }

// bestFirst orders valid entries.
func bestFirst(direction games.Direction) func(a, b entry) int {
	return func(a, b entry) int {
		switch {
		case direction.Better(a.Score, b.Score):
			return -1
		case direction.Better(b.Score, a.Score):
			return 1
		}
		return 0
	}
}

// inOrder reports whether each entry is where a ledger would put it.
func (l ledger) inOrder(direction games.Direction) bool {
	history := slices.Clone(l.History)
	slices.Reverse(history)
	return !slices.ContainsFunc(l.Rejects, entry.valid) &&
		!slices.ContainsFunc(slices.Concat(history, l.RunnersUp), func(e entry) bool { return !e.valid() }) &&
		slices.IsSortedFunc(history, bestFirst(direction)) &&
		(len(l.RunnersUp) == 0 || len(history) > 0 && slices.IsSortedFunc(slices.Concat(history[:1], l.RunnersUp), bestFirst(direction)))
}

// arranged makes a ledger that has room for all of some entries. Of those with
// the best score, the first is the best. The next answers bring it back within keep.*.
func arranged(entries []entry, direction games.Direction) (l ledger) {
	for _, e := range distinct(entries) {
		if e.valid() {
			l.RunnersUp = append(l.RunnersUp, e)
		} else {
			l.Rejects = append(l.Rejects, e)
		}
	}
	byTime := func(a, b entry) int { return a.Judged.Compare(b.Judged) }
	slices.SortStableFunc(l.Rejects, byTime)
	if len(l.RunnersUp) == 0 {
		return l
	}
	slices.SortStableFunc(l.RunnersUp, bestFirst(direction))
	best := l.RunnersUp[0]
	l.RunnersUp = l.RunnersUp[1:]
	for _, e := range slices.SortedStableFunc(slices.Values(l.RunnersUp), byTime) {
		led := l.best() == nil || direction.Better(e.Score, l.best().Score)
		if led && e.Judged.Before(best.Judged) && direction.Better(best.Score, e.Score) {
			l.History = append(l.History, e)
		}
	}
	l.History = append(l.History, best)
	return l
}
