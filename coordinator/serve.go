package coordinator

import (
	"context"
	"errors"
	"time"

	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/wire"
)

// saveInterval is how much of the populations' progress a crash may cost.
const saveInterval = 3 * time.Second

// Serve starts to answer workers and to save the populations. Both go on until
// stop is called, which returns when they have ended.
func (c *Coordinator) Serve(conn *queue.Conn) (stop func(), err error) {
	ctx, cancel := context.WithCancel(context.Background())
	saverDone := make(chan struct{})
	waits := []func(){func() { <-saverDone }}
	started := func(wait func(), failure error) {
		if err = errors.Join(err, failure); failure == nil {
			waits = append(waits, wait)
		}
	}
	started(queue.Hellos.Serve(ctx, conn, c.greet))
	started(queue.Sources.Serve(ctx, conn, c.source))
	started(queue.Claims.Serve(ctx, conn, c.Claim))
	started(queue.Results.Serve(ctx, conn, c.collect))
	go func() {
		defer close(saverDone)
		c.saveRegularly(ctx)
	}()

	stop = func() {
		cancel()
		for _, wait := range waits {
			wait()
		}
		c.forgetWorkers()
	}
	if err != nil {
		stop()
		return nil, err
	}
	return stop, nil
}

func (c *Coordinator) saveRegularly(ctx context.Context) {
	for pause := saveInterval; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		began := time.Now()
		if err := c.Save(ctx); err != nil && ctx.Err() == nil {
			c.log.Warn("cannot save the populations", "error", err)
		}
		// However large the farm, saving takes at most a small share of its time.
		pause = max(saveInterval, 50*time.Since(began))
	}
}

func (c *Coordinator) source(ctx context.Context, ref wire.Ref) (wire.Source, error) {
	source, err := read[sourceRecord](ctx, c.store, sourcesTable, sourceKey(ref))
	if errors.Is(err, store.ErrNotFound) {
		err = errors.New("this farm has no such revision")
	}
	return wire.Source{File: source.File, Part: ref.Part, Options: source.Options}, err
}
