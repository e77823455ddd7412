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

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/testenv"
	"github.com/evofarm/evofarm/internal/testenv/toygame"
	"github.com/evofarm/evofarm/internal/testenv/toygame/toyconfig"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// A desk is the coordinator's end of the queue, with one worker at the other.
type desk struct {
	conn       *queue.Conn
	toys       problemfile.Catalogue
	outbox     *Outbox
	heartbeats <-chan wire.Heartbeat
	sources    <-chan wire.Ref
	claims     <-chan wire.Claim
	reports    <-chan wire.Report
	// refusals is how many more claims will get an error.
	refusals atomic.Int32
	// missedReports is the same for reports, and pendings for claims that get no verdict yet.
	missedReports, pendings atomic.Int32
	// orders answer the next reports. With none left, the reply is Stop.
	orders chan wire.ReportReply
	// reply answers every Heartbeat.
	reply atomic.Pointer[wire.HeartbeatReply]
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

	d := &desk{conn: conn, toys: problemfile.Catalogue{game}, outbox: openOutbox(t, t.TempDir()), orders: make(chan wire.ReportReply, 8)}
	d.reply.Store(&wire.HeartbeatReply{})
	d.heartbeats = listen(t, queue.Heartbeats, conn, func() (wire.HeartbeatReply, error) { return *d.reply.Load(), nil })
	d.reports = listen(t, queue.Reports, conn, func() (wire.ReportReply, error) {
		if d.missedReports.Add(-1) >= 0 {
			return wire.ReportReply{}, errors.New("the job is not known yet")
		}
		select {
		case order := <-d.orders:
			return order, nil
		default:
			return wire.ReportReply{Order: wire.Stop}, nil
		}
	})
	wait, err := queue.Inventories.Serve(t.Context(), conn, recipient(nil).Needs)
	check(t, err)
	t.Cleanup(wait)
	d.sources = listen(t, queue.Sources, conn, func() (wire.Source, error) { return wire.Source{File: toygame.Cities("town", 20, 1)}, nil })
	d.claims = listen(t, queue.Claims, conn, func() (wire.Receipt, error) {
		if d.refusals.Add(-1) >= 0 {
			return wire.Receipt{}, errors.New("the store is away")
		}
		if left := d.pendings.Add(-1); left >= 0 {
			// The last one is as from a new coordinator, which does not know the ticket.
			return wire.Receipt{Pending: true, Ticket: strings.Repeat("T", int(left))}, nil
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
		JobHeader: wire.JobHeader{
			ID: id, Problem: wire.Ref{Game: "tour", Name: "town"}, Origin: population.Origin{Strategy: "evolve", Seed: 1}, Threads: 1, Time: length,
		},
		Tuning: toyconfig.Load(t, d.toys).Tuning("tour", "town"),
		Steps:  steps,
	}))
}

func TestAJobInStepsEndsOnlyOnceItsClaimIsSettled(t *testing.T) {
	testenv.Slow(t)
	d := newDesk(t, toygame.Tour{})
	d.refusals.Store(2)
	d.assign(t, "first", 5000)
	report := <-d.reports
	if report.Job.ID != "first" || report.Steps != 5000 || len(report.Members) == 0 || len(d.claims) != 3 || !d.outbox.idle() {
		t.Errorf("after %d offers, job %q ended with %d steps and %d survivors", len(d.claims), report.Job.ID, report.Steps, len(report.Members))
	}
	if claim, heartbeat := <-d.claims, <-d.heartbeats; claim.Origin.Worker != heartbeat.Worker || claim.Origin.Seed != 1 {
		t.Errorf("the claim of %s has the origin %+v", heartbeat.Worker, claim.Origin)
	}

	d.assign(t, "second", 1)
	<-d.reports
	if len(d.sources) != 1 {
		t.Errorf("the problem was fetched %d times", len(d.sources))
	}
}

func TestAPendingClaimIsAskedForWithoutItsBytes(t *testing.T) {
	testenv.Slow(t)
	d := newDesk(t, toygame.Tour{})
	d.pendings.Store(2)
	d.assign(t, "first", 5000)
	<-d.reports
	if len(d.claims) != 3 || !d.outbox.idle() {
		t.Fatalf("the job ended after %d offers", len(d.claims))
	}
	first, second, third := <-d.claims, <-d.claims, <-d.claims
	if len(first.Answer) == 0 || second.Ticket != "T" || len(second.Answer) > 0 || third.Ticket != "" || !slices.Equal(third.Answer, first.Answer) {
		t.Errorf("the claims are %+v, %+v and %+v", first, second, third)
	}
}

func TestAJobRunsInRoundsAsItIsTold(t *testing.T) {
	testenv.Slow(t)
	d := newDesk(t, toygame.Tour{})
	parent := population.Member{Trace: population.Pack([]games.Move{1, 2, 3})}
	d.missedReports.Store(1)
	d.orders <- wire.ReportReply{Order: wire.TakeMembers, Seed: 2, Parents: []population.Parent{{Member: parent, Copies: 1000}}}
	d.orders <- wire.ReportReply{Order: wire.GoOn, Seed: 3}
	d.assign(t, "long", 30)
	for _, round := range []int{0, 0, 1, 2} {
		report := <-d.reports
		descends := slices.ContainsFunc(report.Members, func(m population.Member) bool { return m.Origin.Parent == parent.ID() })
		if job := report.Job; job.ID != "long" || job.Round != round || job.Origin.Seed != uint64(1+round) || report.Last || descends != (round > 0) {
			t.Errorf("round %d is reported as %+v, with children of the given parent: %t", round, job, descends)
		}
	}
	d.assign(t, "next", 1)
	if report := <-d.reports; report.Job.ID != "next" || len(d.sources) != 1 {
		t.Errorf("after Stop comes %+v, and the problem was fetched %d times", report.Job, len(d.sources))
	}
}

func TestAllSlotsShareOneFetchOfAProblem(t *testing.T) {
	const slots = 8
	d := newDesk(t, toygame.Tour{}, func(o *Options) { o.Threads = slots })
	for slot := range slots {
		d.assign(t, strconv.Itoa(slot), 1)
	}
	for range slots {
		<-d.reports
	}
	if len(d.sources) != 1 {
		t.Errorf("the problem was fetched %d times", len(d.sources))
	}
}

func TestAWorkerReportsWhileItRunsAndAsItLeaves(t *testing.T) {
	d := newDesk(t, toygame.Tour{})
	d.assign(t, "endless", 0)
	<-d.claims
	for heartbeat := range d.heartbeats {
		if slices.ContainsFunc(heartbeat.Running, func(job wire.JobHeader) bool { return job.ID == "endless" }) {
			break
		}
	}
	d.stop()
	if report := <-d.reports; report.Steps == 0 || report.CPU == 0 || report.Failure != "" || !d.outbox.idle() {
		t.Errorf("the job ended after %d steps and %v with %q", report.Steps, report.CPU, report.Failure)
	}
	for heartbeat := range d.heartbeats {
		if heartbeat.Leaving {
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
	if report := <-d.reports; !strings.Contains(report.Failure, "a flat tyre") || len(d.claims) != 1 {
		t.Errorf("after %d claims, the failure is %q", len(d.claims), report.Failure)
	}
	d.assign(t, "sound", 100)
	if report := <-d.reports; report.Failure != "" {
		t.Errorf("the next job failed: %s", report.Failure)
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
	if len(d.reports) > 0 {
		t.Error("the stuck job has a report")
	}
	if strings.Contains(log.String(), "has not confirmed") {
		t.Errorf("with no best to send, it says %s", &log)
	}
}
