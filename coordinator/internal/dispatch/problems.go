package dispatch

import (
	"math"
	"slices"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/schedule"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/wire"
)

// A file is one revision of a problem file.
type file struct {
	snapshot *bests.File
	problems []*problem
	byPart   map[string]*problem
	tuning   configs.Tuning
	// toGain is from bests.File.PointsToGain, so it is not weighted. toClose is as much of it as the schedule counts.
	toGain  *float64
	toClose float64
	// rest says why none of its problems gets jobs, if the reason is the file's own.
	rest api.Rest
	// enrolled means that its problems have the strategies and solvers that are in force.
	enrolled bool
	// replaced means that the farm has a later revision.
	replaced bool
	// retuned is when its settings last changed, and revoked when some of its answers last were.
	retuned, revoked time.Time
}

// A problem is one part of a file. Only ref and search may be used outside the state.
type problem struct {
	ref    wire.Ref
	search *searchState

	file  *file
	part  *bests.Part
	stats schedule.Problem
	// solvers are in the order of stats.Solvers.
	solvers []*solverState
	// failures has each strategy's failures since its last success.
	failures map[string][]failure
	// lastFaults has when each worker last failed a job or sent an invalid answer here.
	lastFaults map[string]time.Time
	// bySolvers is stored with the population. Its Runs and Offered are replaced, never changed.
	bySolvers records.Solvers
	// worked means that some job has reported on it, in any run.
	worked bool
	jobs   int
	// islands has the job that is using each, if the slots exchange nothing.
	islands map[int]*runningJob

	// demand is its part of the farm's, and solverShare the part of that for each solver that can run.
	demand      demand
	solverShare float64
}

// A view is what work outside the state needs of a problem. It never changes.
type view struct {
	problem *problem
	part    *bests.Part
	tuning  configs.Tuning
	retuned time.Time
}

func (p *problem) view() view { return view{p, p.part, p.file.tuning, p.file.retuned} }

// giveIsland gives a job the first that no other is using.
func (p *problem) giveIsland(j *runningJob) {
	if p.islands == nil {
		p.islands = map[int]*runningJob{}
	}
	for p.islands[j.island] != nil {
		j.island++
	}
	p.islands[j.island] = j
}

// bestScore is nil if the problem has no answer.
func (p *problem) bestScore() *int64 {
	if best := p.part.Best(); best != nil {
		return &best.Score
	}
	return nil
}

// find returns the current revision of a problem, whichever ref names, or nil.
func (s *state) find(ref wire.Ref) *problem {
	if f := s.files[records.KeyOf(ref)]; f != nil {
		return f.byPart[ref.Part]
	}
	return nil
}

// viewOf is not ok unless the revision is loaded.
func (d *Dispatcher) viewOf(ref wire.Ref) (v view, ok bool) {
	d.with(func(s *state) {
		if p := s.find(ref); p != nil && p.ref == ref {
			v = p.view()
			ok = true
		}
	})
	return v, ok
}

// A demand is what some problems want of the farm. The farm's is kept as a running
// sum, so that choosing a job never visits every problem.
type demand struct {
	// active counts the problems that have a strategy or solver, and no reason to rest.
	active int
	// withSolvers counts those that have solvers, and unsearched those that wait for their first strategy job.
	withSolvers, unsearched int
	// untriedThreads are those of the solvers that wait for their first run.
	untriedThreads int
	// priority is that of the problems that can take a job, and solverPriority the
	// solvers' part of it. They are in priorityUnits, so that their sums do not drift.
	priority, solverPriority int64
}

func priorityUnits(priority float64) int64 { return int64(math.Ceil(priority * (1 << 20))) }

func (d *demand) add(other demand, sign int) {
	d.active += sign * other.active
	d.withSolvers += sign * other.withSolvers
	d.unsearched += sign * other.unsearched
	d.untriedThreads += sign * other.untriedThreads
	d.priority += int64(sign) * other.priority
	d.solverPriority += int64(sign) * other.solverPriority
}

// solversShare is the part of the farm's time that is due to solvers.
func (d *demand) solversShare() float64 {
	return float64(d.solverPriority) / float64(max(1, d.priority))
}

