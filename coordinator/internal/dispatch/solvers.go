package dispatch

import (
	"hash/fnv"
	"maps"
	"slices"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/schedule"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

// A solverState is one build on one problem, or on all the parts of a file if one run answers them all.
type solverState struct {
	build *solverBuild
	// parts are those that a run answers. Its jobs name the first.
	parts []*problem
	stats schedule.Solver
	// planner is stored with the first of the parts.
	planner *search.SolverPlanner
	// start identifies the stored answer that a run would get, and is 0 for none.
	start   uint64
	running int
	// failures are the runs that have failed since the last good one of the same worker.
	failures []failure
	// proved is set once it has given a valid answer.
	proved bool
	// rest says why it can take no job.
	rest api.Rest
	// reserved means that a worker is gathering slots for it.
	reserved bool
}

func (v *solverState) home() *problem { return v.parts[0] }

// solver returns nil if the problem does not have an origin's build.
func (p *problem) solver(origin population.Origin) *solverState {
	for _, v := range p.solvers {
		if v.build.made(origin) {
			return v
		}
	}
	return nil
}

// enrolSolvers gives a problem its solvers, which keep what they have earned. A file's first problem must come first.
func (s *state) enrolSolvers(p *problem) {
	var solvers []*solverState
	p.stats.Solvers = nil
	for _, b := range s.builds[p.ref.Game] {
		if !p.file.allows(b.solver.Name) {
			continue
		}
		s.followRevocations(p)
		parts := []*problem{p}
		if b.wholeFile && !b.parted {
			parts = p.file.problems
		}
		v := parts[0].solver(population.Origin{Strategy: b.solver.Name, Build: b.status.Build})
		if v == nil {
			v = &solverState{build: b, stats: schedule.Solver{Queue: b.queue, Name: b.solver.Name, Home: &parts[0].stats}}
			v.proved = parts[0].bySolvers.Builds[b.status.Build].Hash != ""
			// A new build's first run does not wait until the old one's time is made up for.
			s.balance.Forgive()
		}
		if parts[0] == p {
			s.solverQueue.Remove(&v.stats)
			v.parts = parts
			v.stats.Parts = len(parts)
			v.stats.Rank = len(solvers)
			v.stats.Time = v.time()
			v.planner = p.plannerFor(b)
			v.updateStart()
		}
		solvers = append(solvers, v)
		p.stats.Solvers = append(p.stats.Solvers, &v.stats)
	}
	for _, old := range p.solvers {
		if !slices.Contains(solvers, old) {
			s.solverQueue.Remove(&old.stats)
		}
	}
	p.solvers = solvers
}

func (v *solverState) updateStart() {
	v.start = 0
	if v.build.starts {
		parts := make([]*bests.Part, len(v.parts))
		for i, p := range v.parts {
			parts[i] = p.part
		}
		v.start = startOf(parts)
	}
}

// startOf identifies the bests of some parts, and is 0 if they have none. It is stored in a PastRun.
func startOf(parts []*bests.Part) (start uint64) {
	digest := fnv.New64a()
	for _, part := range parts {
		if best := part.Best(); best != nil {
			digest.Write([]byte(best.Hash))
			start = digest.Sum64()
		}
	}
	return start
}

// wouldRepeat reports whether a run with some time could only find what the last did.
func (v *solverState) wouldRepeat(offered time.Duration) bool {
	past, ran := v.home().bySolvers.Runs[v.build.solver.Name]
	sameInput := ran && !v.varies() && past.Version == v.version() && past.Start == v.start
	return sameInput && (past.Time == 0 || offered <= past.Time+past.Time/4)
}

// updateRest reports whether the solver's rest has changed.
func (s *state) updateRest(v *solverState) bool {
	before := v.rest
	switch {
	case s.run.plan.Steps > 0:
		v.rest = api.InSteps
	case v.running > 0:
		v.rest = ""
	case v.wouldRepeat(s.maxRunTime(v)):
		v.rest = api.Exhausted
	case !slices.ContainsFunc(s.groups, func(g *workerGroup) bool { return g.working > 0 && g.runs(v.build) }):
		v.rest = api.NoWorker
	case !slices.ContainsFunc(s.groups, v.suits):
		v.rest = api.SetAside
	default:
		v.rest = ""
	}
	return v.rest != before
}

// suits reports whether some worker of a group may run the solver.
func (v *solverState) suits(g *workerGroup) bool {
	// A solver that is barred from a worker that it has never met is barred from all.
	if g.working == 0 || !g.runs(v.build) || v.barredFrom("") {
		return false
	}
	for w := range g.workers {
		if w.takesJobs() && !v.barredFrom(w.id) {
			return true
		}
	}
	return false
}

// share is on the scale of priorities.
func (v *solverState) share() (share float64) {
	for _, p := range v.parts {
		share += p.solverShare
	}
	return share
}

// queueSolver puts a solver in the queue if it wants a job now, and otherwise takes it out.
func (s *state) queueSolver(v *solverState) {
	if share := v.share(); share > 0 && v.rest == "" && !s.mustWait(v) {
		s.solverQueue.Put(&v.stats, share)
	} else {
		s.solverQueue.Remove(&v.stats)
	}
}

// mustWait reports whether a solver is better off without another job just now.
func (s *state) mustWait(v *solverState) bool {
	if v.running > 0 && (!v.varies() || v.isRetrying()) || v.planner.Waits(v.build.traits) {
		return true
	}
	if !v.build.starts || v.start != 0 {
		return false
	}
	// It would like a stored answer, and the others may have one in a moment.
	p := v.home()
	plays := func(g *workerGroup) bool { return g.working > 0 && s.plays(g, p.ref.Game) }
	if p.stats.TakesStrategies() && !p.worked && slices.ContainsFunc(s.groups, plays) {
		return true
	}
	return slices.ContainsFunc(p.solvers, func(other *solverState) bool {
		return !other.build.starts && other.rest == "" && !other.stats.HasRun() && !s.tooLate(other)
	})
}

// reviewSolvers follows the workers that have come or gone. Only the first or last of a kind concerns every solver.
func (s *state) reviewSolvers() {
	switch {
	case s.groupsChanged && s.demand.withSolvers > 0:
		for _, p := range s.problems {
			if len(p.solvers) > 0 {
				s.review(p)
			}
		}
	case s.workersChanged:
		maps.DeleteFunc(s.failingSolvers, func(v *solverState, _ bool) bool { return len(v.failures) == 0 })
		for v := range s.failingSolvers {
			s.review(v.home())
		}
	}
	s.groupsChanged = false
	s.workersChanged = false
}

// solversRest says why none of a problem's solvers can take a job, if that is so.
func (p *problem) solversRest() (reason api.Rest) {
	for _, v := range p.solvers {
		switch {
		case v.rest == "":
			return ""
		case reason == "" || reason == api.SetAside || v.rest == api.NoWorker:
			reason = v.rest
		}
	}
	return reason
}
