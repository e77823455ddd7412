//go:build unix

package load

import (
	"context"
	"crypto/rand"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/lifter"
	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/wire"
)

const slotsPerWorker = 8

// A fleet is some simulated workers, each with a link of its own.
type fleet struct {
	script  *script
	jobTime time.Duration
	workers []*worker
	jobs    atomic.Int64
	// dismiss ends the jobs in hand, and waits until the workers have left.
	dismiss func()
}

type worker struct {
	*fleet
	conn  *queue.Conn
	hello wire.Hello

	mu sync.Mutex
	// began has when each job in hand did, and busy the time of those that have ended.
	began map[string]time.Time
	busy  time.Duration
}

func (f *farm) hire(slots int, jobTime time.Duration) *fleet {
	ctx, cancel := context.WithCancel(f.tb.Context())
	var working sync.WaitGroup
	hired := &fleet{script: f.script, jobTime: jobTime}
	hired.dismiss = func() {
		cancel()
		working.Wait()
	}
	skills := wire.SkillsFor([]games.Info{lifter.New().Info()})
	for first := 0; first < slots; first += slotsPerWorker {
		w := &worker{
			fleet: hired,
			conn:  must(queue.Dial(f.nats, farmToken, slog.New(slog.DiscardHandler)))(f.tb),
			hello: wire.Hello{Worker: rand.Text(), Threads: min(slotsPerWorker, slots-first), Skills: skills},
			began: map[string]time.Time{},
		}
		hired.workers = append(hired.workers, w)
		working.Go(func() {
			// Real machines do not start in step.
			if sleep(ctx, jobTime*time.Duration(first)/time.Duration(slots)) {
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
		for _, began := range w.began {
			sum += time.Since(began)
		}
		w.mu.Unlock()
	}
	return sum
}

// A failed call needs no handling: it shows as time for which a slot is not busy.
func (w *worker) run(ctx context.Context) {
	sending := context.WithoutCancel(ctx)
	var slots sync.WaitGroup
	for range w.hello.Threads {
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
	for more := true; more; more = sleep(ctx, wire.HelloInterval) {
		hello := w.hello
		w.mu.Lock()
		hello.Running = slices.Collect(maps.Keys(w.began))
		w.mu.Unlock()
		_, _ = queue.Hellos.Call(ctx, w.conn, hello)
	}
	slots.Wait()
	_, _ = queue.Hellos.Call(sending, w.conn, wire.Hello{Worker: w.hello.Worker, Leaving: true})
}

func (w *worker) do(ctx context.Context, job wire.Job, claims *sync.WaitGroup) {
	w.mu.Lock()
	w.began[job.ID] = time.Now()
	w.mu.Unlock()
	if claim, ok := w.script.claim(job); ok {
		claims.Go(func() { _, _ = queue.Claims.Call(ctx, w.conn, claim) })
	}
	sleep(ctx, w.jobTime)
	w.mu.Lock()
	w.busy += time.Since(w.began[job.ID])
	delete(w.began, job.ID)
	w.mu.Unlock()
	if _, err := queue.Results.Call(context.WithoutCancel(ctx), w.conn, w.script.result(job, w.hello.Worker)); err == nil {
		w.jobs.Add(1)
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
