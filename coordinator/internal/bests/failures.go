package bests

import (
	"context"

	"github.com/evofarm/evofarm/coordinator/internal/records"
)

// There is one rule for a judge that fails: the answer is stored without a score,
// and is judged again until it has a verdict.

const (
	// maxFailuresInARow is how many offers the judge may fail on before the problem gets no more jobs.
	maxFailuresInARow = 3
	// maxUnscored is how many of the answers that wait for a verdict are exempt from keep.*.
	maxUnscored = 32
)

// JudgeIsDown reports whether the part should get no jobs until its judge works again.
func (p *Part) JudgeIsDown() bool { return p.judgeFailures >= maxFailuresInARow }

// withUnscoredBounded marks as Lesser the answers without a verdict that are beyond
// maxUnscored. It spares the earliest, which may be a restored best, and the latest.
func withUnscoredBounded(ledger records.Ledger) records.Ledger {
	waiting := unscored(ledger, false)
	if len(waiting) <= maxUnscored {
		return ledger
	}
	beyond := records.Ledger{Rejects: waiting[maxUnscored/2 : len(waiting)-maxUnscored/2]}
	return ledger.Rewritten(func(e records.Entry) (records.Entry, bool) {
		e.Lesser = e.Lesser || beyond.Has(e.Hash)
		return e, true
	})
}

// unscored lists the answers on which the judge failed. The Lesser ones are listed only if asked for.
func unscored(ledger records.Ledger, lesserToo bool) (entries []records.Entry) {
	for _, e := range ledger.Rejects {
		if e.JudgeFailed() && (lesserToo || !e.Lesser) {
			entries = append(entries, e)
		}
	}
	return entries
}

// countFailures is for a part that is not published yet.
func (p *Part) countFailures(answers []Answer, sender Sender) {
	for _, a := range answers {
		switch {
		case !a.JudgeFailed():
			p.judgeFailures = 0
		case sender != fromRetry && !a.judgeWorks:
			p.judgeFailures++
		}
	}
}

// findWhoFailed follows a failure on a solver's output, which may be half written
// and crash a judge that is otherwise sound. If the judge can score the best, and
// crashes on the output twice, the output is kept only as an invalid one is. With no best,
// nothing shows that the judge works, so the output waits for a verdict.
func (b *Bests) findWhoFailed(ctx context.Context, p *Part, failed Answer) (Answer, error) {
	best := p.Best()
	if best != nil {
		data, err := b.store.Answer(ctx, p.Ref, best.Hash)
		if err != nil {
			return failed, ctx.Err()
		}
		again, err := b.judge(ctx, FromWorker, p, data, best.Origin)
		if err != nil || again.JudgeFailed() {
			return failed, err
		}
	}
	// A better answer may simply take longer to judge.
	if !timedOut(failed.cause) {
		var err error
		if failed, err = b.judge(ctx, FromWorker, p, failed.Data, failed.Origin); err != nil {
			return failed, err
		}
		failed.Lesser = best != nil && failed.JudgeFailed() && !timedOut(failed.cause)
	}
	failed.judgeWorks = true
	return failed, nil
}
