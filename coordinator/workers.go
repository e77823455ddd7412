package coordinator

import (
	"context"
	"errors"
	"time"

	"github.com/evofarm/evofarm/internal/wire"
)

// workerInfo is what the latest Hello of a worker said.
type workerInfo struct {
	threads int
	skills  wire.Skills
	lane    string
	heard   time.Time
}

func (c *Coordinator) greet(_ context.Context, hello wire.Hello) (wire.Welcome, error) {
	now := time.Now()
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, id := range hello.Running {
		if job := c.jobs[id]; job != nil {
			job.heard = now
		}
	}
	_, known := c.workers[hello.Worker]
	if hello.Leaving {
		delete(c.workers, hello.Worker)
		c.log.Info("worker left", "worker", hello.Worker)
		return wire.Welcome{}, nil
	}
	if hello.Lane == "" {
		return wire.Welcome{}, errors.New("the worker names no lane; upgrade it")
	}
	c.workers[hello.Worker] = &workerInfo{threads: hello.Threads, skills: hello.Skills, lane: hello.Lane, heard: now}
	if !known {
		c.log.Info("worker joined", "worker", hello.Worker, "threads", hello.Threads)
		c.wake()
	}
	return wire.Welcome{}, nil
}

// dropSilentWorkers forgets the workers that have gone without a word. The
// caller holds Coordinator.mu.
func (c *Coordinator) dropSilentWorkers(now time.Time) {
	for id, worker := range c.workers {
		if now.Sub(worker.heard) > wire.SilenceLimit {
			delete(c.workers, id)
			c.log.Warn("worker went silent", "worker", id)
		}
	}
}

// forgetWorkers ends the farm's dealings with a queue, so that the jobs that
// were left in it take up no slots on the next.
func (c *Coordinator) forgetWorkers() {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.workers)
	clear(c.jobs)
}

// A lane is the workers that share skills, and so a queue.
type lane struct {
	skills wire.Skills
	slots  int
	free   int
}

// lanes counts the slots of each lane. The caller holds Coordinator.mu.
func (c *Coordinator) lanes() map[string]*lane {
	lanes := map[string]*lane{}
	for _, worker := range c.workers {
		if lanes[worker.lane] == nil {
			lanes[worker.lane] = &lane{skills: worker.skills}
		}
		lanes[worker.lane].slots += worker.threads
		lanes[worker.lane].free += worker.threads
	}
	for _, job := range c.jobs {
		if l := lanes[job.lane]; l != nil {
			l.free--
		}
	}
	return lanes
}
