package coordinator

import (
	"context"
	"errors"
)

// retryJudging gives the judge another try at each kept answer on which it failed,
// since a judge that was slow or down must not cost a revision its best.
func (c *Coordinator) retryJudging(ctx context.Context) {
	for _, f := range c.sortedFiles() {
		if err := c.retryFile(ctx, f); err != nil && ctx.Err() == nil {
			c.log.Warn("cannot judge again the answers on which the judge failed", "problem", f.key.String(), "error", err)
		}
	}
}

// retryFile is retryJudging for one file, whose turn the caller does not have.
func (c *Coordinator) retryFile(ctx context.Context, f *problemFile) error {
	c.mu.Lock()
	problems := f.problems
	c.mu.Unlock()
	for _, p := range problems {
		kept, err := c.readLedger(ctx, p.ref)
		if err != nil {
			return err
		}
		for _, e := range kept.only(entry.judgeFailed).Rejects {
			if err := c.retryAnswer(ctx, f, p, e); err != nil && !isLost(err) && !errors.Is(err, errJudge) {
				return err
			}
		}
	}
	return nil
}

// retryAnswer judges outside the file's turn, on a copy of the problem, because the judge may hang again.
func (c *Coordinator) retryAnswer(ctx context.Context, f *problemFile, p *problem, e entry) error {
	var twin *problem
	var answer []byte
	err := c.inTurn(ctx, f, func() (err error) {
		if f.shelved != "" {
			return nil
		}
		if answer, err = c.readAnswer(ctx, p.ref, e); err == nil {
			twin, err = c.earlierProblem(ctx, f, p.ref)
		}
		return err
	})
	if err != nil || twin == nil {
		return err
	}
	verdict, err := c.judge(ctx, twin, answer, e.Origin)
	if err != nil {
		return err
	}
	return c.inTurn(ctx, f, func() error {
		// A new revision has judged the answer for itself, and a revocation overrules the verdict.
		if f.problem(p.ref.Part) != p || c.refuses(p.ref, e.Hash, e.Origin) {
			return nil
		}
		return c.record(ctx, p, verdict)
	})
}
