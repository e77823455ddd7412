package dispatch

import (
	"maps"
	"slices"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// membersOf returns an answer as one member, or as none if the game cannot read it so.
func membersOf(v view, entry records.Entry, data []byte) (members []population.Member, err error) {
	defer problemfile.Contain(&err)
	task := search.Task{Game: v.part.Info, Problem: v.part.Problem, Tuning: v.tuning, Origin: entry.Origin}
	err = v.part.Guard(problemfile.Replaying, "", func() error {
		if member, ok := search.Adopt(task, data, entry.Score); ok {
			members = append(members, member)
		}
		return nil
	})
	return members, err
}

// unconfirmed reports whether a member claims more than the judge has given.
func (v view) unconfirmed(m population.Member) bool {
	return m.Score != nil && v.part.BeatenBy(*m.Score)
}

func (d *Dispatcher) markUnsaved(p *problem) {
	d.with(func(s *state) { s.unsaved[p] = true })
}

func isFromStrategy(origin population.Origin) bool {
	return origin.Build == "" && slices.Contains(search.Names(), origin.Strategy)
}

// adopt lets a valid answer join the population, and returns it as membersOf does.
func (d *Dispatcher) adopt(v view, entry records.Entry, data []byte) []population.Member {
	members, err := membersOf(v, entry, data)
	if err != nil {
		d.log.Warn("an answer cannot join the population", "problem", v.part.Ref.String(), "error", err)
	}
	v.problem.search.merge(v, members)
	d.markUnsaved(v.problem)
	return members
}

// adoptLegalStart lets the moves before a reject's fault join the population.
func (d *Dispatcher) adoptLegalStart(v view, reject bests.Answer) {
	members, _ := membersOf(v, reject.Entry, reject.Data) // A game need not cope with what its judge refuses.
	v.problem.search.merge(v, slices.DeleteFunc(members, func(m population.Member) bool { return m.Trace.Len() == 0 }))
	d.markUnsaved(v.problem)
}

// dropRevokedMembers drops what a revoked answer may have left: the members of a
// revoked build, and any that claims more than the best.
func (d *Dispatcher) dropRevokedMembers(v view) {
	game := d.registry.State().Records[v.part.Ref.Game]
	suspect := func(m population.Member) bool { return game.BuildIsRevoked(m.Origin.Build) || v.unconfirmed(m) }
	if game.HasRevocations() && v.problem.search.drop(suspect) {
		v.problem.search.forgetPlans(v)
		d.markUnsaved(v.problem)
	}
}

// Population returns a copy of a problem's population, if that revision is loaded.
func (d *Dispatcher) Population(ref wire.Ref) (records.Population, bool) {
	v, ok := d.viewOf(ref)
	if !ok {
		return records.Population{}, false
	}
	learnt := v.problem.search.snapshot()
	d.with(func(*state) { learnt.Solvers = v.problem.storedSolvers() })
	return learnt, true
}

// MergePopulation adds a backup's population to a loaded problem's, and reports whether
// that changed. withAnswers tells that the backup also had new answers. The members
// are taken only with something else that is new, so that a second restore changes nothing.
func (d *Dispatcher) MergePopulation(ref wire.Ref, archived records.Population, withAnswers bool) (changed bool) {
	v, ok := d.viewOf(ref)
	if !ok {
		return false
	}
	raised, wasEmpty := v.problem.search.raiseTo(archived)
	if !raised && !withAnswers && (!wasEmpty || len(archived.Members) == 0) {
		return false
	}
	v.problem.search.mergeMixed(v, archived.Members)
	d.dropRevokedMembers(v) // The backup may be older than a revocation.
	d.with(func(s *state) {
		p := v.problem
		p.stats.Steps = max(p.stats.Steps, stepsOf(archived))
		p.worked = p.worked || len(archived.Work) > 0
		s.unsaved[p] = true
		s.review(p)
	})
	return true
}

// mergeMixed adds members of any strategies.
func (s *searchState) mergeMixed(v view, members population.Population) {
	byStrategy := map[string][]population.Member{}
	for _, member := range members {
		byStrategy[member.Origin.Strategy] = append(byStrategy[member.Origin.Strategy], member)
	}
	for _, strategy := range slices.Sorted(maps.Keys(byStrategy)) {
		s.merge(v, byStrategy[strategy])
	}
}

// raiseTo takes the higher of each pair of counts, and the strategy's state with more work
// behind it. A sum would count the same work twice, as the backup is often the farm's own.
func (s *searchState) raiseTo(other records.Population) (raised, hasNoMembers bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	own := &s.learnt
	for strategy, theirs := range other.Strategies {
		if other.Work[strategy].Steps > own.Work[strategy].Steps {
			own.Strategies[strategy] = theirs
			delete(s.island(0).planners, strategy)
		}
	}
	higher := func(ours, theirs int64) int64 {
		raised = raised || theirs > ours
		return max(ours, theirs)
	}
	for strategy, theirs := range other.Work {
		ours := own.Work[strategy]
		own.Work[strategy] = api.Work{Steps: higher(ours.Steps, theirs.Steps), CPUSeconds: max(ours.CPUSeconds, theirs.CPUSeconds), Bests: higher(ours.Bests, theirs.Bests)}
	}
	for event, theirs := range other.Copies {
		own.Copies[event] = higher(own.Copies[event], theirs)
	}
	for event, theirs := range other.ParentsMet {
		own.ParentsMet[event] = higher(own.ParentsMet[event], theirs)
	}
	own.Parents = higher(own.Parents, other.Parents)
	return raised, len(own.Members) == 0
}
