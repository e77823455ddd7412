package coordinator

import (
	"context"
	"errors"

	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/wire"
)

// A judged answer is an entry with its bytes.
type judged struct {
	entry
	answer []byte
}

func (c *Coordinator) readLedger(ctx context.Context, ref wire.Ref) (ledger, error) {
	l, err := read[ledger](ctx, c.store, ledgersTable, ledgerKey(ref))
	if errors.Is(err, store.ErrNotFound) {
		return ledger{}, nil
	}
	return l, err
}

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

func (c *Coordinator) readAnswer(ctx context.Context, ref wire.Ref, e entry) ([]byte, error) {
	return read[[]byte](ctx, c.store, answersTable, answerKey(ref, e.Hash))
}

// readBests returns the best answers to some of a file's parts, by part. The
// caller has the file's turn, outside which no best changes.
func (c *Coordinator) readBests(ctx context.Context, parts []*problem) (answers map[string][]byte, err error) {
	answers = map[string][]byte{}
	for _, p := range parts {
		if p.best == nil {
			continue
		}
		if answers[p.ref.Part], err = c.readAnswer(ctx, p.ref, *p.best); err != nil {
			return nil, err
		}
	}
	return answers, nil
}
