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

// version covers all that may change the solver's answers. It is empty if the solver varies.
func (v *solverState) version() string {
	if v.varies() {
		return ""
	}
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

// followRevocations drops the answers that a problem's solvers hold, if any of them may descend from one that
// has been revoked since. It goes by the stored record, so it also works after a crash or a restore.
func (s *state) followRevocations(p *problem) {
	revocations := s.inForce.Records[p.ref.Game].RevocationsOn(p.ref.Name)
	if revocations == p.bySolvers.Revocations {
		return
	}
	p.bySolvers.Revocations = revocations
	p.bySolvers.Offered = nil
	p.file.revoked = time.Now()
	s.unsaved[p] = true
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
	_, d.FarmLeft = s.run.slotTime(s.slots)
	offered, attempts := v.nextOffered()
	run := v.planner.Plan(d, offered, attempts)
	if offered != nil && run.Purpose == search.Polish {
		for _, p := range v.parts {
			s.countAttempt(p, b.solver.Name)
		}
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
	share := s.solverQueue.Portion(&v.stats) * float64(priorityUnits(v.share())) / float64(max(1, s.demand.priority))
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
	isKnown := slices.ContainsFunc(p.bySolvers.Offered, func(o records.OfferedAnswer) bool { return bytes.Equal(o.Data, data) })
	if isKnown || len(data) == 0 || !s.isOwedRuns(p, records.OfferedAnswer{}) {
		return
	}
	s.followRevocations(p)
	offered := p.bySolvers.Offered
	p.bySolvers.Offered = append(slices.Clone(offered[max(0, len(offered)+1-maxOffered):]), records.OfferedAnswer{Data: data})
	s.unsaved[p] = true
}

func (s *state) isOwedRuns(p *problem, offered records.OfferedAnswer) bool {
	return slices.ContainsFunc(s.builds[p.ref.Game], func(b *solverBuild) bool {
		return b.traits.Parent && offered.Attempts[b.solver.Name] < search.PolishAttempts
	})
}

// owedBy is the index of the oldest answer that a solver owes a run, or -1.
func (p *problem) owedBy(solver string) int {
	return slices.IndexFunc(p.bySolvers.Offered, func(o records.OfferedAnswer) bool { return o.Attempts[solver] < search.PolishAttempts })
}

// nextOffered has such an answer for each of the solver's parts that has one. It is nil if none has.
func (v *solverState) nextOffered() (parent *search.SolverParent, attempts int) {
	name := v.build.solver.Name
	for _, p := range v.parts {
		i := p.owedBy(name)
		if i < 0 || !v.build.traits.Parent {
			continue
		}
		if parent == nil {
			parent = &search.SolverParent{Origin: population.Origin{Strategy: api.ImportStrategy}, OnBest: true, Parts: map[string][]byte{}}
		}
		parent.Parts[p.ref.Part], attempts = p.bySolvers.Offered[i].Data, p.bySolvers.Offered[i].Attempts[name]
	}
	return parent, attempts
}

func (s *state) countAttempt(p *problem, solver string) {
	i := p.owedBy(solver)
	if i < 0 {
		return
	}
	offered := slices.Clone(p.bySolvers.Offered)
	offered[i].Attempts = maps.Collect(maps.All(offered[i].Attempts))
	offered[i].Attempts[solver]++
	p.bySolvers.Offered = slices.DeleteFunc(offered, func(o records.OfferedAnswer) bool { return !s.isOwedRuns(p, o) })
	s.unsaved[p] = true
}
