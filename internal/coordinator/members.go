package coordinator

import (
	"context"
	"slices"

	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

// merge adds one strategy's members to a problem's population. Even with none,
// there are new counts to save. The caller holds Coordinator.mu.
func (c *Coordinator) merge(p *problem, members []population.Member) {
	p.unsaved = true
	if len(members) == 0 {
		return
	}
	bounds := c.tuning(p).Population
	limits := population.Limits{Members: bounds.Size, Bytes: bounds.Megabytes << 20}
	if bounds.Shared {
		p.learnt.Members = p.learnt.Members.Merge(members, p.info.Direction, limits)
		return
	}
	own, others := p.learnt.Members.FoundBy(members[0].Origin.Strategy)
	p.learnt.Members = slices.Concat(others, own.Merge(members, p.info.Direction, limits))
}

// unconfirmed reports whether a member claims more than the judge has given.
func (p *problem) unconfirmed(m population.Member) bool {
	return m.Score != nil && p.beatenBy(*m.Score)
}

// adopt lets a valid answer join the population.
func (c *Coordinator) adopt(p *problem, answer judged) {
	if !answer.valid() {
		return
	}
	members, err := c.membersOf(p, answer)
	if err != nil {
		c.log.Warn("an answer cannot join the population", "problem", p.ref.String(), "error", err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.merge(p, members)
}

// adoptBest sees to it that the population has the best. The caller has the file's turn.
func (c *Coordinator) adoptBest(ctx context.Context, p *problem) error {
	if p.best == nil {
		return nil
	}
	c.mu.Lock()
	has := slices.ContainsFunc(p.learnt.Members, func(m population.Member) bool { return m.Score != nil && *m.Score == p.best.Score })
	c.mu.Unlock()
	if has {
		return nil
	}
	answer, err := c.readAnswer(ctx, p.ref, *p.best)
	if err == nil {
		c.adopt(p, judged{*p.best, answer})
	}
	return err
}

// salvage lets the legal start of an answer that new rules refuse join the population.
func (c *Coordinator) salvage(p *problem, reject judged) {
	if reject.withdrawn() {
		return
	}
	members, _ := c.membersOf(p, reject) // A game need not cope with what its judge refuses.
	members = slices.DeleteFunc(members, func(m population.Member) bool { return m.Trace.Len() == 0 })
	c.mu.Lock()
	defer c.mu.Unlock()
	c.merge(p, members)
}

func (c *Coordinator) membersOf(p *problem, answer judged) (members []population.Member, err error) {
	defer problemfile.Contain(&err)
	task := search.Task{Game: p.info, Problem: p.part.Problem, Tuning: c.tuning(p), Origin: answer.Origin}
	if member, ok := search.Adopt(task, answer.answer, answer.Score); ok {
		members = append(members, member)
	}
	return members, nil
}
