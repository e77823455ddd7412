package dispatch

import (
	"math"
	"slices"
	"time"

	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/schedule"
	"github.com/evofarm/evofarm/population"
)

// solversFor counts the queued solvers that a group of workers could run.
func (s *state) solversFor(g *workerGroup) int {
	return s.solverQueue.Count(func(queue string) bool { return g.runs(s.buildsByQueue[queue]) })
}

func (s *state) onlySolversRun() bool {
	for _, j := range s.jobs {
		if !j.job.ForSolver() {
			return false
		}
	}
	return true
}

// updateBalance notes how many slots the solvers have until the next fillSlots.
func (s *state) updateBalance() {
	switch {
	case s.demand.withSolvers == 0:
		s.balance = schedule.Balance{}
	case s.problemQueue.Len() == 0:
		s.balance.SetUse(0, 0)
	default:
		s.balance.SetUse(s.demand.solversShare()*float64(s.slots), s.solverSlots)
	}
}

func (s *state) fillWithSolvers(w *worker, now time.Time) (jobs []*outgoing) {
	s.unreserve(w)
	for w.freeSlots() > 0 && !s.run.spent() {
		v := s.nextSolver(w)
		if v == nil {
			break
		}
		threads := min(v.build.solver.Threads, w.slots())
		length := s.runTime(v, threads)
		if s.tooLate(v) || v.wouldRepeat(length) {
			s.solverQueue.Remove(&v.stats) // The next review of its problem gives it another try.
			continue
		}
		if !w.hasMemoryFor(v.build) || s.problemsFor(w.group) > 0 && !s.admits(v.build, threads) {
			break
		}
		if threads > w.freeSlots() {
			// Slots are kept for it as they come free. Behind other solvers that
			// may take long, and the strategies have the slots meanwhile.
			if threads <= w.slots()-w.solverSlots {
				s.reserve(w, v, threads)
			}
			break
		}
		jobs = append(jobs, s.startSolver(w, v, threads, length, now))
	}
	return jobs
}

// nextSolver returns the solver that is due first on a worker, or nil.
func (s *state) nextSolver(w *worker) *solverState {
	stateOf := func(stats *schedule.Solver) *solverState { return s.problems[stats.Home].solvers[stats.Rank] }
	runs := func(queue string) bool { return w.group.runs(s.buildsByQueue[queue]) }
	next := s.solverQueue.Next(runs, func(stats *schedule.Solver) bool {
		v := stateOf(stats)
		// If no worker has enough slots for a solver, it takes the whole of the largest.
		larger := func(g *workerGroup) bool { return g.slots > w.slots() && v.suits(g) }
		tooSmall := v.build.solver.Threads > w.slots() && slices.ContainsFunc(s.groups, larger)
		return !v.reserved && !tooSmall && !v.barredFrom(w.id)
	})
	if next == nil {
		return nil
	}
	return stateOf(next)
}

func (s *state) reserve(w *worker, v *solverState, threads int) {
	v.reserved = true
	w.reservedFor = v
	w.reservedSlots = threads
	s.reservedSlots += threads
}

func (s *state) unreserve(w *worker) {
	if w.reservedFor != nil {
		w.reservedFor.reserved = false
		w.reservedFor = nil
		s.reservedSlots -= w.reservedSlots
	}
}

// briefRun is how long the strategies may go without a slot for a build's very first run.
const briefRun = time.Minute

// admits reports whether the solvers may take some more slots from the strategies.
func (s *state) admits(b *solverBuild, threads int) bool {
	held := s.solverSlots + s.reservedSlots
	last := held+threads >= s.slots
	switch {
	case last && s.demand.unsearched > 0:
		return false
	case !b.begun && (!last || b.solver.Time <= briefRun):
		// Whoever has just pushed a build is waiting to see it run.
		return true
	case s.balance.Overdrawn():
		return false
	}
	return held == 0 || !last && held+threads <= int(math.Ceil(s.demand.solversShare()*float64(s.slots)))
}

func (s *state) startSolver(w *worker, v *solverState, threads int, length time.Duration, now time.Time) *outgoing {
	p := v.home()
	b := v.build
	origin := population.Origin{Strategy: b.solver.Name, Build: b.status.Build}
	if best := p.part.Best(); b.starts && best != nil {
		origin.Ancestor = best.Origin.Strategy
		if origin.Ancestor == origin.Strategy {
			origin.Ancestor = best.Origin.Ancestor
		}
	}
	job := s.newJob(p, origin, threads)
	job.Package = b.packageHash
	job.Time = length
	job.TimeIsCPU = s.run.plan.CPU > 0
	b.begun = true
	s.solverQueue.Begin(&v.stats, length*time.Duration(threads))
	o := &outgoing{running: s.track(job, w, p, now), address: w.address, job: job}
	for _, part := range v.parts {
		o.views = append(o.views, part.view())
	}
	return o
}

// minRunTime is the least to which a solver's time is cut.
const minRunTime = 200 * time.Millisecond

// timeLeftFor shares a plan's CPU time among the slots that will be in use. A solver with no seed
// has one run at a time, so without strategies the other slots may stay empty.
func (s *state) timeLeftFor(v *solverState) (left time.Duration, limited bool) {
	if v.build.seeded || s.problemQueue.Len() > 0 {
		return s.run.timeLeft(s.slots)
	}
	threads := max(v.build.solver.Threads, s.demand.untriedThreads) + s.solverSlots
	return s.run.timeLeft(min(threads, s.slots))
}

// maxRunTime is a solver's time, unless the plan ends sooner. Then it is left a moment to write its answer.
func (s *state) maxRunTime(v *solverState) time.Duration {
	solver := v.build.solver
	left, limited := s.timeLeftFor(v)
	if !limited {
		return solver.Time
	}
	return min(solver.Time, left-min(left/10, solver.Grace))
}

func (s *state) tooLate(v *solverState) bool {
	least := minRunTime
	if v.stats.HasRun() && v.build.solver.Uses(plugin.Seconds) {
		least = time.Second
	}
	return s.maxRunTime(v) < min(v.build.solver.Time, least)
}

// polishShare is the part of a plan's last stretch that is kept for the strategies to build on a solver's answer.
const polishShare = 0.15

// runTime gives a solver its own time, unless the plan would then end before the others have had theirs.
func (s *state) runTime(v *solverState, threads int) time.Duration {
	b := v.build
	longest := s.maxRunTime(v)
	left, limited := s.timeLeftFor(v)
	if !limited || b.needsItsTime {
		return longest
	}
	untried := s.demand.untriedThreads
	if adapts := b.timed || b.solver.Uses(plugin.Checkpoint); !adapts && untried <= s.slots {
		return longest
	}
	part := s.demand.solversShare() * float64(s.slots) / float64(max(threads, untried))
	if s.problemQueue.Len() > 0 {
		part = min(part, 1-polishShare)
	}
	fair := max(minRunTime, time.Duration(min(1, part)*float64(left))).Round(time.Millisecond)
	if b.solver.Uses(plugin.Seconds) {
		fair = max(time.Second, fair.Truncate(time.Second))
	}
	return min(longest, fair)
}
