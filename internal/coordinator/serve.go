package coordinator

import (
	"context"
	"errors"
	"sync"

	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/store"
	"github.com/evofarm/evofarm/internal/wire"
)

// Serve starts to answer workers and to save the populations. Both go on until
// stop is called, which returns when they have ended.
func (c *Coordinator) Serve(conn *queue.Conn) (stop func(), err error) {
	ctx, cancel := context.WithCancel(context.Background())
	var background sync.WaitGroup
	waits := []func(){background.Wait}
	started := func(wait func(), failure error) {
		if err = errors.Join(err, failure); failure == nil {
			waits = append(waits, wait)
		}
	}
	started(queue.Hellos.Serve(ctx, conn, c.greet))
	started(queue.Sources.Serve(ctx, conn, c.source))
	started(queue.Packages.Serve(ctx, conn, c.servePackage))
	started(queue.Pieces.Serve(ctx, conn, (&slicer{read: c.content, files: map[string]*slicedFile{}}).piece))
	started(queue.Claims.Serve(ctx, conn, c.Claim))
	started(queue.Inventories.Serve(ctx, conn, c.Needs))
	started(queue.Results.Serve(ctx, conn, c.collect))
	started(queue.Briefs.Serve(ctx, conn, c.brief))
	started(queue.Solved.Serve(ctx, conn, c.solved))
	background.Go(func() { c.saveRegularly(ctx) })
	background.Go(func() { c.retryJudging(ctx) })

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

// forgetWorkers ends the farm's dealings with a queue, so that the jobs that
// were left in it take up no slots on the next.
func (c *Coordinator) forgetWorkers() {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.workers)
	clear(c.jobs)
}

func (c *Coordinator) source(ctx context.Context, ref wire.Ref) (wire.Source, error) {
	source, err := c.readSource(ctx, fileKeyOf(ref), ref.Revision)
	if errors.Is(err, store.ErrNotFound) {
		err = errors.New("this farm has no such revision")
	}
	return wire.Source{File: source.File, Part: ref.Part, Options: source.Options}, err
}
