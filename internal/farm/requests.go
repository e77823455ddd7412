package farm

import (
	"context"
	"errors"

	"github.com/evofarm/evofarm/coordinator"
)

// WithWorker calls use while a worker in this process makes the runs that are asked of the farm, and no others.
func (f *Farm) WithWorker(ctx context.Context, threads int, use func(context.Context) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	working := make(chan error, 1)
	go func() {
		defer stop()
		budget := Budget{Threads: threads}
		working <- f.follow(ctx, coordinator.Plan{Only: []string{}, ForRequests: true, Seed: budget.seed()}, budget)
	}()
	err := use(ctx)
	stop()
	if failure := <-working; failure != nil && !errors.Is(failure, context.Canceled) {
		return failure
	}
	return err
}

// WithWorkers calls use with the number of threads that can make the runs which it asks for. A running farm has
// its own workers. A stopped one gets some threads in this process.
func (c Connection) WithWorkers(ctx context.Context, threads int, use func(ctx context.Context, threads int) error) error {
	if c.stopped != nil {
		threads = Budget{Threads: threads}.threads()
		return c.stopped.WithWorker(ctx, threads, func(ctx context.Context) error { return use(ctx, threads) })
	}
	status, err := c.Status(ctx)
	if err != nil {
		return err
	}
	if status.Threads == 0 {
		return errors.New("the farm has no worker; start one with --allow-commands")
	}
	return use(ctx, status.Threads)
}
