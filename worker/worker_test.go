package worker

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/testenv/toygame/toyconfig"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// A desk is the coordinator's end of the queue, with one worker at the other.
type desk struct {
	conn    *queue.Conn
	toys    problemfile.Catalogue
	outbox  *Outbox
	hellos  <-chan wire.Heartbeat
	sources <-chan wire.Ref
	claims  <-chan wire.Claim
	results <-chan wire.Result
	// refusals is how many more claims will get an error.
	refusals atomic.Int32
	// welcome answers every Heartbeat.
	welcome atomic.Pointer[wire.HeartbeatReply]
	// stop interrupts the worker and waits for it. ended has the result of Run.
	stop  func()
	ended chan error
}

// listen answers a route, and passes its requests on.
func listen[Request, Reply any](t *testing.T, route queue.Route[Request, Reply], conn *queue.Conn, reply func() (Reply, error)) <-chan Request {
	requests := make(chan Request, 1000)
	wait, err := route.Serve(t.Context(), conn, func(_ context.Context, request Request) (Reply, error) {
		requests <- request
		return reply()
	})
	check(t, err)
	t.Cleanup(wait)
	return requests
}

func newDesk(t *testing.T, game toygame.Tour, adjust ...func(*Options)) *desk {
	t.Parallel()
	server, err := queue.Embed("", "")
	check(t, err)
	t.Cleanup(server.Close)
	conn, err := server.Connect()
	check(t, err)
	t.Cleanup(conn.Close)

	d := &desk{conn: conn, toys: problemfile.Catalogue{game}, outbox: openOutbox(t, t.TempDir())}
	d.welcome.Store(&wire.HeartbeatReply{})
	d.hellos = listen(t, queue.Heartbeats, conn, func() (wire.HeartbeatReply, error) { return *d.welcome.Load(), nil })
	d.results = listen(t, queue.Results, conn, func() (wire.Ack, error) { return wire.Ack{}, nil })
	wait, err := queue.Inventories.Serve(t.Context(), conn, recipient(nil).Needs)
	check(t, err)
	t.Cleanup(wait)
	d.sources = listen(t, queue.Sources, conn, func() (wire.Source, error) { return wire.Source{File: toygame.Cities("town", 20, 1)}, nil })
	d.claims = listen(t, queue.Claims, conn, func() (wire.Receipt, error) {
		if d.refusals.Add(-1) >= 0 {
			return wire.Receipt{}, errors.New("the store is away")
		}
		return wire.Receipt{Settled: true}, nil
	})

	ctx, cancel := context.WithCancel(t.Context())
	options := Options{Conn: conn, Games: d.toys, Outbox: d.outbox, Threads: 1, Log: quiet}
	for _, adjust := range adjust {
		adjust(&options)
	}
	stopped := make(chan struct{})
	d.ended = make(chan error, 1)
	go func() {
		defer close(stopped)
		d.ended <- Run(ctx, options)
	}()
	d.stop = func() {
		cancel()
		<-stopped
	}
	t.Cleanup(d.stop)
	return d
}

// assign queues a job. With no steps, it lasts until the worker stops.
func (d *desk) assign(t *testing.T, id string, steps int64) { d.assignFor(t, id, steps, 0) }

func (d *desk) assignFor(t *testing.T, id string, steps int64, length time.Duration) {
	check(t, d.conn.SendJob(t.Context(), d.conn.Address(), wire.Job{
		ID:      id,
		Problem: wire.Ref{Game: "tour", Name: "town"},
		Tuning:  toyconfig.Load(t, d.toys).Tuning("tour", "town"),
		Origin:  population.Origin{Strategy: "evolve", Seed: 1},
		Steps:   steps,
		Time:    length,
	}))
}

func TestAJobInStepsEndsOnlyOnceItsClaimIsSettled(t *testing.T) {
	d := newDesk(t, toygame.Tour{})
	d.refusals.Store(2)
	d.assign(t, "first", 5000)
	result := <-d.results
	if result.Job != "first" || result.Steps != 5000 || len(result.Survivors) == 0 || len(d.claims) != 3 || !d.outbox.idle() {
		t.Errorf("after %d offers, job %q ended with %d steps and %d survivors", len(d.claims), result.Job, result.Steps, len(result.Survivors))
	}
	if claim, hello := <-d.claims, <-d.hellos; claim.Origin.Worker != hello.Worker || claim.Origin.Seed != 1 {
		t.Errorf("the claim of %s has the origin %+v", hello.Worker, claim.Origin)
	}

	d.assign(t, "second", 1)
	<-d.results
	if len(d.sources) != 1 {
		t.Errorf("the problem was fetched %d times", len(d.sources))
	}
}

func TestAllSlotsShareOneFetchOfAProblem(t *testing.T) {
	const slots = 8
	d := newDesk(t, toygame.Tour{}, func(o *Options) { o.Threads = slots })
	for slot := range slots {
		d.assign(t, strconv.Itoa(slot), 1)
	}
	for range slots {
		<-d.results
	}
	if len(d.sources) != 1 {
		t.Errorf("the problem was fetched %d times", len(d.sources))
	}
}

func TestAWorkerReportsWhileItRunsAndAsItLeaves(t *testing.T) {
	d := newDesk(t, toygame.Tour{})
	d.assign(t, "endless", 0)
	<-d.claims
	for hello := range d.hellos {
		if slices.Contains(hello.Running, "endless") {
			break
		}
	}
	d.stop()
	if result := <-d.results; result.Steps == 0 || result.CPU == 0 || result.Failure != "" || !d.outbox.idle() {
		t.Errorf("the job ended after %d steps and %v with %q", result.Steps, result.CPU, result.Failure)
	}
	for hello := range d.hellos {
		if hello.Leaving {
			break
		}
	}
}

func TestAPanicFailsTheJobButKeepsItsBest(t *testing.T) {
	var moves atomic.Int32
	d := newDesk(t, toygame.Tour{BeforeMove: func(string) {
		if moves.Add(1) == 5000 {
			panic("a flat tyre")
		}
	}})
	d.assign(t, "doomed", 10_000)
	if result := <-d.results; !strings.Contains(result.Failure, "a flat tyre") || len(d.claims) != 1 {
		t.Errorf("after %d claims, the failure is %q", len(d.claims), result.Failure)
	}
	d.assign(t, "sound", 100)
	if result := <-d.results; result.Failure != "" {
		t.Errorf("the next job failed: %s", result.Failure)
	}
}

func TestAStuckGameDoesNotHoldUpAStop(t *testing.T) {
	stuck := make(chan struct{}, 1)
	var log strings.Builder
	d := newDesk(t, toygame.Tour{BeforeMove: func(string) {
		stuck <- struct{}{}
		select {}
	}}, func(o *Options) { o.Log = slog.New(slog.NewTextHandler(&log, nil)) })
	d.assign(t, "stuck", 0)
	<-stuck
	d.stop()
	if len(d.results) > 0 {
		t.Error("the stuck job has a result")
	}
	if strings.Contains(log.String(), "not acknowledged") {
		t.Errorf("with no best to send, it says %s", &log)
	}
}
