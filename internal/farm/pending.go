package farm

import (
	"context"

	"github.com/evofarm/evofarm/internal/worker"
)

// judgePending settles the claims that stopped workers left in the data folder.
// One that cannot be settled now stays there.
func (f *Farm) judgePending(ctx context.Context) error {
	outbox, err := worker.OpenOutbox(f.options.path(outboxFolder), f.options.Log)
	if err != nil {
		return err
	}
	if err := outbox.Deliver(ctx, f.Coordinator); err != nil && ctx.Err() == nil {
		f.options.Log.Warn("a claim stays pending", "error", err)
	}
	return outbox.Close()
}
