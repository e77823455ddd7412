package coordinator

import "github.com/evofarm/evofarm/internal/wire"

// A lane is the workers that share skills, and so a queue. A worker that
// allows commands has one to itself.
type lane struct {
	name string
	// worker is any one of them.
	worker string
	skills wire.Skills
	// solving counts the slots that outside solvers have.
	slots, free, solving int
	// megabytes is that worker's memory, of which its solvers may take promised.
	megabytes, promised int
}

// hasMemoryFor lets a solver that is too large for its worker run there alone, as it may need less.
func (l *lane) hasMemoryFor(s *solverArm) bool {
	return l.megabytes == 0 || l.promised == 0 || l.promised+s.Megabytes <= l.megabytes
}

// lanes counts the slots of each lane. The caller holds Coordinator.mu.
func (c *Coordinator) lanes() map[string]*lane {
	lanes := map[string]*lane{}
	for _, worker := range c.workers {
		if worker.sidelined != "" {
			continue
		}
		l := lanes[worker.hello.Lane]
		if l == nil {
			l = &lane{name: worker.hello.Lane, worker: worker.hello.Worker, skills: worker.hello.Skills, megabytes: worker.hello.Megabytes}
			lanes[worker.hello.Lane] = l
		}
		l.slots, l.free = l.slots+worker.hello.Threads, l.free+worker.hello.Threads
	}
	for _, job := range c.jobs {
		if l := lanes[job.lane]; l != nil {
			l.free, l.solving = l.free-max(1, job.job.Threads), l.solving+job.job.Threads
		}
	}
	return lanes
}
