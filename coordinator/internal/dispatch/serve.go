package dispatch

import (
	"context"
	"errors"
	"sync"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/wire"
)

// Serve starts to answer workers and to save the populations. Both go on until
// stop is called, which returns when they have ended.
func (d *Dispatcher) Serve(conn *queue.Conn) (stop func(), err error) {
	ctx, cancel := context.WithCancel(context.Background())
	var background sync.WaitGroup
	var waits []func()
	started := func(wait func(), failure error) {
		err = errors.Join(err, failure)
		if failure == nil {
			waits = append(waits, wait)
		}
	}
	d.with(func(s *state) { s.conn = conn })
	started(queue.Heartbeats.Serve(ctx, conn, func(ctx context.Context, heartbeat wire.Heartbeat) (wire.HeartbeatReply, error) {
		return d.heartbeat(queue.Sender(ctx), heartbeat)
	}))
	started(queue.Reports.Serve(ctx, conn, func(ctx context.Context, report wire.Report) (wire.ReportReply, error) {
		return d.report(queue.Sender(ctx), report)
	}))
	started(queue.Claims.Serve(ctx, conn, func(ctx context.Context, claim wire.Claim) (wire.Receipt, error) {
		return d.claimFrom(ctx, queue.Sender(ctx), claim, &background)
	}))
	started(queue.SolverInputs.Serve(ctx, conn, func(ctx context.Context, request wire.SolverInputRequest) (wire.SolverInput, error) {
		return d.solverInput(ctx, queue.Sender(ctx), request)
	}))
	started(queue.Inventories.Serve(ctx, conn, d.Needs))
	started(queue.Sources.Serve(ctx, conn, d.source))
	started(queue.Packages.Serve(ctx, conn, d.findPackage))
	started(queue.Contents.Serve(ctx, conn, d.content))
	background.Go(func() { d.saveRegularly(ctx) })

	stop = func() {
		cancel()
		for _, wait := range waits {
			wait()
		}
		background.Wait()
		// The jobs that were left in this queue must take no slots in the next.
		d.with(func(s *state) {
			s.conn = nil
			s.resend = nil
			for _, w := range s.workers {
				s.dropWorker(w, s.untrack)
			}
		})
	}
	if err != nil {
		stop()
		return nil, err
	}
	return stop, nil
}

func (d *Dispatcher) source(ctx context.Context, ref wire.Ref) (wire.Source, error) {
	key := records.KeyOf(ref)
	if f := d.bests.File(key); f != nil && f.Revision() == ref.Revision && f.Unloadable == "" {
		return wire.Source{File: f.Loaded.File, Part: ref.Part, Options: f.Loaded.Options}, nil
	}
	source, err := d.store.Source(ctx, key, ref.Revision)
	if errors.Is(err, records.ErrNotFound) {
		err = errors.New("this farm has no such revision")
	}
	return wire.Source{File: source.File, Part: ref.Part, Options: source.Options}, err
}

func (d *Dispatcher) findPackage(_ context.Context, request wire.PackageRequest) (plugin.Package, error) {
	if found := d.registry.State().FindPackage(request.Hash); found != nil {
		return *found, nil
	}
	return plugin.Package{}, errors.New("this farm has no such package")
}

// maxContentReads keeps a fleet that wants one large file from filling the memory with
// copies of it. Once the file is on its way, the queue holds one copy for all.
const maxContentReads = 2

func (d *Dispatcher) content(ctx context.Context, request wire.ContentRequest) ([]byte, error) {
	if err := d.contentReads.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer d.contentReads.Release(1)
	return d.store.Content(ctx, request.Hash)
}
