package worker

import (
	"context"
	"time"

	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/wire"
)

// remoteFarm is the Recipient at the other end of the queue.
type remoteFarm struct{ conn *queue.Conn }

func (f remoteFarm) Claim(ctx context.Context, claim wire.Claim) (wire.Receipt, error) {
	if claim.Ticket != "" {
		claim.Answer = nil
	}
	return queue.Claims.Call(ctx, f.conn, claim)
}

func (f remoteFarm) Needs(ctx context.Context, inventory wire.Inventory) (wire.Needs, error) {
	return queue.Inventories.Call(ctx, f.conn, inventory)
}

func (w *worker) deliver(ctx context.Context) error {
	return w.Outbox.Deliver(ctx, remoteFarm{w.Conn})
}

// deliverAll returns once no claim waits for a verdict, or the worker stops.
func (w *worker) deliverAll(ctx, sendCtx context.Context) {
	for (w.deliver(sendCtx) != nil || w.Outbox.hasUnsent()) && ctx.Err() == nil {
		pause(ctx, retryPause)
	}
}

// upkeepInterval separates the attempts to send, write and thin the claims that wait.
const upkeepInterval = time.Second

// deliverAsFound sends claims as they come, and again until they are settled.
func (w *worker) deliverAsFound(ctx, sendCtx context.Context) {
	warned := false
	for ctx.Err() == nil {
		err := w.deliver(sendCtx)
		waiting, _ := w.Outbox.count()
		failing := err != nil && waiting > 0
		if failing && !warned && ctx.Err() == nil {
			w.Log.Warn("the farm has not confirmed a best answer yet, so it will be sent again", "error", err)
		}
		warned = failing
		var retry <-chan time.Time
		if !w.Outbox.idle() {
			retry = time.After(upkeepInterval)
		}
		select {
		case <-ctx.Done():
		case <-w.Outbox.filled:
		case <-retry:
		}
	}
}

// deliverLast is a stopping worker's last attempt. Outbox.Close deals with the claims that are in no file.
func (w *worker) deliverLast(sendCtx context.Context) {
	err := w.deliver(sendCtx)
	_ = w.Outbox.writeAll()
	waiting, inMemory := w.Outbox.count()
	// A farm in this process takes the rest from the outbox by itself.
	if err != nil && waiting > 0 && inMemory == 0 && !w.Outbox.SharesDiskWithStore {
		w.Log.Warn("the farm has not confirmed some best answers yet; they are on disk, and are sent at the next start", "error", err)
	}
}

// noteWrite warns of the first failure to write a claim since the outbox last caught up.
func (w *worker) noteWrite(err error) {
	if err != nil && w.diskFailing.CompareAndSwap(false, true) {
		w.Log.Warn("cannot write to the outbox, so new bests are held in memory; make room on its disk", "error", err)
	}
}

func (w *worker) writeRegularly(ctx context.Context) {
	for pause(ctx, upkeepInterval); ctx.Err() == nil; pause(ctx, upkeepInterval) {
		err := w.Outbox.writeOlderThan(upkeepInterval)
		w.noteWrite(err)
		if err == nil && w.diskFailing.CompareAndSwap(true, false) {
			w.Log.Info("all best answers are on disk or in the farm again")
		}
	}
}

func (w *worker) thinRegularly(ctx context.Context) {
	for pause(ctx, upkeepInterval); ctx.Err() == nil; pause(ctx, upkeepInterval) {
		w.Outbox.thin(ctx)
	}
}

// awaitOutbox shows a new job to the outbox, and holds the job back while its problem's backlog is full.
func (w *worker) awaitOutbox(ctx context.Context, job wire.Job) {
	w.Outbox.compareWith(job)
	backlog := backlogKey{job.Farm, job.Problem}
	for waited := time.Duration(0); w.Outbox.backlogIsFull(backlog) && ctx.Err() == nil; waited += retryPause {
		// By now thin has done what it can.
		if waited == 3*upkeepInterval {
			w.Log.Warn("a job waits until the farm has judged the answers that were found before", "problem", job.Problem.String())
		}
		pause(ctx, retryPause)
	}
}
