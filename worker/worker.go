// Package worker takes jobs, runs their strategies, and holds on to each best
// that they find until the coordinator has stored it. It speaks only NATS.
//
// worker.go and heartbeat.go keep it in the farm. job.go runs every job, with the
// runner in strategy.go or solver.go. problems.go and packages.go cache what jobs
// name, outbox*.go keep the claims on disk, and sender.go sends them.
//
// This package is not part of the released API.
package worker

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/wire"
)

// Options are what a worker is made of.
type Options struct {
	Conn   *queue.Conn
	Games  problemfile.Catalogue
	Outbox *Outbox
	// Host installs pushed games. It may be nil only if the farm has none.
	Host *plugin.Host
	// Threads is how many jobs run at once.
	Threads int
	// Overrun, unless zero, is how long a job may go on once its time is up.
	Overrun time.Duration
	// CanRestart makes Run end with ErrStuck once a game has hung. Otherwise
	// the hung job keeps its core, and the slot goes on beside it.
	CanRestart bool
	Log        *slog.Logger
}

// ErrStuck means that a game has hung, and that only a new process gets its core back.
var ErrStuck = errors.New("a game is stuck in a job")

type worker struct {
	Options
	id           string
	capabilities wire.Capabilities
	packages     *packageCache
	problems     *problemCache
	runs         *runFolders
	live         *search.Live
	// megabytes is the memory for its solvers.
	megabytes int
	// diskFailing tells that the outbox has failed to write a claim, and has not caught up.
	diskFailing atomic.Bool

	// stop ends Run early.
	stop context.CancelCauseFunc
	// sidelined is as the latest reply to a heartbeat said.
	sidelined atomic.Bool

	mu      sync.Mutex
	running map[string]heldJob
}

const (
	// stopGrace is how long a stopping worker has to send what it holds. What
	// is left stays in the outbox for the next start.
	stopGrace = 800 * time.Millisecond
	// retryPause separates attempts while the queue or the coordinator is away.
	retryPause = 500 * time.Millisecond
)

// Run works until ctx ends, and then returns within a second. It outlasts any
// absence of the queue or the coordinator. Its only error is ErrStuck.
func Run(ctx context.Context, options Options) error {
	w := &worker{Options: options, id: newID(), running: map[string]heldJob{}, capabilities: wire.CapabilitiesFor(options.Games.Infos())}
	ctx, w.stop = context.WithCancelCause(ctx)
	defer w.stop(nil)
	if w.Host != nil && w.Host.AllowCommands {
		w.capabilities.Commands = true
		w.runs = newRunFolders(w.Outbox)
		w.megabytes = machineMegabytes()
	}
	w.live = search.NewLive(w.Threads)
	w.packages = newPackageCache(w.Conn, w.Host)
	w.problems = newProblemCache(w.Conn, w.Games, w.packages)

	// Searches end with ctx, and messages a little later, with sendCtx.
	sendCtx, stopSending := context.WithCancel(context.WithoutCancel(ctx))
	defer stopSending()
	var slots, helpers sync.WaitGroup
	for range w.Threads {
		slots.Go(func() { w.fillSlot(ctx, sendCtx) })
	}
	helpers.Go(func() { w.sendHeartbeats(ctx) })
	helpers.Go(func() { w.deliverAsFound(ctx, sendCtx) })
	helpers.Go(func() { w.adoptRegularly(ctx) })
	helpers.Go(func() { w.writeRegularly(ctx) })
	helpers.Go(func() { w.thinRegularly(ctx) })

	<-ctx.Done()
	defer time.AfterFunc(stopGrace, stopSending).Stop()
	stopped := make(chan struct{})
	go func() {
		slots.Wait()
		close(stopped)
	}()
	select {
	case <-stopped:
	case <-sendCtx.Done(): // A game that is stuck in a step cannot be made to stop.
	}
	helpers.Wait()
	w.deliverLast(sendCtx)
	// If this is lost, the coordinator drops the worker after wire.SilenceLimit.
	_, _ = queue.Heartbeats.Call(sendCtx, w.Conn, wire.Heartbeat{Worker: w.id, Leaving: true})
	if errors.Is(context.Cause(ctx), ErrStuck) {
		return ErrStuck
	}
	return nil
}

func newID() string {
	host, err := os.Hostname()
	if err != nil {
		host = "worker"
	}
	return fmt.Sprintf("%s-%s", host, strings.ToLower(rand.Text()[:4]))
}

// adoptionInterval is how long the bests of a dead worker may wait for a neighbour.
const adoptionInterval = 3 * time.Second

func (w *worker) adoptRegularly(ctx context.Context) {
	var adoption condition
	for pause(ctx, adoptionInterval); ctx.Err() == nil; pause(ctx, adoptionInterval) {
		if err := w.Outbox.adoptOrphans(); adoption.changesTo(err) && err != nil {
			w.Log.Warn("cannot take over the bests of other workers", "error", err)
		}
	}
}

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}
