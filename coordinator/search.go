package coordinator

import (
	"context"
	"sync"

	"github.com/evofarm/evofarm/coordinator/internal/dispatch"
	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/wire"
)

// A Plan says what Dispatch works on.
type Plan = dispatch.Plan

// Serve starts to answer workers, to save the populations, and to judge again the answers on
// which the judge failed. All go on until stop is called, which returns when they have ended.
func (c *Coordinator) Serve(conn *queue.Conn) (stop func(), err error) {
	stopDispatcher, err := c.dispatcher.Serve(conn)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	var retrying sync.WaitGroup
	retrying.Go(func() { c.bests.RetryRegularly(ctx) })
	return func() {
		cancel()
		stopDispatcher()
		retrying.Wait()
	}, nil
}

// Dispatch keeps every worker slot supplied with a job, until ctx ends or the plan is done.
func (c *Coordinator) Dispatch(ctx context.Context, conn *queue.Conn, plan Plan) {
	c.dispatcher.Run(ctx, conn, plan)
}

// Claim judges an answer from an outbox, and returns once it is stored, beaten or found invalid.
func (c *Coordinator) Claim(ctx context.Context, claim wire.Claim) (wire.Receipt, error) {
	return c.dispatcher.Claim(ctx, claim)
}

// Needs tells an outbox what to do with the answers that it holds.
func (c *Coordinator) Needs(ctx context.Context, inventory wire.Inventory) (wire.Needs, error) {
	return c.dispatcher.Needs(ctx, inventory)
}

// JudgeCandidates judges what the tuner has learnt since its last answers. It is for the end of a run, after Dispatch.
func (c *Coordinator) JudgeCandidates(ctx context.Context) error {
	return c.dispatcher.JudgeCandidates(ctx)
}

// Save stores the populations that have changed.
func (c *Coordinator) Save(ctx context.Context) error { return c.dispatcher.Save(ctx) }
