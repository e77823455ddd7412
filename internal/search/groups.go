package search

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
)

// A group is the annealers that one job holds. Each group goes through the stages at its own pace,
// so none waits for another.
type group struct {
	ID uint64 `cbor:"1,keyasint"`
	// Cooling counts from 1, or is 0 for a group of one round. Progress goes from 0 to 1.
	Cooling      int          `cbor:"2,keyasint"`
	Progress     float64      `cbor:"3,keyasint"`
	Horizon      horizon      `cbor:"4,keyasint"`
	Temperatures temperatures `cbor:"5,keyasint"`
	// Width is how many annealers go on from each selection.
	Width    int          `cbor:"6,keyasint"`
	Replicas []replica    `cbor:"7,keyasint"`
	Stages   []stageStats `cbor:"8,keyasint"`
	Copies   copyCount    `cbor:"9,keyasint"`
	Mix      mix          `cbor:"12,keyasint,omitempty"`
	Penalty  penalty      `cbor:"13,keyasint"`
	// Baseline is nil until its next stage begins, if its annealers or its temperatures are new.
	Baseline *baseline `cbor:"14,keyasint,omitempty"`
	IsProbe  bool      `cbor:"15,keyasint,omitempty"`
	// Selects means that it has just ended a stage at which selection is due.
	Selects bool `cbor:"11,keyasint"`
	// Worker has its live candidates.
	Worker string `cbor:"10,keyasint"`
}

// A group has at most maxWidth annealers. Unless it has only one, their answers take at most maxGroupBytes.
const maxWidth, maxGroupBytes = 16, 1 << 20

// position is how many coolings a group has been through.
func (g group) position() float64 { return float64(g.Cooling-1) + g.Progress }

func (g group) isAheadOf(other group) bool {
	return cmp.Or(cmp.Compare(g.Cooling, other.Cooling), cmp.Compare(g.Progress, other.Progress)) > 0
}

func (g group) best() replica { return slices.MinFunc(g.Replicas, g.Penalty.bestFirst) }

// isSound tells a group that a round has left from a damaged one.
func (g group) isSound() bool {
	return g.Progress >= 0 && g.Progress <= 1 && g.Width >= 1 && g.Width <= maxWidth && len(g.Replicas) > 0
}

// groups has all of a problem's annealers.
type groups struct {
	// Front is the group that has got furthest, as it last was.
	Front group `cbor:"1,keyasint"`
	// Waiting are the groups that have no job, with the latest to report last.
	Waiting []group `cbor:"2,keyasint"`
	// Idle are in no cooling. New groups begin with them, the last first.
	Idle []replica `cbor:"3,keyasint"`
	// Abandoned is the latest cooling that was given up, or 0.
	Abandoned int `cbor:"4,keyasint,omitempty"`

	// running has the groups that are in a round, as they were before it.
	running map[uint64]group
	// rivals has the replicas that have reached each recent position.
	rivals map[float64][]replica
}

const (
	// maxKept bounds each list of groups or replicas, however many slots there are.
	maxKept = 64
	// A group that is further behind the front than maxLag, as a share of a cooling, is given up.
	maxLag = 0.3
)

func (s *groups) lags(position float64) bool { return position < s.Front.position()-maxLag }

// resume returns the group that reported last from a worker, or else from any, after selection.
// So a job mostly gets its own group back, and as many groups live on as there are jobs.
func (s *groups) resume(worker string, crossable bool, random *rand.Rand) (g group, ok bool) {
	for len(s.Waiting) > 0 {
		g = takeLast(&s.Waiting, func(g group) bool { return g.Worker == worker })
		if s.lags(g.position()) {
			s.retire(g)
			continue
		}
		if field := s.rivals[g.position()]; g.Selects && len(field) > 1 {
			rivals := slices.DeleteFunc(slices.Clone(field), func(r replica) bool {
				return slices.ContainsFunc(g.Replicas, func(own replica) bool { return own.ID == r.ID })
			})
			g.Replicas = g.selection(crossable, random).next(g.Replicas, rivals)
		}
		return g, true
	}
	return group{}, false
}

// fork returns a copy of the front. So a lost job costs only its own round.
func (s *groups) fork(id uint64) group {
	g := s.Front
	g.ID = id
	g.Replicas = nil
	for _, r := range s.Front.Replicas {
		g.Replicas = append(g.Replicas, r.copy())
	}
	return g
}

