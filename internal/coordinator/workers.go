package coordinator

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/evofarm/evofarm/internal/queue"
	"github.com/evofarm/evofarm/internal/wire"
)

// workerInfo is what is known of a connected worker.
type workerInfo struct {
	// hello is its latest, and heard is when that came.
	hello wire.Hello
	heard time.Time
	// address is where its jobs are sent.
	address string
	// counts has only the counting fields set.
	counts          WorkerStatus
	invalid, failed streak
	// These say why it gets no jobs, or not all kinds.
	sidelined, incompatible, withheld string
	// endedRuns are the IDs of its latest solvers' jobs.
	endedRuns []string
}

func (c *Coordinator) greet(ctx context.Context, hello wire.Hello) (wire.Welcome, error) {
	now := time.Now()
	farms := c.Farms()
	c.mu.Lock()
	defer c.mu.Unlock()
	worker := c.workers[hello.Worker]
	if worker != nil && worker.address != queue.Sender(ctx) {
		return wire.Welcome{}, errors.New("another worker has the same ID; restart this one")
	}
	if hello.Leaving {
		c.dropJobsOf(queue.Sender(ctx), hello.Worker)
		delete(c.workers, hello.Worker)
		c.log.Info("worker left", "worker", hello.Worker)
		return wire.Welcome{}, nil
	}
	if worker == nil {
		worker = &workerInfo{address: queue.Sender(ctx)}
		c.workers[hello.Worker] = worker
		c.log.Info("worker joined", "worker", hello.Worker, "threads", hello.Threads)
		c.wake()
	}
	worker.hello = hello
	worker.heard = now
	if reason := c.incompatibility(hello.Skills); reason != worker.incompatible {
		worker.incompatible = reason
		if reason != "" {
			c.log.Warn("worker is incompatible", "worker", hello.Worker, "reason", reason)
		}
	}

	worker.withheld = c.withheldSolvers(hello)

	welcome := wire.Welcome{Complaint: cmp.Or(worker.status().Reason, worker.withheld), Sidelined: worker.sidelined != ""}
	welcome.Opening = c.opening
	welcome.Farms = farms
	for _, run := range hello.Solving {
		if c.leaseOf(run, worker) == nil {
			welcome.Recalled = append(welcome.Recalled, run.Job)
		}
	}
	for _, id := range hello.Running {
		if l := c.jobs[id]; l != nil {
			l.heard = now
			if c.outdated(l) {
				welcome.Recalled = append(welcome.Recalled, id)
			}
		}
	}
	return welcome, nil
}

// The caller of each of the following holds Coordinator.mu.

// outdated reports whether a job would not be made any more. One in steps is
// left to run, since its budget is counted as spent.
func (c *Coordinator) outdated(l *lease) bool {
	if l.run != nil {
		return c.runIsOutdated(l)
	}
	f := c.fileOf(l.problem.ref)
	return l.job.Steps == 0 && (f.rest != "" || f.retuned.After(l.made) || f.record.current().ID != l.problem.ref.Revision)
}

// dropJobsOf forgets the jobs that were sent to a worker as it stopped, which are no mishap.
func (c *Coordinator) dropJobsOf(address, worker string) {
	for id, l := range c.jobs {
		switch {
		case l.worker != worker || l.address != address:
		case l.run != nil:
			c.dropRun(l)
		default:
			delete(c.jobs, id)
		}
	}
}

// dropSilentWorkers forgets the workers that have gone without a word.
func (c *Coordinator) dropSilentWorkers(now time.Time) {
	for id, worker := range c.workers {
		if now.Sub(worker.heard) > wire.SilenceLimit {
			delete(c.workers, id)
			c.log.Warn("worker went silent", "worker", id)
		}
	}
}