// wants reports whether a file is to get jobs now.
func (s *state) wants(f *file) bool {
	return s.run != nil && f.rest == "" && !f.replaced && s.run.includes(f.snapshot.Key)
}

// reviewFile is review for all of a file's problems.
func (s *state) reviewFile(f *file) {
	if !f.enrolled && s.wants(f) {
		s.enrol(f)
	}
	for _, p := range f.problems {
		s.review(p)
	}
}

func (s *state) enrol(f *file) {
	f.enrolled = true
	for _, p := range f.problems {
		// A solver takes the place of a strategy with its name, so a new strategy breaks no package.
		strategies := slices.DeleteFunc(search.For(p.part.Problem, f.tuning.Strategy), func(strategy search.Strategy) bool {
			return slices.ContainsFunc(s.builds[p.ref.Game], func(b *solverBuild) bool { return b.solver.Name == strategy.Name })
		})
		s.problemQueue.Enrol(&p.stats, f.tuning.Priority, strategies)
		s.enrolSolvers(p)
		if len(p.stats.Strategies)+len(p.solvers) > 0 {
			continue
		}
		if err := s.inForce.CheckStrategy(f.tuning.Strategy); err != nil {
			s.log.Warn("a problem waits for its solver", "problem", p.ref.String(), "error", err)
		} else {
			s.log.Warn("no strategy or solver can search the problem; change the key strategy, or give the game a solver", "problem", p.ref.String(), "strategy", f.tuning.Strategy)
		}
	}
}

// review puts a problem and its solvers where they belong in the queues and in
// the farm's demand. It must follow every change to the problem.
func (s *state) review(p *problem) {
	wanted := s.wants(p.file) && !p.part.JudgeIsDown()
	retrying := false
	for _, strategy := range p.stats.Strategies {
		failures := len(p.failures[strategy.Kind.Name])
		strategy.SetAside = failures >= failureLimit
		retrying = retrying || failures > 0 && !strategy.SetAside
	}
	// A job that fails may hold its slot far longer than it is charged for, so the problem gets no second one.
	p.stats.Last = retrying && p.jobs > 0
	p.stats.Unsolved = p.part.Best() == nil
	p.stats.ToGain = p.file.toClose * p.file.tuning.ProblemWeight * p.stats.Size()
	searched := wanted && p.stats.TakesStrategies()
	if searched {
		s.problemQueue.Put(&p.stats)
	} else {
		s.problemQueue.Remove(&p.stats)
	}
	if !searched || p.stats.Tuner() == nil {
		delete(s.tuned, p)
	} else if !s.tuned[p] {
		s.tuned[p] = true
		s.toEvaluate[p] = true
	}

	var othersToo []*problem
	for _, solver := range p.solvers {
		if wanted && s.updateRest(solver) {
			othersToo = solver.parts
		}
	}
	s.updateDemand(p, wanted)
	for _, solver := range p.solvers {
		s.queueSolver(solver)
	}
	for _, other := range othersToo {
		if other != p {
			s.review(other)
		}
	}
}

func (s *state) updateDemand(p *problem, wanted bool) {
	s.demand.add(p.demand, -1)
	p.demand = demand{}
	p.solverShare = 0
	searched := p.stats.TakesStrategies()
	if !wanted || !searched && len(p.solvers) == 0 {
		return
	}
	p.demand.active = 1
	p.demand.withSolvers = min(1, len(p.solvers))
	if searched && !p.stats.Searched() {
		p.demand.unsearched = 1
	}
	var live []*schedule.Solver
	for _, solver := range p.solvers {
		if solver.rest != "" {
			continue
		}
		live = append(live, &solver.stats)
		if solver.home() == p && !solver.stats.Started() {
			p.demand.untriedThreads += solver.build.solver.Threads
		}
	}
	if searched || len(live) > 0 {
		priority := p.file.tuning.Priority * p.stats.Size()
		share := p.stats.SolversShare(live) * priority
		p.demand.priority = priorityUnits(priority)
		p.demand.solverPriority = priorityUnits(share)
		p.solverShare = share / float64(max(1, len(live)))
	}
	s.demand.add(p.demand, 1)
}
