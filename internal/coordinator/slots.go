package coordinator

import "github.com/evofarm/evofarm/internal/wire"

// workerSlots counts the slots of one worker.
type workerSlots struct {
	worker, address string
	skills          wire.Skills
	// solving counts the slots that outside solvers have.
	slots, free, solving int
	// megabytes is the worker's memory, of which its solvers may take promised.
	megabytes, promised int
}

// hasMemoryFor lets a solver that is too large for its worker run there alone, as it may need less.
func (w *workerSlots) hasMemoryFor(s *solverArm) bool {
	return w.megabytes == 0 || w.promised == 0 || w.promised+s.Megabytes <= w.megabytes
}

// countSlots returns the workers that may be given jobs, by ID, and the sum of
// their slots. The caller holds Coordinator.mu.
func (c *Coordinator) countSlots() (workers map[string]*workerSlots, total int) {
	workers = make(map[string]*workerSlots, len(c.workers))
	for id, worker := range c.workers {
		if worker.sidelined != "" {
			continue
		}
		hello := worker.hello
		workers[id] = &workerSlots{worker: id, address: worker.address, skills: hello.Skills, slots: hello.Threads, free: hello.Threads, megabytes: hello.Megabytes}
		total += hello.Threads
	}
	for _, l := range c.jobs {
		if w := workers[l.worker]; w != nil {
			w.free -= max(1, l.job.Threads)
			w.solving += l.job.Threads
		}
	}
	return workers, total
}
