package coordinator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

// ErrOtherRevision means that a position was reached in another version of the problem.
var ErrOtherRevision = errors.New("the farm has another revision")

// A Suggestion is a position from which the farm should search.
type Suggestion struct {
	Name string
	// Part is empty unless the file has several.
	Part string
	// Revision, unless it is empty, must be the problem's current one.
	Revision string
	// Answer leads to the position. It is for the one part, and may be unfinished.
	Answer []byte
}

// Suggested is what became of a suggestion.
type Suggested struct {
	// Score is the judge's for the part, or nil if the answer is unfinished.
	Score   *json.Number `json:"score"`
	Outcome string       `json:"outcome,omitempty"`
	// Better reports whether it became the best.
	Better bool `json:"better"`
	// Jobs is how many will have it as their only parent.
	Jobs int `json:"jobs"`
	// Rest says why those jobs have to wait, if they do.
	Rest Rest `json:"rest,omitempty"`
}

const (
	suggestStrategy = "play"
	// suggestedJobs is enough for both of the strongest strategies to get several.
	suggestedJobs = 8
	mostLeads     = 16
)

// RevisionOf returns the revision that a farm would give a file.
func RevisionOf(sheet *problemfile.Loaded) string {
	return sourceRecord{File: sheet.File, Options: sheet.Options, Rules: sheet.Info.Rules}.revisionID()
}

// Suggest makes a position the parent of its problem's next few jobs, whatever
// its score. If the answer is valid, it is also kept as by Import.
func (c *Coordinator) Suggest(ctx context.Context, suggestion Suggestion) (suggested Suggested, err error) {
	err = c.withFile(ctx, suggestion.Name, func(f *problemFile) error {
		if current := f.record.current().ID; suggestion.Revision != "" && suggestion.Revision != current {
			return fmt.Errorf("%w of %s: its file, scoring options or rules differ; add gives it your file", ErrOtherRevision, f.key.name)
		}
		p := f.problem(suggestion.Part)
		if p == nil {
			return f.noSuchPart(suggestion.Part)
		}
		answer, err := c.judge(ctx, p, suggestion.Answer, population.Origin{Strategy: suggestStrategy})
		if err != nil {
			return err
		}
		members, err := c.membersOf(p, answer)
		if err != nil {
			return err
		}
		if answer.valid() {
			suggested = Suggested{Score: number(p.info, &answer.Score), Outcome: answer.Outcome, Better: c.isNews(p, answer.Score)}
			if answer, err = c.inOwnForm(ctx, p, answer); err == nil {
				err = c.record(ctx, p, answer)
			}
		} else if len(members) == 0 || members[0].Done || p.breaksRule(answer.answer) {
			err = refusal(answer.Fault)
		}
		if err != nil || len(members) == 0 {
			return err
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		c.merge(p, members)
		suggested.Jobs = p.addLead(members[0], c.tuning(p).Strategy)
		suggested.Rest = f.rest
		return nil
	})
	return suggested, err
}

// breaksRule tells an answer of which only the start is legal from one that is unfinished.
func (p *problem) breaksRule(answer []byte) bool {
	_, playable := p.part.Problem.(games.Playable)
	_, legal := p.part.Rewrite(answer, p.info.DefaultWeights())
	return playable && !legal
}

// A refusal is the judge's games.ErrInvalid, of which only the text was kept.
type refusal string

func (r refusal) Error() string { return string(r) }
func (refusal) Unwrap() error   { return games.ErrInvalid }

// addLead returns how many jobs the member is owed. The caller holds Coordinator.mu.
func (p *problem) addLead(member population.Member, strategy string) (jobs int) {
	if len(search.For(p.part.Problem, strategy)) == 0 {
		return 0
	}
	// The old list may be on its way to the store.
	leads := slices.DeleteFunc(slices.Clone(p.learnt.Leads), func(l lead) bool { return l.Member.ID() == member.ID() })
	leads = append(leads, lead{member, suggestedJobs})
	p.learnt.Leads = leads[max(0, len(leads)-mostLeads):]
	return suggestedJobs
}

// drawParents gives a job the oldest lead that its strategy can use, or else
// members of the population. The caller holds Coordinator.mu.
func (p *problem) drawParents(strategy search.Strategy, draw search.Draw) []population.Parent {
	for i, l := range p.learnt.Leads {
		alone := draw
		alone.Members = population.Population{l.Member}
		alone.Tuning.Population.Shared = true
		if parents := strategy.Parents(alone); len(parents) > 0 {
			leads := slices.Clone(p.learnt.Leads)
			leads[i].Jobs--
			p.learnt.Leads = slices.DeleteFunc(leads, func(l lead) bool { return l.Jobs <= 0 })
			p.unsaved = true
			return parents
		}
	}
	return strategy.Parents(draw)
}
