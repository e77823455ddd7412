package dispatch

import (
	"math"
	"slices"
	"time"

	"github.com/evofarm/evofarm/internal/plugin"
	"github.com/evofarm/evofarm/internal/plugin/solver"
	"github.com/evofarm/evofarm/internal/schedule"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// solversFor counts the queued solvers that a group of workers could run. Any requests count as one more.
func (s *state) solversFor(g *workerGroup) int {
	return s.solverQueue.Count(func(queue string) bool { return g.runs(s.buildsByQueue[queue]) }) + min(1, 1+s.requestFor(g))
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
		if !w.hasMemoryFor(v.build) || s.problemsFor(w.group) > 0 && !s.admits(v, threads) {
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
	accepts := func(stats *schedule.Solver) bool {
		v := stateOf(stats)
		// If no worker has enough slots for a solver, it takes the whole of the largest.
		larger := func(g *workerGroup) bool { return g.slots > w.slots() && v.suits(g) }
		tooSmall := v.build.solver.Threads > w.slots() && slices.ContainsFunc(s.groups, larger)
		return !v.reserved && !tooSmall && !v.barredFrom(w.id)
	}
	next := s.solverQueue.Next(runs, accepts)
	if next == nil {
		return nil
	}
	// A study learns nothing until a batch is whole. With many problems, that would take many passes over them all.
	if v := stateOf(next).build.trying; v != nil && next.Started() && v.planner.HasUntried() && v.stats.Queued() && accepts(&v.stats) {
		return v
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
func (s *state) admits(v *solverState, threads int) bool {
	held := s.solverSlots + s.reservedSlots
	last := held+threads >= s.slots
	switch {
	case last && s.demand.unsearched > 0:
		return false
	case !v.build.begun && (!last || v.time() <= briefRun):
		// Whoever has just pushed a build is waiting to see it run.
		return true
	case s.balance.Overdrawn():
		return false
	}
	return held == 0 || !last && held+threads <= int(math.Ceil(s.demand.solversShare()*float64(s.slots)))
}

func (s *state) startSolver(w *worker, v *solverState, threads int, limit time.Duration, now time.Time) *outgoing {
	r := &solverRun{build: v.build, parts: v.parts, planner: v.planner, plan: s.planRun(v, threads, limit)}
	r.version = v.version()
	v.build.begun = true
	if v.planner.HasUntried() {
		v.build.trying = v
	}
	s.solverQueue.Begin(&v.stats, r.plan.Length*time.Duration(threads))
	return s.startRun(s.newSolverJob(r, threads, limit), w, r, now)
}

func (s *state) newSolverJob(r *solverRun, threads int, limit time.Duration) wire.Job {
	p, b := r.parts[0], r.build
	// Many programs read their seed into 31 bits, and take 0 for none.
	origin := population.Origin{Strategy: b.solver.Name, Build: b.status.Build, Seed: 1 + s.run.solverRandom.Uint64N(math.MaxInt32)}
	parent := r.plan.Parent
	if best := p.part.Best(); best != nil && parent.ID() == 0 && (parent.OnBest || b.starts && r.request == nil) {
		parent.Origin = best.Origin
	}
	if origin.Ancestor = parent.Origin.Strategy; origin.Ancestor == origin.Strategy {
		origin.Ancestor = parent.Origin.Ancestor
	}
	r.inherits = parent.Origin.Strategy != "" && !b.made(parent.Origin)
	origin.Parent, origin.Mate = parent.ID(), r.plan.Mate.ID()
	job := s.newJob(p, origin, threads)
	job.Package = b.packageHash
	job.Time = limit
	job.TimeIsCPU = s.run.plan.CPU > 0
	job.Arguments = solver.Arguments{Length: r.plan.Length, From: r.plan.From, To: r.plan.To, Parameters: r.plan.Setting.Texts(b.solver.Parameters)}
	return job
}

func (s *state) startRun(job wire.Job, w *worker, r *solverRun, now time.Time) *outgoing {
	o := &outgoing{running: s.track(job, w, r.parts[0], r, now), address: w.address, job: job}
	for _, part := range r.parts {
		o.views = append(o.views, part.view())
	}
	return o
}

// minRunTime is the least to which a solver's time is cut.
const minRunTime = 200 * time.Millisecond

// timeLeftFor shares a plan's CPU time among the slots that will be in use. A solver with no seed
// has one run at a time, so without strategies the other slots may stay empty.
func (s *state) timeLeftFor(v *solverState) (left time.Duration, limited bool) {
	if v.varies() || s.problemQueue.Len() > 0 {
		return s.run.timeLeft(s.slots)
	}
	threads := max(v.build.solver.Threads, s.demand.untriedThreads) + s.solverSlots
	return s.run.timeLeft(min(threads, s.slots))
}

// maxRunTime is a solver's time, unless the plan ends sooner. Then it is left a moment to write its answer.
func (s *state) maxRunTime(v *solverState) time.Duration {
	left, limited := s.timeLeftFor(v)
	if !limited {
		return v.time()
	}
	return min(v.time(), left-min(left/10, v.build.solver.Grace))
}

func (s *state) tooLate(v *solverState) bool {
	least := minRunTime
	if v.stats.HasRun() && v.build.solver.Uses(plugin.Seconds) {
		least = time.Second
	} else if v.build.traits.Flexible() && v.planner.Firsts > 0 {
		least = 2 * v.planner.Overhead(1)
	}
	return s.maxRunTime(v) < min(v.time(), least)
}

// polishShare is the part of a plan's last stretch that is kept for the strategies to build on a solver's answer.
const polishShare = 0.15

// runTime gives a solver its own time, unless the plan would then end before the others have had theirs.
func (s *state) runTime(v *solverState, threads int) time.Duration {
	b := v.build
	longest := s.maxRunTime(v)
	left, limited := s.timeLeftFor(v)
	if !limited || b.needsItsTime || b.traits.Flexible() {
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
