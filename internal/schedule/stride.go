// Package schedule says which problem, strategy or solver is next, and for how long.
// Its types are plain values, with no lock, clock or I/O.
//
// All three take turns by stride scheduling, so no chance is involved. Each is due
// again after a wait that grows with its last turn and shrinks with its share.
package schedule

import (
	"container/heap"
	"math"
	"time"
)

// A turn is when something last began, in virtual time, and how many seconds it took.
type turn struct{ began, length float64 }

// due uses the share as it is now, so that a share that rises acts at once.
func (t turn) due(share float64) float64 { return t.began + t.length/share }

// A gainRate is the points gained in some seconds, with the older of both fading.
type gainRate struct{ points, seconds float64 }

func (g gainRate) perSecond() float64 {
	if g.seconds == 0 {
		return 0
	}
	return g.points / g.seconds
}

func (g *gainRate) fade(factor float64) {
	g.points *= factor
	g.seconds *= factor
}

// fading makes what happened at a tenth of the time spent count a hundredth,
// whether that time is a second or a day.
func fading(spent, added time.Duration) float64 {
	return math.Pow(spent.Seconds()/(spent+added).Seconds(), 2)
}

// closingRate is the points a second that would close the gap to a known score in fileTime, which is what
// the average problem file has had. A gap that does not close may be out of reach, so it fades.
func closingRate(toGain float64, spent, stalled, fileTime time.Duration) float64 {
	const (
		// A long cooling gains only at its end, and may take this many times all the time before it.
		patience = 16
		// After a restart, nothing is known of when a problem last gained.
		grace = time.Minute
	)
	hope := min(1, (patience*(spent-stalled).Seconds()+grace.Seconds())/max(1, spent).Seconds())
	return hope * toGain / max(minJobTime, fileTime).Seconds()
}

// coarse drops a number's last bits. Sums of such numbers are the same in any order, so a run in steps repeats exactly.
func coarse(number float64) float64 {
	const precision = 1 << 24
	return math.Floor(precision*number) / precision
}

const (
	// What is expected to gain at the average rate gets gainShare times as much again as what is
	// not. So a quarter of the time is shared out evenly, and nothing starves.
	gainShare = 3
	// A known score also tells where there is nothing to gain. So gaps add up to gapShare, which leaves a tenth to share evenly.
	gapShare = 6
	// unsolvedShare puts a problem with no answer first, yet one that cannot be solved does not stop the rest.
	unsolvedShare = 16
	// ancestorCredit is the part of a gain that also counts for the strategy whose
	// member was built on. Without it, the strategy that polishes would get all the time.
	ancestorCredit = 0.5

	// Every share depends on the average rate of gain. Up to alwaysRefreshed due times are worked
	// out again before each turn. More wait until that costs about refreshedPerTurn for each turn.
	alwaysRefreshed, refreshedPerTurn = 32, 4
)

// A place is where an item stands in a dueHeap.
type place struct {
	due    float64
	index  int
	queued bool
}

type item[T any] interface {
	place() *place
	// before must be a total order, so that the order of insertion does not matter.
	before(other T) bool
}

// A dueHeap has the item that is due first at the top.
type dueHeap[T item[T]] struct{ items []T }

func (h *dueHeap[T]) Len() int           { return len(h.items) }
func (h *dueHeap[T]) Less(i, j int) bool { return h.items[i].before(h.items[j]) }

func (h *dueHeap[T]) Swap(i, j int) {
	h.items[i], h.items[j] = h.items[j], h.items[i]
	h.items[i].place().index = i
	h.items[j].place().index = j
}

func (h *dueHeap[T]) Push(added any) {
	added.(T).place().index = len(h.items)
	h.items = append(h.items, added.(T))
}

func (h *dueHeap[T]) Pop() any {
	last := len(h.items) - 1
	removed := h.items[last]
	clear(h.items[last:])
	h.items = h.items[:last]
	return removed
}

// queues are some heaps by name, none of them empty. A worker takes from those that suit it.
type queues[T item[T]] struct {
	heaps map[string]*dueHeap[T]
	count int
	// turns counts those since the last refresh.
	turns int
}

func (q *queues[T]) put(name string, item T, due float64) {
	at := item.place()
	at.due = due
	if at.queued {
		heap.Fix(q.heaps[name], at.index)
		return
	}
	if q.heaps == nil {
		q.heaps = map[string]*dueHeap[T]{}
	}
	if q.heaps[name] == nil {
		q.heaps[name] = &dueHeap[T]{}
	}
	heap.Push(q.heaps[name], item)
	at.queued = true
	q.count++
}

func (q *queues[T]) remove(name string, item T) {
	at := item.place()
	if !at.queued {
		return
	}
	heap.Remove(q.heaps[name], at.index)
	at.queued = false
	q.count--
	if q.heaps[name].Len() == 0 {
		delete(q.heaps, name)
	}
}

// countIn adds up the lengths of the heaps that suit.
func (q *queues[T]) countIn(suits func(name string) bool) (count int) {
	for name, h := range q.heaps {
		if suits(name) {
			count += h.Len()
		}
	}
	return count
}

func (q *queues[T]) all(yield func(T) bool) {
	for _, h := range q.heaps {
		for _, item := range h.items {
			if !yield(item) {
				return
			}
		}
	}
}

func (q *queues[T]) needsRefresh() bool { return q.turns >= (q.count-alwaysRefreshed)/refreshedPerTurn }

func (q *queues[T]) refresh(due func(T) float64) {
	for _, h := range q.heaps {
		for _, item := range h.items {
			item.place().due = due(item)
		}
		heap.Init(h)
	}
	q.turns = 0
}
