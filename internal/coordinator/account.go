package coordinator

import (
	"math"
	"slices"
	"time"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/internal/search"
	"github.com/evofarm/evofarm/population"
)

// An account is what a problem has been given and has gained since this process
// started. It shares the problem's time out among the strategies.
type account struct {
	open     bool
	priority float64
	ticket   ticket
	yield    yield
	// spent is all the time given to the problem, and stalled that since its last gain.
	spent, stalled time.Duration

	arms []arm
	rota rota
	// solvers are the outside ones, which take no part in that rota.
	solvers []*solverArm
}

// An arm is one strategy on one problem.
type arm struct {
	strategy search.Strategy
	ticket   ticket
	yield    yield
	// failed has the jobs that have failed since the last that did not.
	failed []failedJob
}

// arm returns nil if the settings no longer allow the strategy.
func (a *account) arm(strategy string) *arm {
	if i := slices.IndexFunc(a.arms, func(arm arm) bool { return arm.strategy.Name == strategy }); i >= 0 {
		return &a.arms[i]
	}
	return nil
}

// A yield is the points gained in some seconds, with the older of both fading.
type yield struct{ points, seconds float64 }

func (y yield) rate() float64 {
	if y.seconds == 0 {
		return 0
	}
	return y.points / y.seconds
}

func (y *yield) fade(factor float64) { y.points, y.seconds = y.points*factor, y.seconds*factor }

// freshness falls from 1 to 0: the longer a problem has stalled, the less its
// old gains say.
func (a *account) freshness() float64 { return 1 - float64(a.stalled)/float64(max(1, a.spent)) }

// mostEarned is the most of a problem's time that follows the strategies'
// gains. The rest goes by their own shares, so none of them starves.
const mostEarned = 0.6

// nextArm returns the strategy that is due first. Not all may be set aside.
func (a *account) nextArm() *arm {
	// A search's gains span orders of magnitude; the root keeps one lucky jump
	// from drowning out a strategy that gains steadily.
	merit := func(arm *arm) float64 { return math.Sqrt(arm.yield.rate()) }
	var shares, merits float64
	for i := range a.arms {
		shares, merits = shares+a.arms[i].strategy.Share, merits+merit(&a.arms[i])
	}
	earned := 0.0
	if merits > 0 {
		earned = mostEarned * a.freshness()
	}

	var first *arm
	firstDue := math.Inf(1)
	for i := range a.arms {
		arm := &a.arms[i]
		share := (1-earned)*arm.strategy.Share/shares + earned*merit(arm)/max(merits, math.SmallestNonzeroFloat64)
		if due := arm.ticket.due(share); due < firstDue && !arm.setAside() {
			first = arm
			firstDue = due
		}
	}
	a.rota.now = max(a.rota.now, firstDue)
	return first
}

func (a *account) charge(chosen *arm, length time.Duration) {
	// What happened at a tenth of the problem's age counts a hundredth, whether
	// that age is a second or a day.
	fading := math.Pow(a.spent.Seconds()/(a.spent+length).Seconds(), 2)
	a.yield.fade(fading)
	for i := range a.arms {
		a.arms[i].yield.fade(fading)
	}
	a.yield.seconds += length.Seconds()
	chosen.yield.seconds += length.Seconds()
	chosen.ticket = ticket{a.rota.now, length.Seconds()}
	a.spent += length
	a.stalled += length
}

// ancestorCredit is the part of a gain that also counts for the strategy whose
// member was built on. Without it, the one that polishes would get all the time.
const ancestorCredit = 0.5

func (a *account) gain(points float64, origin population.Origin) {
	a.stalled = 0
	a.yield.points += points
	for _, solver := range a.solvers {
		solver.gain(points, origin)
	}
	for i := range a.arms {
		switch arm := &a.arms[i]; arm.strategy.Name {
		case origin.Strategy:
			arm.yield.points += points
		case origin.Ancestor:
			arm.yield.points += ancestorCredit * points
		}
	}
}

// jobTime is short while a problem gains, so that jobs build on each other's
// finds, and grows as it stalls, when only a deeper search will help.
func (a *account) jobTime(chosen *arm, limits configs.Job) time.Duration {
	if len(a.arms) > 1 && chosen.ticket == (ticket{}) {
		// Trying each strategy once must not take a large part of a short run.
		return time.Duration(float64(limits.Time) * min(1, 0.1+3*chosen.strategy.Share))
	}
	wanted := max(a.stalled/8, a.spent/16)
	switch {
	case chosen.strategy.Optimiser != nil:
		wanted = min(a.spent/512, longestLesson)
	case chosen.strategy.Greedy:
		// Most of the time so far then goes to the last job, whenever the run ends.
		wanted = 2 * a.spent
	case wanted > longJob:
		wanted = time.Duration(math.Sqrt(float64(wanted) * float64(longJob)))
	}
	return max(limits.Time, min(limits.MaxTime, wanted))
}

// longestLesson is long enough for the messages of hundreds of slots to cost little.
const longestLesson = time.Second

// Beyond longJob, most strategies gain more from fresh parents than from depth.
const longJob = 2 * time.Second
