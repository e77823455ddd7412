package coordinator

import (
	"context"
	"slices"

	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// A revoked answer may come back under another origin, or in another spelling.

// echoesRevoked reports whether a solver hands back a stored answer that has been
// revoked since its run began. One that finds the same answer by itself may keep it.
func (c *Coordinator) echoesRevoked(ctx context.Context, p *problem, claim wire.Claim, answer []byte) (bool, error) {
	if !c.mayHaveRevokedStart(p, claim) {
		return false, nil
	}
	return c.isWithdrawn(ctx, p, answer)
}

func (c *Coordinator) mayHaveRevokedStart(p *problem, claim wire.Claim) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if l := c.jobs[claim.Draft.Job]; l != nil && l.run != nil && !l.run.adopted {
		return l.run.start != 0 && l.made.Before(p.purged)
	}
	// After a restart, or once the run has ended, nobody knows when it began.
	return claim.Origin.Ancestor != "" ||
		slices.ContainsFunc(c.solversOf(p.ref.Game, claim.Origin.Strategy), func(s solverBuild) bool { return s.starts })
}

// isWithdrawn reports whether an answer is revoked singly, or is kept from a revoked build.
func (c *Coordinator) isWithdrawn(ctx context.Context, p *problem, answer []byte) (bool, error) {
	hash := hashOf(answer)
	if c.refuses(p.ref, hash, population.Origin{}) {
		return true, nil
	}
	kept, err := c.readLedger(ctx, p.ref)
	return slices.ContainsFunc(kept.Rejects, func(e entry) bool { return e.Hash == hash && e.withdrawn() }), err
}

// spellsWithdrawn is isWithdrawn for an answer from outside, which may have been stored in the game's own form.
func (c *Coordinator) spellsWithdrawn(ctx context.Context, p *problem, answer []byte) (bool, error) {
	if !c.library.Load().records[p.ref.Game].hasRevocations() {
		return false, nil
	}
	withdrawn, err := c.isWithdrawn(ctx, p, answer)
	if withdrawn || err != nil {
		return withdrawn, err
	}
	if rewritten, ok := p.part.Rewrite(answer, p.info.DefaultWeights()); ok {
		return c.isWithdrawn(ctx, p, rewritten)
	}
	return false, nil
}
