package search

import "github.com/evofarm/evofarm/population"

// shortTrace is about the longest that a job can find again from nothing.
const shortTrace = 400

// pickParent returns one of the job's parents, or nil for a fresh start. That
// has the given chance, and less where the parents are too long to catch up with.
func (r *run) pickParent(fresh float64) *population.Member {
	copies := 0
	for _, parent := range r.Parents {
		copies += parent.Copies
	}
	drawn := r.dice.below(copies)
	for i := range r.Parents {
		parent := &r.Parents[i]
		drawn -= parent.Copies
		if drawn < 0 {
			length := 1 + parent.Member.Trace.Len() + len(parent.Member.Answer)
			if float64(r.dice.fraction()) < fresh*min(1, shortTrace/float64(length)) {
				break
			}
			return &parent.Member
		}
	}
	return nil
}

// cut returns how many moves of a trace to keep. It leans towards the end, where
// a search can afford to be widest, and the more so the longer the trace.
func (r *run) cut(length int) int {
	reach := min(float64(length), shortTrace/(1-float64(r.dice.fraction())))
	return max(0, length-1-r.dice.below(int(reach))>>r.dice.below(4))
}

// revive turns a parent into a position, by its snapshot if that can be trusted.
func (r *run) revive(parent *population.Member) position {
	if len(parent.Snapshot) > 0 {
		if state, err := r.simulator.Restore(parent.Snapshot); err == nil && state.Hash() == parent.Hash {
			return position{state, r.trails.plant(parent, parent.Trace.Len())}
		}
	}
	return r.rewind(parent, parent.Trace.Len())
}

// rewind returns the position after a parent's first moves.
func (r *run) rewind(parent *population.Member, length int) position {
	state := r.simulator.Start()
	moves := parent.Trace.Moves()[:length]
	played := 0
	for ; played < length && !state.Done(); played++ {
		state.Apply(moves[played])
	}
	return position{state, r.trails.plant(parent, played)}
}

// answerOf returns a member as the judge would read it.
func (r *run) answerOf(member *population.Member) []byte {
	if r.simulator == nil {
		return member.Answer
	}
	return r.simulator.Answer(member.Trace.Moves())
}
