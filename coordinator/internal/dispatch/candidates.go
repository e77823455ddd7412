package dispatch

import (
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/evofarm/evofarm/coordinator/internal/bests"
	"github.com/evofarm/evofarm/coordinator/internal/records"
	"github.com/evofarm/evofarm/internal/api"
	"github.com/evofarm/evofarm/internal/problemfile"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

// A tuner's jobs make no claims: its judge is too costly to run both in a job and
// here. Instead, now and then, the answer that its state favours is offered as a candidate.

// An evaluation is the judging of a problem's latest candidate.
type evaluation struct {
	// began is zero unless the judge is at work.
	began time.Time
	// hash is that of the last candidate that got a verdict.
	hash string
	// judged is when a tuner's state last got its verdict, and failed when an evaluation last failed.
	judged, failed time.Time
}

const (
	// The search gets searchPerEvaluation times the judge's time.
	searchPerEvaluation = 15
	// A candidate needs this much more work behind it than the last had, or it would
	// differ from that mostly by luck. With no clock to go by, the gaps are wider.
	timedGrowth, steppedGrowth = 1.15, 2
	minCandidateSteps          = 256
	evaluationRetry            = 10 * time.Second
	// A timed run's last evaluations begin in its last part of closingParts. They get
	// closingMargin times what they took before.
	closingParts  = 2
	closingMargin = 1.25
)

// A dueRule says whether a tuner's state is worth judging, given its strategy's work so far and the time of its last verdict.
type dueRule func(work api.Work, tuner records.StrategyState, judged time.Time) bool

func dueInSteps(work api.Work, tuner records.StrategyState, _ time.Time) bool {
	return work.Steps >= steppedGrowth*tuner.LastEvaluated.Steps+minCandidateSteps
}

func dueInTime(work api.Work, tuner records.StrategyState, _ time.Time) bool {
	last := tuner.LastEvaluated
	return float64(work.Steps) >= timedGrowth*float64(last.Steps)+minCandidateSteps &&
		work.CPUSeconds-last.CPUSeconds >= searchPerEvaluation*tuner.JudgeTime.Seconds()
}

// dueOnceAfter gives each tuner one more verdict after a time.
func dueOnceAfter(closed time.Time) dueRule {
	return func(_ api.Work, _ records.StrategyState, judged time.Time) bool { return judged.Before(closed) }
}

// dueAtEnd leaves out only a tuner whose slow judge has given its verdict since the closing began, if one did.
func dueAtEnd(closed time.Time) dueRule {
	const quick = 500 * time.Millisecond
	return func(_ api.Work, tuner records.StrategyState, judged time.Time) bool {
		return closed.IsZero() || judged.Before(closed) || tuner.JudgeTime < quick
	}
}

// A tunedProblem is a problem with the strategy that tunes it.
type tunedProblem struct {
	view     view
	strategy search.Strategy
}

func tunedOf(problems []*problem) (tuned []tunedProblem) {
	for _, p := range problems {
		if tuner := p.stats.Tuner(); tuner != nil {
			tuned = append(tuned, tunedProblem{p.view(), tuner.Kind})
		}
	}
	return tuned
}

// takeToEvaluate returns the tuned problems that have changed since the last call.
func (s *state) takeToEvaluate() []tunedProblem {
	if len(s.toEvaluate) == 0 {
		return nil
	}
	changed := slices.DeleteFunc(slices.Collect(maps.Keys(s.toEvaluate)), func(p *problem) bool { return !s.tuned[p] })
	s.toEvaluate = map[*problem]bool{}
	return tunedOf(changed)
}

// candidates are the tuner states that one evaluation is to judge.
type candidates struct {
	tuned tunedProblem
	// states are in the order of judging. A nil one stands for where the search began.
	states [][]byte
	work   api.Work
	// lastHash and judgeTime are those of the latest candidate that was judged.
	lastHash  string
	judgeTime time.Duration
}

// beginEvaluation is not ok if nothing is due. Otherwise endEvaluation must follow.
func (s *searchState) beginEvaluation(t tunedProblem, due dueRule, retryAfter time.Duration) (c candidates, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.evaluation.began.IsZero() || time.Since(s.evaluation.failed) < retryAfter {
		return c, false
	}
	tuner := s.learnt.Strategies[t.strategy.Name]
	if planner := s.island(0).planners[t.strategy.Name]; planner != nil {
		tuner.Data = planner.State()
	}
	c = candidates{tuned: t, work: s.learnt.Work[t.strategy.Name], lastHash: s.evaluation.hash, judgeTime: tuner.JudgeTime}
	if t.view.part.Best() == nil && c.lastHash == "" {
		c.states = append(c.states, nil)
	}
	if len(tuner.Data) > 0 && c.work.Steps > tuner.LastEvaluated.Steps && due(c.work, tuner, s.evaluation.judged) {
		c.states = append(c.states, tuner.Data)
	}
	if len(c.states) > 0 {
		s.evaluation.began = time.Now()
	}
	return c, len(c.states) > 0
}

func (s *searchState) endEvaluation(c candidates, err error, cancelled bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.evaluation.began = time.Time{}
	s.evaluation.hash = c.lastHash
	if err != nil {
		if !cancelled {
			s.evaluation.failed = time.Now()
		}
		return
	}
	tuner := s.learnt.Strategies[c.tuned.strategy.Name]
	tuner.JudgeTime = c.judgeTime
	if c.states[len(c.states)-1] != nil {
		tuner.LastEvaluated = c.work
		s.evaluation.judged = time.Now()
	}
	s.learnt.Strategies[c.tuned.strategy.Name] = tuner
}

// expectedJudgeTime is how long the next candidate of a strategy will take at least.
func (s *searchState) expectedJudgeTime(strategy string) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	took := s.learnt.Strategies[strategy].JudgeTime
	if s.evaluation.began.IsZero() {
		return took
	}
	return max(took, time.Since(s.evaluation.began))
}

