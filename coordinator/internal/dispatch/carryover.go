package dispatch

import (
	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

// carryOver gives a new revision's problems the accounts and members of the last, where no score has moved.
// It is for a file that the state does not have yet. before may be nil.
func (d *Dispatcher) carryOver(before *bests.File, f *file, tuning configs.Tuning) {
	for _, p := range f.problems {
		if before == nil || !p.part.Continues(before.Part(p.ref.Part)) {
			continue
		}
		old, found := d.viewOf(before.Part(p.ref.Part).Ref)
		learnt, current := d.Population(before.Part(p.ref.Part).Ref)
		if !found || !current {
			continue
		}
		members := learnt.Members
		// Traces, snapshots and plans are in the old rules' own codes.
		learnt.Revision, learnt.Members, learnt.Suggestions = p.ref.Revision, nil, nil
		for name, state := range learnt.Strategies {
			state.Data = nil
			learnt.Strategies[name] = state
		}
		p.resume(learnt)
		v := view{problem: p, part: p.part, tuning: tuning}
		for _, member := range members {
			rebuilt, err := rebuild(member, old, v)
			if err != nil {
				d.log.Warn("a population cannot follow the new rules, and starts from the kept answers", "problem", p.ref.String(), "error", err)
				break
			}
			p.search.merge(v, rebuilt)
		}
	}
}

// rebuild takes a member from one revision to another by way of its answer. It returns it as membersOf does.
func rebuild(member population.Member, from, to view) (_ []population.Member, err error) {
	defer problemfile.Contain(&err)
	entry := records.Entry{Origin: member.Origin}
	if member.Score != nil {
		entry.Score = *member.Score
	} else if !search.HasMoves(to.part.Problem) {
		return nil, nil
	}
	answer, err := search.AnswerOf(search.Task{Game: from.part.Info, Problem: from.part.Problem, Tuning: from.tuning}, member)
	if err != nil {
		return nil, err
	}
	return membersOf(to, entry, answer)
}
