package dispatch

import (
	"slices"

	"github.com/evofarm/evofarm/internal/api"
)

// failureLimit is how many jobs of a strategy or solver may fail in a row on a
// problem. It is then set aside there, and the rest goes on.
const failureLimit = 3

// A failure is a job that went wrong.
type failure struct {
	shown api.Failure
	// The rest is only for a solver. start and answered are as in outputs, and weight is from solverState.weightOf.
	start    uint64
	answered bool
	weight   int
}

// succeed counts a round of any job that went well.
func (s *state) succeed(j *runningJob) {
	s.done++
	if j.solver != nil {
		j.solver.build.status.Done++
	} else {
		delete(j.problem.failures, j.job.Origin.Strategy)
	}
}

// fail counts any job that failed or was lost.
func (s *state) fail(j *runningJob, shown api.Failure) {
	p := j.problem
	shown.Part = p.ref.Part
	shown.Origin = j.job.Origin
	shown.Origin.Worker = j.worker.id
	if shown.Kind == api.Lost {
		s.lost++
	} else {
		s.failed++
	}
	strategy := shown.Origin.Strategy
	switch {
	case j.solver != nil:
		if len(j.solver.parts) > 1 {
			shown.Part = ""
		}
		j.solver.fail(failure{shown, j.outputs.start, j.outputs.answered, j.solver.weightOf(j.run.plan, shown.Kind)})
		s.failingSolvers[j.solver] = true
		s.log.Warn("a solver's run failed", "problem", p.ref.String(), "solver", strategy, "kind", string(shown.Kind),
			"error", shown.Error, "worker", j.worker.id, "stderr", shown.Stderr, "reproduce", shown.Reproduce)
	case shown.Kind != api.Lost: // A strategy's lost job costs little, and says nothing of the strategy.
		if p.failures == nil {
			p.failures = map[string][]failure{}
		}
		p.failures[strategy] = append(p.failures[strategy], failure{shown: shown})
		s.log.Warn("a job failed", "problem", p.ref.String(), "strategy", strategy, "seed", shown.Origin.Seed,
			"worker", j.worker.id, "error", shown.Error, "set_aside", len(p.failures[strategy]) >= failureLimit)
	}
}

// resetFailures gives a file's strategies and solvers another chance.
func (s *state) resetFailures(f *file) {
	for _, p := range f.problems {
		p.failures = nil
		for _, solver := range p.solvers {
			solver.failures = nil
			solver.rest = ""
			delete(s.failingSolvers, solver)
		}
	}
}

// forgetFailuresOf takes a sidelined worker's failures off the strategies, since they were its own fault.
func (s *state) forgetFailuresOf(w *worker) {
	for _, p := range s.problems {
		for strategy, failures := range p.failures {
			p.failures[strategy] = slices.DeleteFunc(failures, func(f failure) bool { return f.shown.Origin.Worker == w.id })
		}
		if len(p.failures) > 0 {
			s.review(p)
		}
	}
}

func (p *problem) setAside() bool {
	switch {
	case p.part.JudgeIsDown():
		return true
	case p.stats.TakesStrategies():
		return false
	case len(p.stats.Strategies) > 0:
		return len(p.solvers) == 0 || p.solversRest() != ""
	}
	return p.solversRest() == api.SetAside
}

// latestFailures has one for each strategy or solver whose latest job failed.
func (p *problem) latestFailures() (latest []api.Failure) {
	add := func(failures []failure, setAside bool) {
		if len(failures) > 0 {
			shown := failures[len(failures)-1].shown
			shown.InARow = len(failures)
			shown.SetAside = setAside
			latest = append(latest, shown)
		}
	}
	for _, strategy := range p.stats.Strategies {
		add(p.failures[strategy.Kind.Name], strategy.SetAside)
	}
	for _, solver := range p.solvers {
		if solver.home() == p {
			add(solver.failures, solver.rest == api.SetAside)
		}
	}
	return latest
}
