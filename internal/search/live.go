package search

import (
	"slices"
	"sync"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/codec"
)

// Live keeps a process's candidates from one round to the next. Making a candidate again from its
// answer may be slow, and loses whatever the answer does not show. A nil Live keeps nothing.
type Live struct {
	mu sync.Mutex
	// room and used are in units of one job's memory.
	room, used float64
	// kept has the oldest first.
	kept []liveCandidate
}

// NewLive has room for the candidates of some jobs that run at once.
func NewLive(jobs int) *Live { return &Live{room: float64(jobs)} }

// A liveKey has the config, since a candidate keeps the weights with which it was made.
type liveKey struct {
	problem, config string
	id              uint64
}

type liveCandidate struct {
	key       liveKey
	candidate games.Candidate
	// memory is its share of a job's.
	memory float64
}

// take gives a candidate to the caller alone.
func (l *Live) take(key liveKey) (found liveCandidate, ok bool) {
	if l == nil {
		return found, false
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	i := l.find(key)
	if i < 0 {
		return found, false
	}
	return l.remove(i), true
}

// put drops the oldest candidates if it must, but never the new one.
func (l *Live) put(added liveCandidate) {
	if l == nil {
		release(added.candidate)
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	// A round that is sent again makes the same keys.
	if i := l.find(added.key); i >= 0 {
		release(l.remove(i).candidate)
	}
	for len(l.kept) > 0 && l.used+added.memory > l.room {
		release(l.remove(0).candidate)
	}
	l.kept = append(l.kept, added)
	l.used += added.memory
}

func (l *Live) find(key liveKey) int {
	return slices.IndexFunc(l.kept, func(c liveCandidate) bool { return c.key == key })
}

func (l *Live) remove(i int) liveCandidate {
	removed := l.kept[i]
	l.kept = slices.Delete(l.kept, i, i+1)
	l.used -= removed.memory
	return removed
}

// WantedLive returns the IDs of the live candidates that a task would go on with, as in Outcome.LiveIDs.
func (t Task) WantedLive() (ids []uint64) {
	if t.Origin.Strategy != annealName {
		return nil
	}
	plan, _ := codec.Decode[annealPlan](annealFormat, t.Plan) // With no plan, it wants none.
	for _, r := range plan.Group.Replicas {
		ids = append(ids, r.ID)
	}
	return ids
}

// release frees what the garbage collector cannot, such as a module's instance.
func release(candidate games.Candidate) {
	if closer, ok := candidate.(interface{ Close() }); ok {
		closer.Close()
	}
}
