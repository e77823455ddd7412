package dispatch

import (
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

const (
	// suggestedJobs is enough for both of the strongest strategies to get several.
	suggestedJobs  = 8
	maxSuggestions = 16
)

// Suggest makes a judged position the only parent of its problem's next few jobs, whatever
// its score, and returns how many. Of the answers that are not valid, it takes only an unfinished one.
func (d *Dispatcher) Suggest(part *bests.Part, data []byte, verdict bests.Verdict) (jobs int, err error) {
	if verdict.JudgeFailed() || verdict.Revoked() {
		return 0, verdict.Err
	}
	v, ok := d.viewOf(part.Ref)
	if !ok {
		return 0, fmt.Errorf("%w of %s: it has just changed; try again", api.ErrOtherRevision, part.Ref.Name)
	}
	members, err := membersOf(v, verdict.Entry, data)
	if err != nil {
		return 0, err
	}
	if !verdict.Valid() && (len(members) == 0 || members[0].Done || breaksRule(part, data)) {
		return 0, verdict.Err
	}
	if len(members) == 0 {
		return 0, nil
	}
	defer d.markUnsaved(v.problem)
	v.problem.search.merge(v, members)
	if len(search.For(part.Problem, v.tuning.Strategy)) == 0 {
		return 0, nil
	}
	v.problem.search.suggest(members[0])
	return suggestedJobs, nil
}

// giveTrial makes an imported answer a parent, whatever its score. The strategies take up a new best by themselves.
func (d *Dispatcher) giveTrial(v view, answer bests.Answer, members []population.Member) {
	if len(members) > 0 && v.part.Best().Hash != answer.Hash && len(search.For(v.part.Problem, v.tuning.Strategy)) > 0 {
		v.problem.search.suggest(members[0])
	}
	d.with(func(s *state) { s.offerToSolvers(v.problem, answer.Data) })
}

// breaksRule tells an answer of which only the start is legal from one that is unfinished.
func breaksRule(part *bests.Part, data []byte) bool {
	_, playable := part.Problem.(games.Playable)
	_, legal := part.Rewrite(data, part.Info.DefaultWeights())
	return playable && !legal
}

func (s *searchState) suggest(member population.Member) {
	s.mu.Lock()
	defer s.mu.Unlock()
	suggestions := slices.DeleteFunc(slices.Clone(s.learnt.Suggestions), func(old records.SuggestedParent) bool { return old.Member.ID() == member.ID() })
	suggestions = append(suggestions, records.SuggestedParent{Member: member, Jobs: suggestedJobs})
	s.learnt.Suggestions = suggestions[max(0, len(suggestions)-maxSuggestions):]
}

// takeSuggestion returns the oldest suggested parent that a strategy can use, if there is one, and counts the job.
func takeSuggestion(learnt *records.Population, strategy search.Strategy, draw search.Draw) []population.Parent {
	for i, suggestion := range learnt.Suggestions {
		draw.Members = population.Population{suggestion.Member}
		if parents := strategy.Parents(draw); len(parents) > 0 {
			suggestions := slices.Clone(learnt.Suggestions)
			suggestions[i].Jobs--
			learnt.Suggestions = slices.DeleteFunc(suggestions, func(left records.SuggestedParent) bool { return left.Jobs <= 0 })
			return parents
		}
	}
	return nil
}
