// Package worker takes jobs, runs their strategies, and holds on to each best
// that they find until the coordinator has stored it. It speaks only NATS.
//
// It is a part of the evofarm program. Games need only package games.
package worker

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/evofarm/evofarm/internal/catalogue"
	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/wire"
)

// Options are what a worker is made of.
type Options struct {
	Conn   *queue.Conn
	Games  catalogue.Catalogue
	Outbox *Outbox
	// Threads is how many jobs run at once.
	Threads int
	Log     *slog.Logger
}

type worker struct {
	Options
	id       string
	skills   wire.Skills
	lane     string
	problems *problemCache
	// intake is shared by the slots, which all meet the same faults.
	intake condition

	mu      sync.Mutex
	running map[string]bool
}

const (
	// stopGrace is how long a stopping worker has to send what it holds. What
	// is left stays in the outbox for the next start.
	stopGrace = 800 * time.Millisecond
	// retryPause separates attempts while the queue or the coordinator is away.
	retryPause = 500 * time.Millisecond
)

// Run works until ctx ends, and then returns within a second. It outlasts any
// absence of the queue or the coordinator.
func Run(ctx context.Context, options Options) {
	w := &worker{Options: options, id: newID(), running: map[string]bool{}, skills: wire.Skills{Rules: map[string]int{}}}
	for _, game := range w.Games.Infos() {
		w.skills.Rules[game.Name] = game.Rules
	}
	w.lane = w.skills.Lane()
	w.problems = newProblemCache(w.Conn, w.Games)

	// Searches end with ctx, and messages a little later, with sending.
	sending, stopSending := context.WithCancel(context.WithoutCancel(ctx))
	defer stopSending()
	var slots, helpers sync.WaitGroup
	for range w.Threads {
		slots.Go(func() { w.fillSlot(ctx, sending) })
	}
	helpers.Go(func() { w.sayHello(ctx) })
	helpers.Go(func() { w.deliverAsFound(ctx, sending) })

	<-ctx.Done()
	defer time.AfterFunc(stopGrace, stopSending).Stop()
	stopped := make(chan struct{})
	go func() {
		slots.Wait()
		close(stopped)
	}()
	select {
	case <-stopped:
	case <-sending.Done(): // A game that is stuck in a step cannot be made to stop.
	}
	helpers.Wait()
	if err := w.deliver(sending); err != nil {
		w.Log.Warn("some bests are not acknowledged yet; they are on disk, and are sent at the next start", "error", err)
	}
	// Unheard, the farewell only costs the coordinator a few seconds of doubt.
	_, _ = queue.Hellos.Call(sending, w.Conn, wire.Hello{Worker: w.id, Leaving: true})
}

func newID() string {
	host, err := os.Hostname()
	if err != nil {
		host = "worker"
	}
	return fmt.Sprintf("%s-%s", host, strings.ToLower(rand.Text()[:4]))
}

// sayHello keeps the worker and its jobs known, and logs when the farm comes or goes.
func (w *worker) sayHello(ctx context.Context) {
	var contact condition
	for {
		w.mu.Lock()
		hello := wire.Hello{Worker: w.id, Threads: w.Threads, Skills: w.skills, Lane: w.lane, Running: slices.Collect(maps.Keys(w.running))}
		w.mu.Unlock()

		_, err := queue.Hellos.Call(ctx, w.Conn, hello)
		if ctx.Err() != nil {
			return
		}
		switch {
		case !contact.changesTo(err):
		case err == nil:
			w.Log.Info("joined the farm", "worker", w.id, "threads", w.Threads)
		default:
			w.Log.Warn("waiting for the farm", "error", err)
		}
		pause(ctx, wire.HelloInterval)
	}
}

// holding lists a job in every Hello until release is called.
func (w *worker) holding(job string) (release func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.running[job] = true
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.running, job)
	}
}

func (w *worker) deliver(ctx context.Context) error {
	return w.Outbox.Deliver(ctx, func(ctx context.Context, claim wire.Claim) (wire.Receipt, error) {
		return queue.Claims.Call(ctx, w.Conn, claim)
	})
}

// deliverAsFound sends claims as they come, and again until they are settled.
func (w *worker) deliverAsFound(ctx, sending context.Context) {
	for failing := false; ctx.Err() == nil; {
		err := w.deliver(sending)
		if err != nil && !failing && ctx.Err() == nil {
			w.Log.Warn("a best is not acknowledged yet; it is on disk, and will be sent again", "error", err)
		}
		failing = err != nil
		var retry <-chan time.Time
		if !w.Outbox.empty() {
			retry = time.After(2 * retryPause)
		}
		select {
		case <-ctx.Done():
		case <-w.Outbox.filled:
		case <-retry:
		}
	}
}

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}
