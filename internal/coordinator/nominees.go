package coordinator

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"time"

	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

// A strategy that learns makes no claims: its judge is too costly to run both in
// a job and here. Instead its memory nominates an answer now and then.

// A hearing is the judging of a problem's latest nominee.
type hearing struct {
	// opened is zero unless the judge is at work.
	opened time.Time
	// hash is the nominee's.
	hash string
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
	// The search of a timed run gives up at most this part of it to the last hearings.
	closingParts = 3
)

// learn adds a job's lesson to its strategy's memory. The caller holds Coordinator.mu.
func (p *problem) learn(strategy search.Strategy, lesson []byte) (err error) {
	defer problemfile.Contain(&err)
	m := p.learnt.Memories[strategy.Name]
	m.Data = strategy.Optimiser.Learn(p.part.Problem, m.Data, lesson)
	p.learnt.Memories[strategy.Name] = m
	return nil
}

// learner returns the problem's strategy that learns, if it has one.
func (p *problem) learner() (strategy search.Strategy, ok bool) {
	for _, a := range p.account.arms {
		if a.strategy.Optimiser != nil {
			return a.strategy, true
		}
	}
	return strategy, false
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
// due allows it, given a strategy's work so far and its memory. The caller
// holds Coordinator.mu.
func (c *Coordinator) nominations(problems []*problem, due func(now Work, m memory) bool) (all []nomination) {
	for _, p := range problems {
		strategy, learns := p.learner()
		if !learns || !p.hearing.opened.IsZero() || time.Since(p.hearing.failed) < hearingRetry {
			continue
		}
		n := nomination{file: c.fileOf(p.ref), problem: p, strategy: strategy}
		m := p.learnt.Memories[n.strategy.Name]
		n.work = p.learnt.Work[n.strategy.Name]
		if p.best == nil && p.hearing.hash == "" {
			n.memories = append(n.memories, nil)
		}
		if len(m.Data) > 0 && n.work.Steps > m.Heard.Steps && due(n.work, m) {
			n.memories = append(n.memories, m.Data)
		}
		if len(n.memories) > 0 {
			p.hearing.opened = time.Now()
			all = append(all, n)
		}
	}
	return all
}

// hearNominees starts the hearings that fillSlots found due. A run in steps waits for them,
// since their verdicts change the next jobs. A problem's first hearing outlasts the
// search, as JudgeNominees would only have to begin it again.
func (d *dispatcher) hearNominees(whole, searching context.Context, hearings *sync.WaitGroup) {
	for _, n := range d.nominated {
		ctx := searching
		if n.memories[0] == nil {
			ctx = whole
		}
		hearings.Go(func() {
			if err := d.hear(ctx, n); err != nil && ctx.Err() == nil {
				d.log.Warn("cannot judge the search's answer", "problem", n.problem.ref.String(), "error", err)
			}
		})
	}
	d.nominated = nil
	if d.plan.Steps > 0 {
		hearings.Wait()
	}
}

func (d *dispatcher) hearingDue(now Work, m memory) bool {
	then := m.Heard
	if d.plan.Steps > 0 {
		return now.Steps >= steppedGrowth*then.Steps+fewestSteps
	}
	return float64(now.Steps) >= timedGrowth*float64(then.Steps)+fewestSteps &&
		now.CPUSeconds-then.CPUSeconds >= searchPerHearing*m.Took.Seconds()
}

// closing reports whether the rest of Plan.Time is needed for JudgeNominees. The
// caller holds Coordinator.mu.
func (d *dispatcher) closing(active []*problem) bool {
	left := time.Until(d.deadline)
	if d.plan.Time == 0 || left > d.plan.Time/closingParts {
		return false
	}
	var longest, all time.Duration
	for _, p := range active {
		if strategy, learns := p.learner(); learns {
			took := p.learnt.Memories[strategy.Name].Took
			if !p.hearing.opened.IsZero() {
				took = max(took, time.Since(p.hearing.opened))
			}
			longest = max(longest, took)
			all = all + took
		}
	}
	return left < max(longest, all/time.Duration(runtime.GOMAXPROCS(0)))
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
		all = append(all, c.nominations(f.problems, func(Work, memory) bool { return true })...)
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
	h, took := p.hearing, p.learnt.Memories[n.strategy.Name].Took
	c.mu.Unlock()
	for i := 0; i < len(n.memories) && err == nil; i++ {
		began := time.Now()
		last := h.hash
		if err = c.judgeNominee(ctx, n, n.memories[i], &h); h.hash != last {
			took = time.Since(began)
		}
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case err == nil:
		m := p.learnt.Memories[n.strategy.Name]
		m.Took = took
		if n.memories[len(n.memories)-1] != nil {
			m.Heard = n.work
		}
		p.learnt.Memories[n.strategy.Name] = m
		p.unsaved = true
	case ctx.Err() == nil:
		h.failed = time.Now()
	}
	h.opened = time.Time{}
	p.hearing = h
	c.wake()
	return err
}

// judgeNominee takes the file's turn only to store the verdict, so that a slow
// judge holds up no reader.
func (c *Coordinator) judgeNominee(ctx context.Context, n nomination, memory []byte, h *hearing) (err error) {
	defer problemfile.Contain(&err)
	p := n.problem
	nominee := n.strategy.Optimiser.BestAnswer(p.part.Problem, memory)
	if hashOf(nominee) == h.hash {
		return nil
	}
	answer, err := c.judge(ctx, p, nominee, population.Origin{Strategy: n.strategy.Name, Config: c.config().Revision()})
	if err != nil {
		return err
	}
	if err := c.takeTurn(ctx, n.file); err != nil {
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
