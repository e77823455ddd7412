package coordinator

import (
	"context"
	"errors"
	"slices"

	"github.com/evofarm/evofarm/internal/wire"
)

// A pendingClaim waits for its file's turn. Whoever has the turn settles it.
type pendingClaim struct {
	wire.Claim
	settled bool
	receipt wire.Receipt
	err     error
}

// Claim judges a worker's answer, and returns once it is stored, beaten or
// found invalid. Of the claims that are waiting, the highest is judged first,
// so the others usually need no judge at all.
func (c *Coordinator) Claim(ctx context.Context, claim wire.Claim) (wire.Receipt, error) {
	f := c.file(fileKeyOf(claim.Problem))
	if f == nil || !c.takesClaimsFor(claim.Farm) {
		return wire.Receipt{}, nil
	}
	mine := &pendingClaim{Claim: claim}
	defer c.queueClaim(f, mine)()
	if err := c.takeTurn(ctx, f); err != nil {
		return wire.Receipt{}, err
	}
	defer f.turn.Release(1)
	for !mine.settled {
		next := c.highestRival(f, mine)
		next.receipt, next.err = c.answerClaim(ctx, f, next.Claim)
		next.settled = true
	}
	return mine.receipt, mine.err
}

func (c *Coordinator) queueClaim(f *problemFile, claim *pendingClaim) (withdraw func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f.claims = append(f.claims, claim)
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		f.claims = slices.DeleteFunc(f.claims, func(other *pendingClaim) bool { return other == claim })
	}
}

// highestRival returns the highest open claim on the same problem, which may be
// the claim itself.
func (c *Coordinator) highestRival(f *problemFile, claim *pendingClaim) *pendingClaim {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, rival := range f.claims {
		if !rival.settled && rival.Problem == claim.Problem && f.sheet.Info.Direction.Better(rival.Score, claim.Score) {
			claim = rival
		}
	}
	return claim
}

// answerClaim judges a claim and makes its receipt. The caller has the file's turn.
func (c *Coordinator) answerClaim(ctx context.Context, f *problemFile, claim wire.Claim) (wire.Receipt, error) {
	receipt, err := c.settle(ctx, f, claim)
	if err != nil || !receipt.Settled {
		return receipt, err
	}
	// The store may have gone back to before the claim's revision, whose best the claim may be.
	if !f.record.has(claim.Problem.Revision) {
		return wire.Receipt{}, nil
	}
	return c.acknowledge(ctx, f, claim)
}

// settle offers a claim to the current revision and, if it came late, to its own.
func (c *Coordinator) settle(ctx context.Context, f *problemFile, claim wire.Claim) (wire.Receipt, error) {
	if claim.Draft != nil {
		return c.settleDraft(ctx, f, claim)
	}
	if c.refuses(claim.Problem, hashOf(claim.Answer), claim.Origin) {
		return wire.Receipt{Settled: true}, nil
	}
	if f.shelved != "" {
		return wire.Receipt{}, nil
	}
	var takers []*problem
	if current := f.problem(claim.Problem.Part); current != nil {
		// A solver's lesser answer may be its build's best, and a parent worth having.
		if current.ref == claim.Problem && claim.Origin.Build == "" && !claim.Acknowledged && !c.isNews(current, claim.Score) {
			return wire.Receipt{Settled: true}, nil
		}
		takers = append(takers, current)
	}
	if claim.Problem.Revision != f.record.current().ID {
		earlier, err := c.earlierProblem(ctx, f, claim.Problem)
		if err != nil {
			return wire.Receipt{}, err
		}
		if earlier != nil {
			takers = append(takers, earlier)
		}
	}
	for _, p := range takers {
		answer, err := c.judge(ctx, p, claim.Answer, claim.Origin)
		if failures := c.countJudgeFailure(p, err); failures >= failureLimit && overran(err) {
			// Offered for ever, it would keep the file's turn from all else.
			err = c.record(ctx, p, newReject(claim.Answer, err, claim.Origin))
			return wire.Receipt{Settled: err == nil}, err
		} else if failures > 0 {
			return wire.Receipt{}, nil
		}
		if err == nil {
			err = c.record(ctx, p, answer)
		}
		if err != nil {
			return wire.Receipt{}, err
		}
		if p.ref == claim.Problem && !claim.Acknowledged {
			c.noteVerdict(p, claim, answer.entry)
		}
	}
	return wire.Receipt{Settled: len(takers) > 0}, nil
}

// countJudgeFailure counts a judge's failures in a row, and is 0 unless err is one.
// The claim then stays with its worker, who offers it again, so a problem that
// is set aside comes back as soon as its judge does.
func (c *Coordinator) countJudgeFailure(p *problem, err error) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case errors.Is(err, errJudge):
		p.judgeFailures++
		if p.judgeFailures <= failureLimit {
			c.log.Warn("a claim stays pending", "error", err, "set_aside", p.judgeFailures == failureLimit)
		}
		return p.judgeFailures
	case err == nil && p.judgeFailures > 0:
		p.judgeFailures = 0
		c.wake()
	}
	return 0
}
