package dispatch

import (
	"maps"
	"slices"
	"sync"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// A searchState is one problem's population, planners and counts of work. Each method locks it.
type searchState struct {
	mu sync.Mutex
	// learnt.Solvers is always zero; problem.bySolvers has it. Its slices are replaced, never changed.
	learnt records.Population
	// The planners in islands are newer than their states in learnt.
	islands []*island
	// unread means that the store may have a population that could not be read.
	unread bool
	// olderMark and newerMark are nil until the first job.
	olderMark, newerMark *mark
	evaluation           evaluation
}

func newSearchState(ref wire.Ref) *searchState {
	return &searchState{learnt: cloned(records.Population{Revision: ref.Revision})}
}

// cloned returns a population with maps of its own, none of them nil.
func cloned(p records.Population) records.Population {
	p.Work = maps.Collect(maps.All(p.Work))
	p.Copies = maps.Collect(maps.All(p.Copies))
	p.ParentsMet = maps.Collect(maps.All(p.ParentsMet))
	p.Strategies = maps.Collect(maps.All(p.Strategies))
	return p
}

func (s *searchState) snapshot() records.Population {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.storePlanners()
	return cloned(s.learnt)
}

// replace takes a stored population, and returns its steps.
func (s *searchState) replace(stored records.Population) (steps int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.learnt = cloned(stored)
	s.learnt.Solvers = records.Solvers{}
	s.islands = nil
	return stepsOf(stored)
}

func stepsOf(p records.Population) (steps int64) {
	for _, work := range p.Work {
		steps += work.Steps
	}
	return steps
}

func (s *searchState) setUnread(unread bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unread = unread
}

func (s *searchState) isUnread() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.unread
}

// merge adds members of one strategy.
func (s *searchState) merge(v view, members []population.Member) { s.mergeInto(v, 0, members) }

func (s *searchState) mergeInto(v view, island int, members []population.Member) {
	if len(members) == 0 {
		return
	}
	bounds := v.tuning.Population
	limits := population.Limits{Members: bounds.Size, Bytes: bounds.Megabytes << 20}
	s.mu.Lock()
	defer s.mu.Unlock()
	kept := s.membersOf(island)
	if bounds.Shared {
		*kept = kept.Merge(members, v.part.Info.Direction, limits)
		return
	}
	own, others := kept.FoundBy(members[0].Origin.Strategy)
	*kept = slices.Concat(others, own.Merge(members, v.part.Info.Direction, limits))
}

// drop takes some members out, and reports whether there were any.
func (s *searchState) drop(unwanted func(population.Member) bool) (dropped bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for island := range max(1, len(s.islands)) {
		members := s.membersOf(island)
		dropped = dropped || slices.ContainsFunc(*members, unwanted)
		*members = slices.DeleteFunc(slices.Clone(*members), unwanted)
	}
	return dropped
}

func (s *searchState) hasScore(score int64) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.learnt.Members, func(m population.Member) bool { return m.Score != nil && *m.Score == score })
}

func (s *searchState) addWork(strategy string, work api.Work) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.learnt.Work[strategy] = s.learnt.Work[strategy].Plus(work)
}

func (s *searchState) addCopies(v view, copies []int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	events := v.part.Info.Events
	for i := range min(len(copies), len(events)) {
		s.learnt.Copies[events[i].Name] += copies[i]
	}
}
