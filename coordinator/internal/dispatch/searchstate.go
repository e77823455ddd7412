package dispatch

import (
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/internal/wire"
	"github.com/evofarm/evofarm/population"
)

// A searchState is one problem's population, tuner states and counts of work. Each method locks it.
type searchState struct {
	mu sync.Mutex
	// learnt.Runs is always nil; problem.pastRuns has them. Its slices are replaced, never changed.
	learnt records.Population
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
	p.Tuners = maps.Collect(maps.All(p.Tuners))
	return p
}

func (s *searchState) snapshot() records.Population {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cloned(s.learnt)
}

// replace takes a stored population, and returns its steps.
func (s *searchState) replace(stored records.Population) (steps int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.learnt = cloned(stored)
	s.learnt.Runs = nil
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
func (s *searchState) merge(v view, members []population.Member) {
	if len(members) == 0 {
		return
	}
	bounds := v.tuning.Population
	limits := population.Limits{Members: bounds.Size, Bytes: bounds.Megabytes << 20}
	s.mu.Lock()
	defer s.mu.Unlock()
	if bounds.Shared {
		s.learnt.Members = s.learnt.Members.Merge(members, v.part.Info.Direction, limits)
		return
	}
	own, others := s.learnt.Members.FoundBy(members[0].Origin.Strategy)
	s.learnt.Members = slices.Concat(others, own.Merge(members, v.part.Info.Direction, limits))
}

// drop takes some members out, and reports whether there were any.
func (s *searchState) drop(unwanted func(population.Member) bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := len(s.learnt.Members)
	s.learnt.Members = slices.DeleteFunc(slices.Clone(s.learnt.Members), unwanted)
	return len(s.learnt.Members) < before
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

// learn adds a round's trial results to its strategy's tuner state.
func (s *searchState) learn(v view, strategy search.Strategy, results []byte) (err error) {
	defer problemfile.Contain(&err)
	s.mu.Lock()
	defer s.mu.Unlock()
	tuner := s.learnt.Tuners[strategy.Name]
	tuner.Data = strategy.Optimiser.Learn(v.part.Problem, tuner.Data, results)
	s.learnt.Tuners[strategy.Name] = tuner
	return nil
}

// draw returns what a round starts from: its parents, and its strategy's tuner state.
func (s *searchState) draw(v view, strategy search.Strategy, random *rand.Rand) (parents []population.Parent, tunerState []byte) {
	s.markRound(v, time.Now())
	s.mu.Lock()
	defer s.mu.Unlock()
	draw := search.Draw{Members: s.learnt.Members, Direction: v.part.Info.Direction, Tuning: v.tuning, Random: random}
	parents = takeSuggestion(&s.learnt, strategy, draw)
	if len(parents) == 0 {
		parents = strategy.Parents(draw)
	}
	events := v.part.Info.Events
	for _, parent := range parents {
		s.learnt.Parents += int64(parent.Copies)
		for i := range min(len(parent.Member.Met), len(events)) {
			if parent.Member.Met[i] > 0 {
				s.learnt.ParentsMet[events[i].Name] += int64(parent.Copies)
			}
		}
	}
	return parents, s.learnt.Tuners[strategy.Name].Data
}
