package dispatch

import (
	"maps"
	"slices"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/wire"
)

// markInterval makes "recent" a problem's last minute or two of work.
const markInterval = time.Minute

// A mark is a problem's counts as they once were.
type mark struct {
	at                 time.Time
	effort             api.Effort
	copies, parentsMet map[string]int64
}

func markOf(learnt records.Population, now time.Time) *mark {
	m := &mark{at: now, effort: api.Effort{Parents: learnt.Parents}, copies: maps.Clone(learnt.Copies), parentsMet: maps.Clone(learnt.ParentsMet)}
	// In a fixed order, so that the same work gives the same sum.
	for _, strategy := range slices.Sorted(maps.Keys(learnt.Work)) {
		m.effort.CPUSeconds += learnt.Work[strategy].CPUSeconds
	}
	return m
}

// markRound comes before each round. Recent counts run from the older mark, and start
// again when the settings change, so that they show the new weights alone.
func (s *searchState) markRound(v view, now time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.olderMark == nil || s.olderMark.at.Before(v.retuned):
		s.olderMark = markOf(s.learnt, now)
		s.newerMark = s.olderMark
	case now.Sub(s.newerMark.at) >= markInterval:
		s.olderMark = s.newerMark
		s.newerMark = markOf(s.learnt, now)
	}
}

// recentSpan returns the marks between which the recent counts lie.
func (s *searchState) recentSpan(v view) (since, latest *mark) {
	s.mu.Lock()
	defer s.mu.Unlock()
	latest = markOf(s.learnt, time.Now())
	if s.olderMark == nil || s.olderMark.at.Before(v.retuned) {
		return latest, latest
	}
	return s.olderMark, latest
}

// Events tells what each replication event has done on a problem, and in how much work.
func (d *Dispatcher) Events(ref wire.Ref) (events []api.Event, overall, recent api.Effort) {
	v, ok := d.viewOf(ref)
	if !ok {
		return []api.Event{}, overall, recent
	}
	since, latest := v.problem.search.recentSpan(v)
	events = make([]api.Event, len(v.part.Info.Events))
	for i, event := range v.part.Info.Events {
		counts := api.EventCounts{Copies: latest.copies[event.Name], ParentsMet: latest.parentsMet[event.Name]}
		events[i] = api.Event{
			Name: event.Name, Help: event.Help, Weight: event.Default, Overall: counts,
			Recent: api.EventCounts{Copies: counts.Copies - since.copies[event.Name], ParentsMet: counts.ParentsMet - since.parentsMet[event.Name]},
		}
		// A problem that new rules have left behind may have other events than the settings.
		if len(v.tuning.Replicate) == len(events) {
			events[i].Weight = v.tuning.Replicate[i]
		}
	}
	recent = api.Effort{CPUSeconds: latest.effort.CPUSeconds - since.effort.CPUSeconds, Parents: latest.effort.Parents - since.effort.Parents}
	return events, latest.effort, recent
}
