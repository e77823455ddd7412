package bests

import (
	"context"
	"errors"
	"fmt"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/wire"
)

// A keptAnswer is an entry of some ledger or backup, and the way to its bytes.
// Even if it is valid, it is Lesser unless it leads somewhere.
type keptAnswer struct {
	records.Entry
	read func() ([]byte, error)
	// needsVerdict means that a change must not go ahead if the judge fails on the answer.
	needsVerdict bool
	// foreign means that the entry's score is for another revision.
	foreign bool
}

// A newVerdict is what the judge now says of a kept answer.
type newVerdict struct {
	records.Entry
	old keptAnswer
	// err is as Answer.Err.
	err error
}

// rejudge judges kept answers for a part, one at a time. It is the only way to
// judge again, for new bytes, options or rules, a revocation, a restore or a dry run.
// It takes any verdict that known has. An answer that the store has lost is left out.
func (b *Bests) rejudge(ctx context.Context, p *Part, kept []keptAnswer, known map[string]newVerdict) ([]newVerdict, error) {
	var verdicts []newVerdict
	stillHangs := false
	for _, old := range kept {
		verdict, isKnown := known[old.Hash]
		switch {
		case isKnown:
		case stillHangs && hadTimedOut(old.Entry):
			// Each would take the whole time limit again, so they are left to RetryRegularly.
			verdict = newVerdict{Entry: old.Entry, err: fmt.Errorf("%w: %w", records.ErrJudge, errOverrun)}
		default:
			data, err := old.read()
			if records.IsLost(err) {
				b.log.Warn("an earlier answer is gone, and cannot be judged again", "problem", p.Ref.String(), "error", err)
				continue
			}
			if err != nil {
				return nil, err
			}
			answer, err := b.judge(ctx, FromUser, p, data, old.Origin)
			if err != nil {
				return nil, err
			}
			stillHangs = stillHangs || hadTimedOut(old.Entry) && timedOut(answer.cause)
			verdict = newVerdict{Entry: answer.Entry, err: answer.cause}
		}
		verdict.old = old
		verdict.old.needsVerdict = old.needsVerdict && !isKnown
		verdict.Lesser = old.Lesser && (verdict.Revoked() || verdict.JudgeFailed())
		verdicts = append(verdicts, verdict)
	}
	return verdicts, nil
}

// checkVerdicts returns the judge's first failure on an answer that needs a verdict.
// A panic or a timeout does not count: it may happen every time, and the file could never change.
func checkVerdicts(verdicts []newVerdict) error {
	for _, v := range verdicts {
		if v.JudgeFailed() && v.old.needsVerdict && !timedOut(v.err) && !errors.Is(v.err, problemfile.ErrPanic) {
			return v.err
		}
	}
	return nil
}

// withVerdicts returns a ledger in which the judged answers have their new
// verdicts and their old times. Those that were asked for and are lost are dropped.
func withVerdicts(ledger records.Ledger, asked []keptAnswer, verdicts []newVerdict, direction games.Direction) records.Ledger {
	updated := map[string]*records.Entry{}
	for _, old := range asked {
		updated[old.Hash] = nil
	}
	for _, v := range verdicts {
		v.Judged = v.old.Judged
		updated[v.Hash] = &v.Entry
	}
	ledger.Unjudged = false
	return ledger.Rewritten(func(e records.Entry) (records.Entry, bool) {
		next, wasAsked := updated[e.Hash]
		if next != nil {
			return *next, true
		}
		return e, !wasAsked
	}).InOrder(direction)
}

// countDisputed counts the answers that the judge scores otherwise than their ledger did.
func countDisputed(verdicts []newVerdict) (count int) {
	for _, v := range verdicts {
		if !v.Revoked() && !v.old.Revoked() && (v.Score != v.old.Score || v.Valid() != v.old.Valid()) {
			count++
		}
	}
	return count
}

func (b *Bests) storedAnswer(ctx context.Context, ref wire.Ref, e records.Entry) keptAnswer {
	return keptAnswer{Entry: e, read: func() ([]byte, error) { return b.store.Answer(ctx, ref, e.Hash) }}
}

// withLedgers returns a file with the stored ledgers of its parts, each made up to date.
func (b *Bests) withLedgers(ctx context.Context, f *File) (*File, error) {
	var parts []*Part
	for _, p := range f.Parts {
		stored, err := b.store.Ledger(ctx, p.Ref)
		if err != nil {
			return nil, err
		}
		next, err := b.upToDate(ctx, f, p.withLedger(stored))
		if err != nil {
			return nil, err
		}
		parts = append(parts, next)
	}
	return f.withParts(parts...), nil
}

// upToDate returns a part whose ledger follows the revocations, and has been judged
// here. It stores nothing: the same is worked out whenever the ledger is read.
func (b *Bests) upToDate(ctx context.Context, f *File, p *Part) (*Part, error) {
	stale := b.staleAnswers(ctx, f, p)
	if len(stale) == 0 && !p.Ledger.Unjudged {
		return p, nil
	}
	verdicts, err := b.rejudge(ctx, p, stale, nil)
	if err == nil {
		err = checkVerdicts(verdicts)
	}
	if err != nil {
		return nil, err
	}
	if disputed := countDisputed(verdicts); disputed > 0 {
		b.log.Info("restored answers have other scores than their backup gave", "problem", p.Ref.String(), "answers", disputed)
	}
	return p.withLedger(withVerdicts(p.Ledger, stale, verdicts, p.Info.Direction)), nil
}

// staleAnswers lists all of an unjudged ledger, and otherwise the answers that
// were revoked, or let back in, since they were judged.
func (b *Bests) staleAnswers(ctx context.Context, f *File, p *Part) (stale []keptAnswer) {
	state := b.registry.State()
	var bests map[string]bool
	for _, e := range p.Ledger.Entries() {
		old := b.storedAnswer(ctx, p.Ref, e)
		revoked := state.IsRevoked(p.Ref, e.Hash, e.Origin.Build)
		switch {
		case p.Ledger.Unjudged:
			old.Lesser = !e.MayBeBest()
			old.needsVerdict = e.Valid()
		case revoked && (e.Valid() || e.JudgeFailed()):
			if bests == nil {
				bests = b.retention(p.Ref).bests(p.Ledger)
			}
			old.Lesser = !bests[e.Hash]
		case !revoked && e.Revoked() && f.Unloadable == "":
		default:
			continue
		}
		stale = append(stale, old)
	}
	return stale
}