// startEvaluations judges the candidates that are due. A problem's first evaluation
// goes on until whole ends, as JudgeCandidates would only have to begin it again.
func (d *Dispatcher) startEvaluations(whole, searching context.Context, tuned []tunedProblem, due dueRule, running *sync.WaitGroup) {
	for _, t := range tuned {
		c, ok := t.view.problem.search.beginEvaluation(t, due, evaluationRetry)
		if !ok {
			continue
		}
		ctx := searching
		if c.states[0] == nil {
			ctx = whole
		}
		running.Go(func() {
			if err := d.evaluate(ctx, c); err != nil && ctx.Err() == nil {
				d.log.Warn("cannot judge the search's answer", "problem", t.view.part.Ref.String(), "error", err)
			}
		})
	}
}

// JudgeCandidates judges what tuners have learnt since their last candidates, unless Run has given
// them their last verdicts. It is for after Run.
func (d *Dispatcher) JudgeCandidates(ctx context.Context) error {
	var tuned []tunedProblem
	var last closing
	d.with(func(s *state) { tuned, last = tunedOf(slices.Collect(maps.Values(s.problems))), s.closing })
	errs := make([]error, len(tuned))
	var running sync.WaitGroup
	for i, t := range tuned {
		if c, ok := t.view.problem.search.beginEvaluation(t, dueAtEnd(last.began), 0); ok {
			running.Go(func() { errs[i] = d.evaluate(ctx, c) })
		}
	}
	running.Wait()
	if late := time.Since(last.deadline); !last.began.IsZero() && late > time.Second {
		d.log.Warn("the run waited for a slow judge; give it more time, or the problem fewer matches", "overran", late.Round(time.Second))
	}
	return errors.Join(errs...)
}

func (d *Dispatcher) evaluate(ctx context.Context, c candidates) (err error) {
	for _, tunerState := range c.states {
		if err = d.offerCandidate(ctx, &c, tunerState); err != nil {
			break
		}
	}
	p := c.tuned.view.problem
	p.search.endEvaluation(c, err, ctx.Err() != nil)
	d.with(func(s *state) {
		s.unsaved[p] = true
		s.toEvaluate[p] = true
		s.wake()
	})
	return err
}

func (d *Dispatcher) offerCandidate(ctx context.Context, c *candidates, tunerState []byte) (err error) {
	defer problemfile.Contain(&err)
	began := time.Now()
	part := c.tuned.view.part
	data := c.tuned.strategy.BestAnswer(part.Problem, tunerState)
	hash := records.Hash(data)
	if hash == c.lastHash {
		return nil
	}
	origin := population.Origin{Strategy: c.tuned.strategy.Name, Config: d.registry.State().Config.Revision()}
	result, err := d.bests.Offer(ctx, bests.Offer{Sender: bests.FromTuner, Problem: part.Ref, Data: data, Origin: origin})
	if err != nil {
		return err
	}
	for _, verdict := range result.Verdicts {
		if verdict.JudgeFailed() {
			return verdict.Err
		}
	}
	c.lastHash = hash
	c.judgeTime = time.Since(began)
	return nil
}

// closing is the end of a timed run, in which tuners get their last verdicts. The search goes on
// meanwhile, and a later run builds on it. It is zero until it begins.
type closing struct{ began, deadline time.Time }

// closeIfDue begins the closing once the last verdicts need the rest of the run's time. It returns when that was, or zero.
func (d *Dispatcher) closeIfDue() (began time.Time) {
	// To look at every tuned problem costs this many for each call, on average.
	const problemsPerCall = 32
	var tuned []tunedProblem
	var left time.Duration
	d.with(func(s *state) {
		r := s.run
		began = s.closing.began
		left = time.Until(r.deadline)
		r.callsSinceEstimate++
		if r.plan.Time > 0 && began.IsZero() && left <= r.plan.Time/closingParts && r.callsSinceEstimate > len(s.tuned)/problemsPerCall {
			r.callsSinceEstimate = 0
			tuned = tunedOf(slices.Collect(maps.Keys(s.tuned)))
		}
	})
	var longest, all time.Duration
	for _, t := range tuned {
		took := t.view.problem.search.expectedJudgeTime(t.strategy.Name)
		longest = max(longest, took)
		all += took
	}
	needed := longest + (all-longest)/time.Duration(runtime.GOMAXPROCS(0))
	if len(tuned) > 0 && left.Seconds() < closingMargin*needed.Seconds() {
		began = time.Now()
		d.with(func(s *state) {
			s.closing = closing{began, s.run.deadline}
			maps.Copy(s.toEvaluate, s.tuned)
		})
	}
	return began
}
