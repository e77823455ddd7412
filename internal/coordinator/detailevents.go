package coordinator

import (
	"maps"
	"time"
)

// An Event is a replication event, with the weight in force and what it has done on one problem.
type Event struct {
	Name    string      `json:"name"`
	Help    string      `json:"help"`
	Weight  float64     `json:"weight"`
	Overall EventCounts `json:"overall"`
	Recent  EventCounts `json:"recent"`
}

// EventCounts are the extra copies that an event earned, and the parents that had met it.
type EventCounts struct {
	Copies     int64 `json:"copies"`
	ParentsMet int64 `json:"parents_met"`
}

// An Effort is what turns EventCounts into rates.
type Effort struct {
	CPUSeconds float64 `json:"cpu_seconds"`
	Parents    int64   `json:"parents"`
}

// markInterval makes "recent" a problem's last minute or two of work.
const markInterval = time.Minute

// A mark is a problem's counts as they once were.
type mark struct {
	at                 time.Time
	effort             Effort
	copies, parentsMet map[string]int64
}

// The caller of each of the following holds Coordinator.mu.

func (p *problem) effort() Effort {
	effort := Effort{Parents: p.learnt.Parents}
	for _, work := range p.learnt.Work {
		effort.CPUSeconds += work.CPUSeconds
	}
	return effort
}

func (p *problem) markNow(now time.Time) *mark {
	return &mark{now, p.effort(), maps.Clone(p.learnt.Copies), maps.Clone(p.learnt.ParentsMet)}
}

// moveMarks comes before each job. Recent counts run from the older mark, and
// start again when the settings change, so that they show the new weights alone.
func (p *problem) moveMarks(now, retuned time.Time) {
	switch {
	case p.olderMark == nil || p.olderMark.at.Before(retuned):
		p.olderMark = p.markNow(now)
		p.newerMark = p.olderMark
	case now.Sub(p.newerMark.at) >= markInterval:
		p.olderMark, p.newerMark = p.newerMark, p.markNow(now)
	}
}

func (p *problem) events(weights []float64, retuned time.Time) (events []Event, overall, recent Effort) {
	since := p.olderMark
	if since == nil || since.at.Before(retuned) {
		since = p.markNow(time.Now())
	}
	events = make([]Event, len(p.info.Events))
	for i, event := range p.info.Events {
		counts := EventCounts{p.learnt.Copies[event.Name], p.learnt.ParentsMet[event.Name]}
		lately := EventCounts{counts.Copies - since.copies[event.Name], counts.ParentsMet - since.parentsMet[event.Name]}
		// A problem that new rules have left behind may have other events than the settings.
		events[i] = (Event{event.Name, event.Help, event.Default, counts, lately})
		if len(weights) == len(events) {
			events[i].Weight = weights[i]
		}
	}
	overall = p.effort()
	recent = Effort{overall.CPUSeconds - since.effort.CPUSeconds, overall.Parents - since.effort.Parents}
	// The sums were made in no fixed order, so with no work between them they may still differ.
	if recent.CPUSeconds < 1e-6 {
		recent.CPUSeconds = 0
	}
	return events, overall, recent
}
