package worker

import (
	"context"
	"slices"

	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/wire"
)

// sendHeartbeats keeps the worker and its jobs known, and logs when the farm comes or goes.
func (w *worker) sendHeartbeats(ctx context.Context) {
	var contact condition
	var previous wire.HeartbeatReply
	for ; ; pause(ctx, wire.HeartbeatInterval) {
		reply, err := queue.Heartbeats.Call(ctx, w.Conn, w.heartbeat())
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
		w.obey(reply)
		if reply.Opening != previous.Opening || !slices.Equal(reply.Farms, previous.Farms) {
			w.Outbox.askAgain()
		}
		switch reply.Complaint {
		case previous.Complaint:
		case "":
			w.Log.Info("the farm gives this worker jobs again")
		default:
			w.Log.Warn("the farm holds jobs back from this worker", "reason", reply.Complaint)
		}
		previous = reply
	}
}

func (w *worker) heartbeat() wire.Heartbeat {
	w.mu.Lock()
	defer w.mu.Unlock()
	heartbeat := wire.Heartbeat{Worker: w.id, Threads: w.Threads, Megabytes: w.megabytes, Capabilities: w.capabilities}
	heartbeat.Stderr = map[string]string{}
	for id, held := range w.running {
		heartbeat.Running = append(heartbeat.Running, held.header)
		if held.stderr == nil || len(heartbeat.Stderr) >= stderrsPerHeartbeat {
			continue
		}
		if now := held.stderr(); now != held.sentStderr {
			heartbeat.Stderr[id], held.sentStderr = now, now
			w.running[id] = held
		}
	}
	return heartbeat
}

// stderrsPerHeartbeat keeps a heartbeat small. A map's order is random, so all jobs get their turn.
const stderrsPerHeartbeat = 4

func (w *worker) obey(reply wire.HeartbeatReply) {
	w.sidelined.Store(reply.Sidelined)
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, id := range reply.Stop {
		if held, ok := w.running[id]; ok {
			held.stop()
		}
	}
}

type heldJob struct {
	header wire.JobHeader
	stop   context.CancelFunc
	// stderr is nil unless a solver has started.
	stderr     func() string
	sentStderr string
}

// hold lists a job in every heartbeat, until release.
func (w *worker) hold(header wire.JobHeader, stop context.CancelFunc) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.running[header.ID] = heldJob{header: header, stop: stop}
}

// followStderr has the heartbeats tell of a held job's standard error.
func (w *worker) followStderr(id string, stderr func() string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	held := w.running[id]
	held.stderr = stderr
	w.running[id] = held
}

func (w *worker) release(id string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.running, id)
}
