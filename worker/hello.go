package worker

import (
	"context"
	"maps"
	"slices"

	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/wire"
)

// sayHello keeps the worker and its jobs known, and logs when the farm comes or goes.
func (w *worker) sayHello(ctx context.Context) {
	var contact condition
	var complaint string
	var previous wire.Welcome
	for ; ; pause(ctx, wire.HelloInterval) {
		welcome, err := queue.Hellos.Call(ctx, w.Conn, w.hello())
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
		if err != nil {
			continue
		}
		w.obey(welcome)
		if welcome.Opening != previous.Opening || !slices.Equal(welcome.Farms, previous.Farms) {
			w.Outbox.askAgain()
		}
		previous = welcome
		switch welcome.Complaint {
		case complaint:
		case "":
			w.Log.Info("the farm gives this worker jobs again")
		default:
			w.Log.Warn("the farm holds jobs back from this worker", "reason", welcome.Complaint)
		}
		complaint = welcome.Complaint
	}
}

func (w *worker) hello() wire.Hello {
	w.mu.Lock()
	defer w.mu.Unlock()
	hello := wire.Hello{Worker: w.id, Threads: w.Threads, Megabytes: w.megabytes, Skills: w.skills, Running: slices.Collect(maps.Keys(w.running))}
	for _, held := range w.running {
		if held.job.ForSolver() {
			hello.Solving = append(hello.Solving, held.job.Run())
		}
	}
	return hello
}

func (w *worker) obey(welcome wire.Welcome) {
	w.sidelined.Store(welcome.Sidelined)
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, id := range welcome.Recalled {
		if held, ok := w.running[id]; ok {
			held.recall()
		}
	}
}

type heldJob struct {
	job wire.Job
	// recall ends it early.
	recall context.CancelFunc
}

// holding lists a job in every Hello until release is called. The context that
// it returns ends if the job is recalled.
func (w *worker) holding(ctx context.Context, job wire.Job) (wanted context.Context, release func()) {
	wanted, recall := context.WithCancel(ctx)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.running[job.ID] = heldJob{job, recall}
	return wanted, func() {
		recall()
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.running, job.ID)
	}
}
