package main

import "slices"

// A timetable says when each visit happens. The problem's end stands for never.
type timetable struct {
	times []times
	// queues has each street's visits in the order of their arrival.
	queues []int32
	score  int64
}

type times struct {
	arrives, leaves int32
	// place is the visit's index in queues.
	place int32
}

func (p *problem) newTimetable() timetable {
	return timetable{times: make([]times, len(p.visits)), queues: make([]int32, len(p.visits))}
}

// An agenda has a linked list of visits for each second. Link 0 ends a list.
type agenda struct {
	heads []int32
	links []link
}

type link struct{ visit, next int32 }

func (a *agenda) add(second, visit int32) {
	a.links = append(a.links, link{visit, a.heads[second]})
	a.heads[second] = int32(len(a.links) - 1)
}

// drain yields each second with its visits, and those that are added meanwhile.
func (a *agenda) drain(yield func(second, visit int32) bool) {
	defer func() { a.links = a.links[:1] }()
	for second, left := int32(0), 1; left < len(a.links); second++ {
		for ; a.heads[second] != 0; left++ {
			first := a.links[a.heads[second]]
			a.heads[second] = first.next
			if !yield(second, first.visit) {
				clear(a.heads)
				return
			}
		}
	}
}

// simulate fills in the whole timetable. Unless it is nil, first is called as a street's first car arrives.
func (s *schedule) simulate(first func(street, second int32)) {
	s.score = 0
	for i, street := range s.streets {
		s.tails[i] = tail{place: street.first}
	}
	for _, v := range slices.Backward(s.starts) {
		s.agenda.add(0, v)
	}
	for now, v := range s.agenda.drain {
		at := s.visits[v]
		tail := &s.tails[at.street]
		if first != nil && tail.free == 0 {
			first(at.street, now)
		}
		leaves := s.lights[at.street].nextGreen(max(now, tail.free), s.end)
		s.times[v] = times{now, leaves, tail.place}
		s.queues[tail.place] = v
		tail.place++
		tail.free = leaves + 1
		if at.isLast {
			s.score += s.points(leaves + at.drive)
		} else {
			s.agenda.add(min(leaves+at.drive, s.end), v+1)
		}
	}
}

// A tail is the end of a street's queue so far, and the first second at which its next car may leave.
type tail struct{ place, free int32 }

// propagate mends the timetable after a change of some lights, and looks only at the visits that this
// affects. It gives up if they are so many that simulate is faster.
func (s *schedule) propagate(changed []phase) (done bool) {
	const costOfUpdate = 16
	for _, phase := range changed {
		street := &s.streets[phase.street]
		for place := range street.visits {
			s.update(0, s.queues[street.first+place])
		}
	}
	for now, v := range s.agenda.drain {
		if len(s.agenda.links) > len(s.visits)/costOfUpdate {
			return false
		}
		s.update(now, v)
	}
	return true
}

// update works out again when a visit leaves, and puts those that depend on it on the agenda.
func (s *schedule) update(now, v int32) {
	at, old := s.visits[v], s.times[v]
	from := old.arrives
	if old.place > s.streets[at.street].first {
		from = max(from, s.times[s.queues[old.place-1]].leaves+1)
	}
	leaves := s.lights[at.street].nextGreen(from, s.end)
	if leaves == old.leaves {
		return
	}
	s.journal = append(s.journal, entry{v, old.leaves})
	s.wake(now, at.street, old.place+1, max(leaves, old.leaves))
	if at.isLast {
		s.setLeaving(v, leaves)
		return
	}
	next := s.times[v+1]
	s.setLeaving(v, leaves)
	moved := s.times[v+1]
	s.agenda.add(max(now, min(next.arrives, moved.arrives)), v+1)
	if moved.place != next.place {
		// Two other cars now follow a different one.
		for _, place := range [...]int32{next.place, next.place + 1, moved.place + 1} {
			s.wake(now, s.visits[v+1].street, place, s.end)
		}
	}
}

// wake puts the visit at a place of a street's queue on the agenda, if it arrives by some time.
func (s *schedule) wake(now, street, place, by int32) {
	if place < s.streets[street].first+s.streets[street].visits {
		if v := s.queues[place]; s.times[v].arrives <= by {
			s.agenda.add(max(now, s.times[v].arrives), v)
		}
	}
}

// setLeaving also moves the car's next visit to its new place in its queue.
func (s *schedule) setLeaving(v, leaves int32) {
	at, old := s.visits[v], s.times[v].leaves
	s.times[v].leaves = leaves
	if at.isLast {
		s.score += s.points(leaves+at.drive) - s.points(old+at.drive)
		return
	}
	next, street := &s.times[v+1], &s.streets[s.visits[v+1].street]
	next.arrives = min(leaves+at.drive, s.end)
	step := int32(1)
	if leaves < old {
		step = -1
	}
	for to := next.place + step; to >= street.first && to < street.first+street.visits; to += step {
		other := s.queues[to]
		if (next.arrives-s.times[other].arrives)*step <= 0 {
			break
		}
		s.queues[next.place], s.times[other].place = other, next.place
		s.queues[to], next.place = v+1, to
	}
}

// An entry has the time at which a visit left before a change.
type entry struct{ visit, leaves int32 }

// rollBack undoes propagate.
func (s *schedule) rollBack() {
	for _, old := range slices.Backward(s.journal) {
		s.setLeaving(old.visit, old.leaves)
	}
	s.journal = s.journal[:0]
}
