package coordinator

import (
	"context"
	"errors"

	"github.com/evofarm/evofarm/internal/codec"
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
	checked, disputed, err := c.judgeLedger(ctx, p, stored, func(e entry) ([]byte, error) { return c.readAnswer(ctx, p.ref, e) }, true)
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
// The ledger is of the problem's own revision, or else holds answers to others.
func (c *Coordinator) judgeLedger(ctx context.Context, p *problem, given ledger, answerOf func(entry) ([]byte, error), own bool) (_ ledger, disputed int, _ error) {
	verdicts := map[string]entry{}
	for _, e := range distinct(given.entries()) {
		answer, err := answerOf(e)
		if err != nil {
			return ledger{}, 0, err
		}
		e.Lesser = !e.mayBeBest()
		again, err := c.judgeAgain(ctx, p, judged{e, answer}, own && e.valid())
		if err != nil {
			return ledger{}, 0, err
		}
		if !again.withdrawn() && !e.withdrawn() && (again.Score != e.Score || again.valid() != e.valid()) {
			disputed++
		}
		again.Judged = e.Judged
		verdicts[e.Hash] = again.entry
	}
	checked := given.mapped(func(e entry) entry { return verdicts[e.Hash] })
	checked.Unjudged = false
	if !checked.inOrder(p.info.Direction) {
		checked = arranged(checked.entries(), p.info.Direction)
	}
	return checked, disputed, nil
}

// enter works out a problem's ledger before and after some more answers join it.
// The old ledger is read from the store, not remembered, because a write that
// reported failure may yet have happened.
func (c *Coordinator) enter(ctx context.Context, p *problem, entries ...entry) (before, after ledger, err error) {
	if before, err = c.judgedLedger(ctx, p); err != nil {
		return ledger{}, ledger{}, err
	}
	if after, err = c.measured(ctx, p.ref, before); err != nil {
		return ledger{}, ledger{}, err
	}
	retention := c.retention(p.ref)
	for _, e := range entries {
		after = after.with(e, p.info.Direction, retention.keep)
	}
	return before, retention.bounded(after), nil
}

// measured fills in the sizes that a stored ledger lacks.
func (c *Coordinator) measured(ctx context.Context, ref wire.Ref, l ledger) (ledger, error) {
	sizes := map[string]int{}
	for _, e := range distinct(l.entries()) {
		sizes[e.Hash] = e.Size
		if e.Size > 0 {
			continue
		}
		answer, err := c.readAnswer(ctx, ref, e)
		if err != nil && !isLost(err) {
			return ledger{}, err
		}
		sizes[e.Hash] = len(answer)
	}
	return l.mapped(func(e entry) entry {
		e.Size = sizes[e.Hash]
		return e
	}), nil
}

// replaceLedger returns the changes that store a ledger, and erase the answers that it no longer names.
func replaceLedger(ref wire.Ref, before, after ledger) []store.Change {
	changes := []store.Change{put(ledgersTable, ledgerKey(ref), after)}
	kept := after.hashes()
	for _, e := range distinct(before.entries()) {
		if !kept[e.Hash] {
			changes = append(changes, erase(answersTable, answerKey(ref, e.Hash)))
		}
	}
	return changes
}

// isLost reports whether a read failed because the value is missing or damaged.
func isLost(err error) bool {
	return errors.Is(err, store.ErrNotFound) || errors.Is(err, codec.ErrDamaged)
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
