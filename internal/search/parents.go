package search

import "github.com/evofarm/evofarm/population"

// shortTrace is about the most moves that one job can find again from the start.
const shortTrace = 400

// freshChance is the chance of a fresh start in place of a parent. It is lowered for a parent longer than shortTrace.
func freshChance(fresh float64, parent *population.Member) float64 {
	return fresh * min(1, shortTrace/float64(1+parent.Trace.Len()+len(parent.Answer)))
}

// pickParent returns one of the job's parents, or nil for a fresh start. fresh is as in freshChance.
func (r *runner) pickParent(fresh float64) *population.Member {
	copies := 0
	for _, parent := range r.Parents {
		copies += parent.Copies
	}
	drawn := r.rng.below(copies)
	for i := range r.Parents {
		parent := &r.Parents[i]
		drawn -= parent.Copies
		if drawn < 0 {
			if float64(r.rng.fraction()) < freshChance(fresh, &parent.Member) {
				break
			}
			return &parent.Member
		}
	}
	return nil
}

// cutPoint returns how many moves of a trace to keep. Late cuts are more likely, since a
// search with few moves left can be wider.
func (r *runner) cutPoint(length int) int {
	reach := min(float64(length), shortTrace/(1-float64(r.rng.fraction())))
	return max(0, length-1-r.rng.below(int(reach))>>r.rng.below(4))
}

// restore turns a parent into a position, from its snapshot if that has the right hash.
func (r *runner) restore(parent *population.Member) position {
	if len(parent.Snapshot) > 0 {
		if state, err := r.simulator.Restore(parent.Snapshot); err == nil && state.Hash() == parent.Hash {
			return position{state: state, trail: r.trails.addRoot(parent, parent.Trace.Len())}
		}
	}
	return r.rewind(parent, parent.Trace.Len())
}

// rewind returns the position after a parent's first moves.
func (r *runner) rewind(parent *population.Member, length int) position {
	state := r.simulator.Start()
	moves := parent.Trace.Moves()[:length]
	played := 0
	earned := 0.0
	for ; played < length && !state.Done(); played++ {
		earned += r.rewards.of(state.Apply(moves[played]))
	}
	return position{state, r.trails.addRoot(parent, played), earned}
}

// answerOf returns a member as the judge would read it.
func (r *runner) answerOf(member *population.Member) []byte {
	if r.simulator == nil {
		return member.Answer
	}
	return r.simulator.Answer(member.Trace.Moves())
}
