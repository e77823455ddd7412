package search

import (
	"context"
	"math"
	"sync/atomic"
	"time"

	"github.com/evofarm/evofarm/internal/process/cputime"
)

// A meter follows a round's budget, in steps or in time.
type meter struct {
	steps, stepLimit int64
	// alerts has flags that timers set, so that a step reads no clock.
	alerts                atomic.Uint32
	endTimer, reportTimer *time.Timer
	// clock is the time since the round began. length is 0 unless the budget is time.
	clock  func() time.Duration
	length time.Duration
}

const (
	stopAlert = 1 << iota
	reportAlert
	// clockAlert means that the time may be up. It stays set in a round shorter than minTimerTime.
	clockAlert
)

// minTimerTime is the shortest round that a timer ends. While every core searches, Go runs a timer up to 20 ms late.
const minTimerTime = 5 * time.Millisecond

// reportInterval is the pause after a report of some bytes. Each report is stored and judged, which is to take
// little of the time. But a crash loses what has not been reported, so the wait for a slow judge has a limit.
func (r *runner) reportInterval(bytes int) time.Duration {
	const (
		least, perByte               = 250 * time.Millisecond, 3 * time.Microsecond
		timePerVerdict, mostForJudge = 12, 3 * time.Second
	)
	return max(least+time.Duration(bytes)*perByte, min(timePerVerdict*r.VerdictTime, mostForJudge))
}

// watch starts the round, and sets the flags in alerts until the function that it returns is called.
func (r *runner) watch(ctx context.Context) (stop func()) {
	unwatch := context.AfterFunc(ctx, func() { r.alerts.Or(stopAlert) })
	if r.Steps > 0 {
		return func() { unwatch() }
	}
	began := time.Now()
	r.length = r.Time
	if deadline, ok := ctx.Deadline(); ok && (r.Time == 0 || deadline.Sub(began) < r.Time) {
		r.length = max(1, deadline.Sub(began))
	}
	r.clock = func() time.Duration { return time.Since(began) }
	stopClock := func() {}
	switch {
	case r.length > 0 && r.length < minTimerTime:
		r.alerts.Or(clockAlert) // The processor's clock is too slow to read at each step.
	case r.TimeIsCPU:
		r.clock, stopClock = cputime.Stopwatch()
	}
	r.endTimer = time.AfterFunc(math.MaxInt64, func() { r.alerts.Or(clockAlert) })
	if r.length > 0 {
		r.endTimer.Reset(r.length)
	}
	r.reportTimer = time.AfterFunc(r.reportInterval(0), func() { r.alerts.Or(reportAlert) })
	return func() {
		unwatch()
		stopClock()
		r.endTimer.Stop()
		r.reportTimer.Stop()
	}
}

// more reports whether the search may take another step.
func (r *runner) more() bool {
	return r.steps < r.stepLimit && (r.alerts.Load() == 0 || r.handleAlerts())
}

// handleAlerts acts on the flags in alerts, and reports whether to go on.
func (r *runner) handleAlerts() bool {
	alerts := r.alerts.And(^uint32(reportAlert))
	if alerts&stopAlert != 0 {
		return false
	}
	if alerts&clockAlert != 0 {
		left := r.length - r.clock()
		if left <= 0 {
			// However late the round began, it takes a step, so that it has an answer.
			return r.steps == 0
		}
		if r.length >= minTimerTime {
			r.alerts.And(^uint32(clockAlert))
			r.endTimer.Reset(left)
		}
	}
	if alerts&reportAlert != 0 {
		r.reportTimer.Reset(r.reportInterval(r.report()))
	}
	return true
}

// spend counts work other than a step, up to the budget.
func (m *meter) spend(steps int) { m.steps = min(m.stepLimit, m.steps+int64(max(1, steps))) }

// countTry counts a try that may find no move, or a game with none would never use up the budget.
func (m *meter) countTry() { m.spend(1) }

func (r *runner) hasBudget() bool { return r.Steps > 0 || r.length > 0 }

// progress is the share of the budget that is used. It may read the clock.
func (r *runner) progress() float64 { return min(1, r.elapsed()) }

// elapsed is progress, but goes on beyond 1.
func (r *runner) elapsed() float64 {
	switch {
	case r.Steps > 0:
		return float64(r.steps) / float64(r.Steps)
	case r.length == 0:
		return 0
	}
	return float64(r.clock()) / float64(r.length)
}

// span returns a function that goes from 0 to 1, as progress goes from now to some end.
func (r *runner) span(end float64) func() float64 {
	start := r.progress()
	return func() float64 {
		if end <= start {
			return 1
		}
		return (r.progress() - start) / (end - start)
	}
}