// takeIdle returns one replica, if there is any.
func (s *groups) takeIdle(worker string) []replica {
	if len(s.Idle) == 0 {
		return nil
	}
	r := takeLast(&s.Idle, func(r replica) bool { return r.Origin.Worker == worker })
	r.Family = 0
	return []replica{r}
}

// retire makes a group's best replica idle. Unless its cooling is over, any other comes before it.
func (s *groups) retire(g group) {
	best := g.best()
	if g.Progress == 1 {
		s.Idle = lastFitting(append(s.Idle, best))
	} else {
		s.Idle = lastFitting(slices.Insert(s.Idle, 0, best))
	}
}

// start notes a group whose round begins.
func (s *groups) start(g group) {
	if s.running == nil {
		s.running = map[uint64]group{}
	}
	if len(s.running) < maxKept {
		s.running[g.ID] = g
	}
	if g.isAheadOf(s.Front) {
		s.Front = g
	}
}

// finish takes a group after its round.
func (s *groups) finish(g group) {
	delete(s.running, g.ID)
	if g.Progress == 1 {
		s.retire(g)
	} else {
		s.Waiting = last(append(s.Waiting, g), maxKept)
	}
	if g.Selects && g.Progress < 1 {
		s.addRivals(g)
	}
	if !s.Front.isAheadOf(g) {
		s.Front = g
		maps.DeleteFunc(s.running, func(_ uint64, other group) bool { return s.lags(other.position()) })
	}
}

// abandon ends the cooling, and keeps none of its annealers.
func (s *groups) abandon() {
	s.Abandoned = s.Front.Cooling
	s.Front.Progress = 1
	s.Waiting, s.running, s.rivals = nil, nil, nil
}

func (s *groups) addRivals(g group) {
	const maxPositions = 4
	if s.rivals == nil {
		s.rivals = map[float64][]replica{}
	}
	s.rivals[g.position()] = lastFitting(append(s.rivals[g.position()], g.Replicas...))
	if len(s.rivals) > maxPositions {
		delete(s.rivals, slices.Min(slices.Collect(maps.Keys(s.rivals))))
	}
}

// lastFitting returns as many of the last replicas as a list may hold. Two always fit.
func lastFitting(replicas []replica) []replica {
	count, bytes := 0, 0
	for _, r := range slices.Backward(last(replicas, maxKept)) {
		if bytes += len(r.Answer); count >= 2 && bytes > maxGroupBytes {
			break
		}
		count++
	}
	return slices.Clone(last(replicas, count))
}

// repair drops what a damaged state may have.
func (s *groups) repair() {
	s.Waiting = slices.DeleteFunc(s.Waiting, func(g group) bool { return !g.isSound() || g.Progress == 1 })
	if !s.Front.isSound() {
		s.Front.Progress = 1
	}
}

// stored has the running groups as waiting, so that a restart resumes them. It keeps a few megabytes.
func (s *groups) stored() groups {
	const maxBytes = 4 << 20
	bytes := 0
	fits := func(replicas ...replica) bool {
		for _, r := range replicas {
			bytes += len(r.Answer)
		}
		return bytes <= maxBytes
	}
	kept := groups{Front: s.Front, Abandoned: s.Abandoned}
	if !fits(s.Front.Replicas...) {
		kept.Front.Replicas = s.Front.Replicas[:1]
	}
	running := slices.SortedFunc(maps.Values(s.running), func(a, b group) int { return cmp.Compare(a.ID, b.ID) })
	for _, g := range slices.Concat(s.Waiting, running) {
		if g.isSound() && fits(g.Replicas...) {
			kept.Waiting = append(kept.Waiting, g)
		}
	}
	for _, r := range s.Idle {
		if fits(r) {
			kept.Idle = append(kept.Idle, r)
		}
	}
	return kept
}

func last[T any](items []T, count int) []T { return items[max(0, len(items)-count):] }

// takeLast removes the last item that is preferred or, failing that, the very last.
func takeLast[T any](items *[]T, preferred func(T) bool) T {
	i := len(*items) - 1
	for j, item := range *items {
		if preferred(item) {
			i = j
		}
	}
	taken := (*items)[i]
	*items = slices.Delete(*items, i, i+1)
	return taken
}
