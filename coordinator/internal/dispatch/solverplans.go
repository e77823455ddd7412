package dispatch

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/parameter"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

// This file joins a solver's planner to the farm: it finds the budget, and the answers that are owed a run.

// time is the limit of one run.
func (v *solverState) time() time.Duration { return v.build.timeOn(v.home()) }

func (b *solverBuild) timeOn(p *problem) time.Duration {
	return cmp.Or(p.file.tuning.Solvers[b.solver.Name].Time, b.solver.Time)
}

func (b *solverBuild) pinnedOn(p *problem) parameter.Setting {
	// The config's keys are those of the build in force, which may have other parameters.
	return parameter.Parse(b.solver.Parameters, p.file.tuning.Solvers[b.solver.Name].Pinned)
}

// varies reports whether another run may find something else, even from the same stored answer.
func (v *solverState) varies() bool {
	b := v.build
	return b.seeded || b.traits.Parent || b.study != nil && b.study.CanTune(b.pinnedOn(v.home()))
}

// version covers all that may change the answers of a solver that does not vary.
func (v *solverState) version() string {
	if pinned := v.build.pinnedOn(v.home()); len(pinned) > 0 {
		return fmt.Sprint(v.build.version, " ", pinned)
	}
	return v.build.version
}

// plannerFor returns the problem's planner for a build that is in force.
func (p *problem) plannerFor(b *solverBuild) *search.SolverPlanner {
	if p.bySolvers.Planners == nil {
		p.bySolvers.Planners = map[string]*search.SolverPlanner{}
	}
	planner := p.bySolvers.Planners[b.solver.Name].For(b.status.Build)
	p.bySolvers.Planners[b.solver.Name] = planner
	return planner
}

// storedSolvers returns a copy that nothing changes.
func (p *problem) storedSolvers() records.Solvers {
	stored := p.bySolvers
	stored.Builds = maps.Clone(stored.Builds)
	stored.Planners = nil
	for name, planner := range p.bySolvers.Planners {
		if planner == nil {
			continue
		}
		if stored.Planners == nil {
			stored.Planners = map[string]*search.SolverPlanner{}
		}
		stored.Planners[name] = planner.Stored()
	}
	return stored
}

// dropSolverAnswers follows a revocation.
func (p *problem) dropSolverAnswers() {
	p.bySolvers.Offered = nil
	for _, planner := range p.bySolvers.Planners {
		if planner != nil {
			planner.DropAnswers()
		}
	}
}

// planRun makes a solver's next run, which may take some time at most.
func (s *state) planRun(v *solverState, threads int, longest time.Duration) search.SolverRun {
	p, b := v.home(), v.build
	tuning := p.file.tuning
	d := search.SolverDraw{
		SolverTraits: b.traits, Budget: s.solverBudget(v, threads, longest), Exchange: tuning.Population.Exchange,
		Fixed: tuning.Solvers[b.solver.Name].Time > 0,
		Study: b.study, Problem: p.ref.String(), Pinned: b.pinnedOn(p), Random: s.run.solverRandom,
	}
	if d.Fixed {
		d.Budget.Shortest = longest
	}
	if s.run.plan.CPU == 0 {
		d.Judges = d.Budget.Slots // A file's answers are judged one at a time.
	}
	if score := v.bestScore(); score != nil {
		d.Best = new(meritOf(score, p.part.Info.Direction))
		d.BestIsOwn = !slices.ContainsFunc(v.parts, func(p *problem) bool { return p.part.Best() != nil && !b.made(p.part.Best().Origin) })
	}
	owner, i := v.nextOffered()
	if owner == nil {
		return v.planner.Plan(d, nil, 0)
	}
	offered := owner.bySolvers.Offered[i]
	run := v.planner.Plan(d, &search.SolverParent{Answer: offered.Data, Origin: population.Origin{Strategy: api.ImportStrategy}, OnBest: true, Part: owner.ref.Part}, offered.Attempts[b.solver.Name])
	if run.Purpose == search.Polish {
		s.countAttempt(owner, i, b.solver.Name)
	}
	return run
}

// bestScore is on the scale of the solver's outputs.
func (v *solverState) bestScore() *int64 {
	if v.build.wholeFile && !v.build.parted {
		return v.home().file.snapshot.Score
	}
	return v.home().bestScore()
}

// solverBudget has the solver's share of the slots, and of the time until the run ends.
func (s *state) solverBudget(v *solverState, threads int, longest time.Duration) search.Budget {
	share := float64(priorityUnits(v.share())) / float64(max(1, s.demand.priority))
	slots := min(1, share) * float64(s.slots) / float64(threads)
	budget := search.Budget{Shortest: v.home().file.tuning.Job.Time, Longest: longest, Slots: max(1, int(math.Round(slots)))}
	if _, left := s.run.slotTime(s.slots); left > 0 {
		// A cooling's last stage matters most, so it must not be cut off.
		const margin = 0.97
		left = max(left/2, left-2*v.planner.Overhead(1))
		budget.Left = max(1, time.Duration(margin*float64(left)*min(1, slots/float64(budget.Slots))))
	}
	return budget
}

const maxOffered = 16

// offerToSolvers has an imported answer tried as a parent, by each solver that takes one.
func (s *state) offerToSolvers(p *problem, data []byte) {
	offered := p.bySolvers.Offered
	isKnown := slices.ContainsFunc(offered, func(o records.OfferedAnswer) bool { return bytes.Equal(o.Data, data) })
	if isKnown || len(data) == 0 || !s.isOwedRuns(p, records.OfferedAnswer{}) {
		return
	}
	p.bySolvers.Offered = append(slices.Clone(offered[max(0, len(offered)+1-maxOffered):]), records.OfferedAnswer{Data: data})
	s.unsaved[p] = true
}

func (s *state) isOwedRuns(p *problem, offered records.OfferedAnswer) bool {
	return slices.ContainsFunc(s.builds[p.ref.Game], func(b *solverBuild) bool {
		return b.traits.Parent && offered.Attempts[b.solver.Name] < search.PolishAttempts
	})
}

// nextOffered finds the oldest answer that the solver owes a run. It returns nil if there is none.
func (v *solverState) nextOffered() (owner *problem, index int) {
	for _, p := range v.parts {
		for i, offered := range p.bySolvers.Offered {
			if v.build.traits.Parent && offered.Attempts[v.build.solver.Name] < search.PolishAttempts {
				return p, i
			}
		}
	}
	return nil, 0
}

func (s *state) countAttempt(p *problem, index int, solver string) {
	offered := slices.Clone(p.bySolvers.Offered)
	offered[index].Attempts = maps.Collect(maps.All(offered[index].Attempts))
	offered[index].Attempts[solver]++
	p.bySolvers.Offered = slices.DeleteFunc(offered, func(o records.OfferedAnswer) bool { return !s.isOwedRuns(p, o) })
	s.unsaved[p] = true
}
