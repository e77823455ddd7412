// Package abandon stops waiting for a call that cannot be cancelled, such as a blocked read.
package abandon

import "context"

// Call returns what work returns, or ctx.Err() as soon as ctx ends. In that case
// work goes on in its own goroutine, and its result is dropped.
func Call[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var value T
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		value, err = work()
	}()
	select {
	case <-done:
		return value, err
	case <-ctx.Done():
		var zero T
		return zero, ctx.Err()
	}
}

// Run is Call for work that returns only an error.
func Run(ctx context.Context, work func() error) error {
	_, err := Call(ctx, func() (struct{}, error) { return struct{}{}, work() })
	return err
}
