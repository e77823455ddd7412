package coordinator

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/evofarm/evofarm/internal/catalogue"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

// A strategy that learns makes no claims: its judge is too costly to run both in
// a job and here. Instead its memory nominates an answer now and then.

// A memory is what one strategy has learnt about one problem.
type memory struct {
	// Data is replaced, never changed.
	Data []byte
	// Heard is the strategy's work when its last nominee was taken.
	Heard Work
}

// A hearing is the judging of a problem's latest nominee.
type hearing struct {
	open bool
	// hash is the nominee's, and took is how long the judge needed.
	hash string
	took time.Duration
	// failed is when the judge last failed.
	failed time.Time
}

const (
	// The search gets this many times the judge's time.
	searchPerHearing = 15
	// A nominee needs this much more work behind it than the last had, or it would
	// differ from that mostly by luck. With no clock to go by, the gaps are wider.
	timedGrowth, steppedGrowth = 1.15, 2
	fewestSteps                = 256
	hearingRetry               = 10 * time.Second
)

// learn adds a job's lesson to its strategy's memory. The caller holds Coordinator.mu.
func (p *problem) learn(strategy search.Strategy, lesson []byte) (err error) {
	defer catalogue.Contain(&err)
	m := p.learnt.Memories[strategy.Name]
	m.Data = strategy.Learner.Learn(p.part.Problem, m.Data, lesson)
	p.learnt.Memories[strategy.Name] = m
	return nil
}

// A nomination is a memory whose answer is to be judged.
type nomination struct {
	file     *problemFile
	problem  *problem
	strategy search.Strategy
	// memories are in the order of judging. An empty one stands for where the search began.
	memories [][]byte
	work     Work
}

// nominations opens a hearing for each problem that has no answer, or for which
// due allows it, given a strategy's work now and at its last hearing. The caller
// holds Coordinator.mu.
func (c *Coordinator) nominations(problems []*problem, due func(p *problem, now, then Work) bool) (all []nomination) {
	for _, p := range problems {
		i := slices.IndexFunc(p.account.arms, func(a arm) bool { return a.strategy.Learner != nil })
		if i < 0 || p.hearing.open || time.Since(p.hearing.failed) < hearingRetry {
			continue
		}
		n := nomination{file: c.files[fileKeyOf(p.ref)], problem: p, strategy: p.account.arms[i].strategy}
		m := p.learnt.Memories[n.strategy.Name]
		if n.work = p.learnt.Work[n.strategy.Name]; p.best == nil && p.hearing.hash == "" {
			n.memories = append(n.memories, nil)
		}
		if len(m.Data) > 0 && n.work.Steps > m.Heard.Steps && due(p, n.work, m.Heard) {
			n.memories = append(n.memories, m.Data)
		}
		if len(n.memories) > 0 {
			p.hearing.open, all = true, append(all, n)
		}
	}
	return all
}

// hearNominees starts the hearings that fillSlots found due. A run in steps waits for them,
// since their verdicts change the next jobs.
func (d *dispatcher) hearNominees(ctx context.Context, hearings *sync.WaitGroup) {
	for _, n := range d.nominated {
		hearings.Go(func() {
			if err := d.hear(ctx, n); err != nil && ctx.Err() == nil {
				d.log.Warn("cannot judge the search's answer", "problem", n.problem.ref.String(), "error", err)
			}
		})
	}
	if d.nominated = nil; d.plan.Steps > 0 {
		hearings.Wait()
	}
}

func (d *dispatcher) hearingDue(p *problem, now, then Work) bool {
	if d.plan.Steps > 0 {
		return now.Steps >= steppedGrowth*then.Steps+fewestSteps
	}
	return float64(now.Steps) >= timedGrowth*float64(then.Steps)+fewestSteps &&
		now.CPUSeconds-then.CPUSeconds >= searchPerHearing*p.hearing.took.Seconds()
}

// JudgeNominees judges all that strategies have learnt since their last answers
// were. It is for the end of a run, after Dispatch.
func (c *Coordinator) JudgeNominees(ctx context.Context) error {
	var all []nomination
	c.mu.Lock()
	for _, f := range c.files {
		for _, p := range f.problems {
			p.hearing.failed = time.Time{} // This is the last chance.
		}
		all = append(all, c.nominations(f.problems, func(*problem, Work, Work) bool { return true })...)
	}
	c.mu.Unlock()
	failures := make([]error, len(all))
	var hearings sync.WaitGroup
	for i, n := range all {
		hearings.Go(func() { failures[i] = c.hear(ctx, n) })
	}
	hearings.Wait()
	return errors.Join(failures...)
}

// hear judges a nomination, and closes its hearing.
func (c *Coordinator) hear(ctx context.Context, n nomination) (err error) {
	p := n.problem
	c.mu.Lock()
	h := p.hearing
	c.mu.Unlock()
	for i := 0; i < len(n.memories) && err == nil; i++ {
		err = c.judgeNominee(ctx, n, n.memories[i], &h)
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case err == nil && n.memories[len(n.memories)-1] != nil:
		m := p.learnt.Memories[n.strategy.Name]
		m.Heard = n.work
		p.learnt.Memories[n.strategy.Name], p.unsaved = m, true
	case err != nil && ctx.Err() == nil:
		h.failed = time.Now()
	}
	h.open = false
	p.hearing = h
	c.wake()
	return err
}

// judgeNominee takes the file's turn only to store the verdict, so that a slow
// judge holds up no reader.
func (c *Coordinator) judgeNominee(ctx context.Context, n nomination, memory []byte, h *hearing) (err error) {
	defer catalogue.Contain(&err)
	p, began := n.problem, time.Now()
	nominee := n.strategy.Learner.Nominee(p.part.Problem, memory)
	if hashOf(nominee) == h.hash {
		return nil
	}
	answer, err := c.judge(ctx, p, nominee, population.Origin{Strategy: n.strategy.Name, Config: c.config().Revision()})
	if err != nil {
		return err
	}
	h.took = time.Since(began)
	if err := n.file.turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer n.file.turn.Release(1)
	if n.file.problem(p.ref.Part) == p {
		if err := c.record(ctx, p, answer); err != nil {
			return err
		}
	}
	h.hash = answer.Hash
	return nil
}
