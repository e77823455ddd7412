//go:build unix

package load

import (
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/lifter"
	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/wire"
)

const (
	slotsPerWorker = 8
	retryPause     = 500 * time.Millisecond
)

// These say how long a simulated worker takes for a round of a job.

func asTold(job wire.Job) time.Duration { return job.Time }
func noTime(wire.Job) time.Duration     { return 0 }

func lasting(length time.Duration) func(wire.Job) time.Duration {
	return func(wire.Job) time.Duration { return length }
}

// A fleet is some simulated workers, each with a link of its own.
type fleet struct {
	script  *script
	length  func(wire.Job) time.Duration
	workers []*worker
	jobs    atomic.Int64
	// dismiss ends the jobs in hand, and waits until the workers have left.
	dismiss func()
}

type worker struct {
	fleet     *fleet
	conn      *queue.Conn
	heartbeat wire.Heartbeat

	mu   sync.Mutex
	held map[string]heldJob
	// busy is the time of the rounds that have ended.
	busy time.Duration
}

type heldJob struct {
	header wire.JobHeader
	// began is zero while the job reports.
	began time.Time
	stop  context.CancelFunc
}

// hire returns once every worker has its link. They then join within one heartbeat, or one round of a fixed length.
func (f *farm) hire(slots int, length func(wire.Job) time.Duration) *fleet {
	ctx, cancel := context.WithCancel(f.tb.Context())
	var working sync.WaitGroup
	hired := &fleet{script: f.script, length: length}
	hired.dismiss = func() {
		cancel()
		working.Wait()
	}
	capabilities := wire.CapabilitiesFor([]games.Info{lifter.New().Info()})
	for first := 0; first < slots; first += slotsPerWorker {
		hired.workers = append(hired.workers, &worker{
			fleet:     hired,
			conn:      must(queue.Dial(f.nats, farmToken, slog.New(slog.DiscardHandler)))(f.tb),
			heartbeat: wire.Heartbeat{Worker: rand.Text(), Threads: min(slotsPerWorker, slots-first), Capabilities: capabilities},
			held:      map[string]heldJob{},
		})
	}
	spread := max(wire.HeartbeatInterval, length(wire.Job{}))
	for i, w := range hired.workers {
		working.Go(func() {
			// Real machines do not start in step.
			if sleep(ctx, spread*time.Duration(i)/time.Duration(len(hired.workers))) {
				w.run(ctx)
			}
			w.conn.Close()
		})
	}
	return hired
}

// busyTime is the time that slots have spent in jobs, messages aside.
func (f *fleet) busyTime() (sum time.Duration) {
	for _, w := range f.workers {
		w.mu.Lock()
		sum += w.busy
		for _, job := range w.held {
			if !job.began.IsZero() {
				sum += time.Since(job.began)
			}
		}
		w.mu.Unlock()
	}
	return sum
}

// watch waits for some intervals, and returns the percentage of the slots' time that was busy in each.
func (f *fleet) watch(slots, intervals int, length time.Duration) (percentages []float64) {
	for range intervals {
		began := time.Now()
		before := f.busyTime()
		time.Sleep(length)
		percentages = append(percentages, 100*(f.busyTime()-before).Seconds()/time.Since(began).Seconds()/float64(slots))
	}
	return percentages
}

// searchingUnder counts the slots that search under one revision of the settings, and under any other.
func (f *fleet) searchingUnder(revision string) (under, others int) {
	for _, w := range f.workers {
		w.mu.Lock()
		for _, job := range w.held {
			switch {
			case job.began.IsZero():
			case job.header.Origin.Config == revision:
				under++
			default:
				others++
			}
		}
		w.mu.Unlock()
	}
	return under, others
}

// A failed call needs no handling: it shows as time for which a slot is not busy.
func (w *worker) run(ctx context.Context) {
	var slots sync.WaitGroup
	for range w.heartbeat.Threads {
		slots.Go(func() {
			for ctx.Err() == nil {
				select {
				case delivery := <-w.conn.Deliveries():
					if job, err := delivery.Job(ctx); err == nil {
						w.do(ctx, job, &slots)
					}
				case <-ctx.Done():
				}
			}
		})
	}
	for more := true; more; more = sleep(ctx, wire.HeartbeatInterval) {
		w.sendHeartbeat(ctx)
	}
	slots.Wait()
	_, _ = queue.Heartbeats.Call(context.WithoutCancel(ctx), w.conn, wire.Heartbeat{Worker: w.heartbeat.Worker, Leaving: true})
}

func (w *worker) sendHeartbeat(ctx context.Context) {
	heartbeat := w.heartbeat
	w.mu.Lock()
	for _, job := range w.held {
		heartbeat.Running = append(heartbeat.Running, job.header)
	}
	w.mu.Unlock()
	reply, _ := queue.Heartbeats.Call(ctx, w.conn, heartbeat)
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, id := range reply.Stop {
		if job, held := w.held[id]; held {
			job.stop()
		}
	}
}

func (w *worker) do(ctx context.Context, job wire.Job, claims *sync.WaitGroup) {
	wanted, stop := context.WithCancel(ctx)
	defer stop()
	for {
		began := time.Now()
		w.mu.Lock()
		w.held[job.ID] = heldJob{job.JobHeader, began, stop}
		w.mu.Unlock()
		if claim, ok := w.fleet.script.claim(job); ok {
			claims.Go(func() { w.claim(ctx, claim) })
		}
		sleep(wanted, w.fleet.length(job))
		w.mu.Lock()
		w.busy += time.Since(began)
		w.held[job.ID] = heldJob{header: job.JobHeader, stop: stop}
		w.mu.Unlock()

		report := w.fleet.script.report(job)
		report.Last = wanted.Err() != nil
		reply, err := queue.Reports.Call(ctx, w.conn, report)
		for err != nil && sleep(ctx, retryPause) {
			reply, err = queue.Reports.Call(ctx, w.conn, report)
		}
		if reply.Order == wire.Stop {
			w.mu.Lock()
			delete(w.held, job.ID)
			w.mu.Unlock()
			w.fleet.jobs.Add(1)
			return
		}
		w.fleet.jobs.Add(1)
		job = job.Next(reply)
	}
}

// claim asks again each second while the verdict is pending, as an outbox does.
func (w *worker) claim(ctx context.Context, claim wire.Claim) {
	receipt, _ := queue.Claims.Call(ctx, w.conn, claim)
	for receipt.Ticket != "" && sleep(ctx, time.Second) {
		receipt, _ = queue.Claims.Call(ctx, w.conn, wire.Claim{Ticket: receipt.Ticket})
	}
}

func sleep(ctx context.Context, length time.Duration) (lasted bool) {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}
