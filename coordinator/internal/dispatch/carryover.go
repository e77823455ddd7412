package dispatch

import (
	"slices"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

// carryOver gives a new revision's problems the accounts and members of the last, where no score has moved.
// It is for a file that the state does not have yet.
func (d *Dispatcher) carryOver(event bests.Event, f *file, tuning configs.Tuning) {
	for _, part := range event.Unmoved {
		p, ref := f.byPart[part], event.Before.Part(part).Ref
		old, found := d.viewOf(ref)
		learnt, current := d.Population(ref)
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
		p.search.capCurves(v)
		d.rebuildAll(members, old, v)
	}
}

func (d *Dispatcher) rebuildAll(members population.Population, from, to view) {
	// The file's claims wait meanwhile.
	const patience = 2 * time.Second
	began := time.Now()
	var rebuilt population.Population
	for _, member := range members {
		next, err := rebuild(member, from, to)
		if err != nil {
			d.log.Warn("some members of a population cannot be used with the new rules", "problem", to.part.Ref.String(), "error", err)
			break
		}
		if rebuilt = append(rebuilt, slices.DeleteFunc(next, to.unconfirmed)...); time.Since(began) > patience {
			break
		}
	}
	to.problem.search.mergeMixed(to, rebuilt)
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
