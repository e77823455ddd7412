package dispatch

import (
	"cmp"
	"container/list"
	"errors"
	"time"

	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/wire"
)

// A worker is one that is connected. Only id may be used outside the state.
type worker struct {
	// address is the sender of its messages, and where its jobs go.
	id, address string
	group       *workerGroup
	// megabytes is the memory that its solvers share, or 0 if that is not known.
	megabytes int
	// heard is when its last heartbeat came, and busy how many slots that listed.
	heard time.Time
	busy  int
	// place is in state.byHeartbeat. It is nil once the worker has gone.
	place *list.Element
	// listedAsFree means that the worker is in its group's list of free ones.
	listedAsFree bool

	jobs  map[string]*runningJob
	ended recentIDs
	// These add up its jobs.
	usedSlots, solverSlots, usedMegabytes int
	// reservedFor is a solver for which reservedSlots are being gathered, or nil.
	reservedFor   *solverState
	reservedSlots int

	// counts has only the counting fields set.
	counts          api.WorkerStatus
	invalid, failed faults
	// These say why it gets no jobs, or not all kinds.
	sidelined, incompatible, withheld string
	// checkedAt is the state's gamesVersion for which the last two were worked out, or -1.
	checkedAt int
	// hasUnknownJobs means that it had jobs before Run began, which its next heartbeat will tell of again.
	hasUnknownJobs bool
}

func (w *worker) slots() int      { return w.group.slots }
func (w *worker) freeSlots() int  { return w.slots() - w.usedSlots }
func (w *worker) takesJobs() bool { return w.place != nil && w.sidelined == "" && !w.hasUnknownJobs }

// hasMemoryFor lets a solver that is too large for its worker run there alone, as it may need less.
func (w *worker) hasMemoryFor(b *solverBuild) bool {
	return w.megabytes == 0 || w.usedMegabytes == 0 || w.usedMegabytes+b.solver.Megabytes <= w.megabytes
}

// listAsFree has the next fillSlots look at the worker, if it has a free slot.
func (w *worker) listAsFree() {
	if !w.listedAsFree && w.takesJobs() && w.freeSlots() > 0 {
		w.listedAsFree = true
		w.group.free = append(w.group.free, w)
	}
}

func (d *Dispatcher) heartbeat(sender string, heartbeat wire.Heartbeat) (reply wire.HeartbeatReply, err error) {
	d.with(func(s *state) { reply, err = s.takeHeartbeat(sender, heartbeat, time.Now()) })
	farm := d.registry.State().Farm
	reply.Opening = d.opening
	reply.Farms = append([]string{farm.ID}, farm.Restored...)
	return reply, err
}

func (s *state) takeHeartbeat(sender string, heartbeat wire.Heartbeat, now time.Time) (reply wire.HeartbeatReply, err error) {
	if named := s.workers[heartbeat.Worker]; named != nil && named.address != sender {
		return reply, errors.New("another worker has the same ID; restart this one")
	}
	w := s.senders[sender]
	if w != nil && (heartbeat.Leaving || w.id != heartbeat.Worker) {
		// Jobs that were sent to a worker as it stopped are no mishap.
		s.dropWorker(w, s.untrack)
		s.log.Info("worker left", "worker", w.id)
		w = nil
	}
	if heartbeat.Leaving {
		return reply, nil
	}
	if w == nil {
		w = &worker{id: heartbeat.Worker, address: sender, jobs: map[string]*runningJob{}}
		w.place = s.byHeartbeat.PushBack(w)
		s.workers[w.id] = w
		s.senders[sender] = w
		s.log.Info("worker joined", "worker", w.id, "threads", heartbeat.Threads)
	}
	w.heard = now
	s.byHeartbeat.MoveToBack(w.place)
	s.describe(w, heartbeat)
	s.reviewHealth(w, now)

	w.ended.forgetOld(now)
	reply.Stop = s.followJobs(w, heartbeat.Running, now)
	for id, stderr := range heartbeat.Stderr {
		if j := w.jobs[id]; j != nil && j.run != nil && !j.run.isOver() {
			j.run.shown.Stderr = stderr
		}
	}
	w.listAsFree()
	if w.listedAsFree && s.hasWorkFor(w.group) || s.workersChanged {
		s.wake()
	}
	reply.Complaint = cmp.Or(w.sidelined, w.incompatible, w.withheld)
	reply.Sidelined = w.sidelined != ""
	return reply, nil
}

// describe takes what a heartbeat says of its worker.
func (s *state) describe(w *worker, heartbeat wire.Heartbeat) {
	w.busy = 0
	for _, header := range heartbeat.Running {
		w.busy += max(1, header.Threads)
	}
	if w.group == nil || !w.group.fits(heartbeat) || w.megabytes != heartbeat.Megabytes {
		s.leaveGroup(w)
		s.joinGroup(w, heartbeat)
		w.megabytes = heartbeat.Megabytes
		w.checkedAt = -1
	}
	if w.checkedAt == s.gamesVersion {
		return
	}
	w.checkedAt = s.gamesVersion
	w.withheld = s.withheldSolvers(w)
	reason := s.incompatibility(w.group.capabilities)
	if reason != w.incompatible && reason != "" {
		s.log.Warn("worker is incompatible", "worker", w.id, "reason", reason)
	}
	w.incompatible = reason
}

// dropWorker forgets a worker, and passes each of its jobs to dropJob.
func (s *state) dropWorker(w *worker, dropJob func(*runningJob)) {
	s.leaveGroup(w)
	s.byHeartbeat.Remove(w.place)
	w.place = nil
	delete(s.workers, w.id)
	delete(s.senders, w.address)
	delete(s.sidelined, w)
	for _, j := range w.jobs {
		dropJob(j)
	}
	s.wake()
}

// dropSilentWorkers forgets the workers that have gone without a word. A run in steps
// forgets none, since its worker is in this process and its jobs must not change.
func (s *state) dropSilentWorkers(now time.Time) {
	for s.byHeartbeat.Len() > 0 && s.run.plan.Steps == 0 {
		w := s.byHeartbeat.Front().Value.(*worker)
		if now.Sub(w.heard) <= wire.SilenceLimit {
			return
		}
		s.log.Warn("worker stopped responding", "worker", w.id)
		s.dropWorker(w, s.lose)
	}
}

func (w *worker) status() api.WorkerStatus {
	status := w.counts
	status.ID = w.id
	status.Threads = w.slots()
	status.Busy = w.busy
	status.Platform = w.group.capabilities.Platform
	status.Commands = w.group.capabilities.Commands
	status.Note = w.withheld
	status.Reason = cmp.Or(w.sidelined, w.incompatible)
	switch {
	case w.sidelined != "":
		status.State = api.Sidelined
	case w.incompatible != "":
		status.State = api.Incompatible
	default:
		status.State = api.Working
	}
	return status
}
