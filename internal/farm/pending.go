package farm

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/evofarm/evofarm/worker"
)

// judgePending settles the claims that this farm's stopped workers left in the
// data folder, and takes back any best that they have and the farm has lost. A
// claim that cannot be settled now stays there.
func (f *Farm) judgePending(ctx context.Context) error {
	outbox, err := worker.OpenOutbox(f.options.path(outboxFolder), f.options.Log)
	if err != nil {
		// On a full disk, the farm's answers must still be readable.
		f.options.Log.Warn("any answers that wait in the data folder stay there for now", "error", err)
		return nil
	}
	if err := outbox.Deliver(ctx, f.Coordinator); err != nil && ctx.Err() == nil {
		f.options.Log.Warn("an answer in the data folder still waits for the judge", "error", err)
	}
	return outbox.Close()
}

// ErrNotStored means that a search has ended with bests that the store may lack.
// The farm has judged them and gives them out, but stores nothing from then on.
var ErrNotStored = errors.New("the farm may not have stored this run's latest bests")

// finishSolve judges what a search has left, and closes its outbox.
func (f *Farm) finishSolve(ctx context.Context, outbox *worker.Outbox, budget Budget) error {
	var deliverErr, err error
	if ctx.Err() == nil {
		// Without an interrupt, there is no time limit for a slow judge or disk.
		deliverErr = outbox.Deliver(ctx, f.Coordinator)
		err = errors.Join(f.JudgeCandidates(ctx), f.Save(ctx))
	}
	if ctx.Err() != nil {
		deliverErr = nil
		err = nil
	}
	unsettled := outbox.Unsettled()
	closeErr := outbox.Close()
	cause := deliverErr
	// A write that the store refused matters only if it left something unsaved, or ended a run in steps early.
	if len(unsettled) > 0 || err != nil || budget.Steps > 0 {
		cause = cmp.Or(cause, f.overlay.Refusal())
	}
	if cause == nil && !errors.Is(closeErr, worker.ErrNotWritten) {
		return errors.Join(err, closeErr)
	}

	// The outbox is not told of these receipts, so its files stay for the next start.
	f.overlay.Hold()
	ctx = context.WithoutCancel(ctx)
	for _, claim := range unsettled {
		if _, err := f.Claim(ctx, claim); err != nil {
			f.options.Log.Warn("an answer could not be judged", "problem", claim.Problem.String(), "error", err)
		}
	}
	notStored := ErrNotStored
	if cause != nil {
		notStored = fmt.Errorf("%w in %s: %w", ErrNotStored, f.options.Config.Data, cause)
	}
	return errors.Join(notStored, closeErr, f.JudgeCandidates(ctx))
}
