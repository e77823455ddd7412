package search

import (
	"context"
	"math"
	"sync/atomic"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/ability"
	"github.com/evofarm/evofarm/population"
)

// A runner holds what every strategy needs during one job: the simulator, the budget, the best
// so far and the survivors.
type runner struct {
	Task
	simulator games.Simulator
	rng       rng
	trails    trails
	choices   []games.Choice
	// base is the score whose fitness is 0.
	base    int64
	hasBase bool

	steps, stepLimit int64
	// alerts has flags that timers set, so that a step reads no clock.
	alerts      atomic.Uint32
	reportTimer *time.Timer
	// began and deadline are set only if the budget is time.
	began, deadline time.Time
	// untimed does not end with Task.Time. It is for work that is useless unless it is finished.
	untimed context.Context

	best          best
	copies        []int64
	survivors     []population.Member
	survivorBytes int
	trialResults  []byte
	// failure is why the strategy gave up, if it did.
	failure error
}

const (
	stopAlert = 1 << iota
	reportAlert
	// clockAlert stays set in a job shorter than minTimerTime, which reads the clock at each step.
	clockAlert
)

// minTimerTime is the shortest job that a timer ends. While every core searches, Go runs a timer up to 20 ms late.
const minTimerTime = 5 * time.Millisecond

// A best is the best score of a job, or of a part of one. It may be below Task.Best.
type best struct {
	found bool
	score int64
	// If answer is nil, the answer is made from trail.
	trail  trail
	answer []byte
	parent *population.Member
}

func newRunner(task Task) *runner {
	r := &runner{
		Task:      task,
		rng:       rng(task.Origin.Seed),
		trails:    newTrails(),
		stepLimit: task.Steps,
		copies:    make([]int64, len(task.Game.Events)),
	}
	if ability.Of(task.Problem).Playable {
		r.simulator = task.Problem.(games.Playable).NewSimulator(task.Tuning.Weights)
	}
	if task.Steps == 0 {
		r.stepLimit = math.MaxInt64
	}
	return r
}

// Every report is replayed by a judge, so long traces are reported less often.
const (
	reportInterval        = 250 * time.Millisecond
	reportIntervalPerMove = 3 * time.Microsecond
)

// watch sets the flags in alerts until the function that it returns is called.
func (r *runner) watch(ctx context.Context) (stop func()) {
	unwatch := context.AfterFunc(ctx, func() { r.alerts.Or(stopAlert) })
	if r.Steps > 0 {
		return func() { unwatch() }
	}
	r.began = time.Now()
	r.deadline, _ = ctx.Deadline()
	if r.Time > 0 && r.Time < minTimerTime {
		r.alerts.Or(clockAlert)
	}
	r.reportTimer = time.AfterFunc(reportInterval, func() { r.alerts.Or(reportAlert) })
	return func() {
		unwatch()
		r.reportTimer.Stop()
	}
}

// more reports whether the search may take another step.
func (r *runner) more() bool {
	return r.steps < r.stepLimit && (r.alerts.Load() == 0 || r.handleAlerts())
}

func (r *runner) hasBudget() bool { return r.Steps > 0 || !r.deadline.IsZero() }

// progress is the share of the budget that is used. It may read the clock.
func (r *runner) progress() float64 {
	switch {
	case r.Steps > 0:
		return float64(r.steps) / float64(r.Steps)
	case r.deadline.IsZero():
		return 0
	}
	return min(1, float64(time.Since(r.began))/float64(max(1, r.deadline.Sub(r.began))))
}

// handleAlerts acts on the flags in alerts, and reports whether to go on.
func (r *runner) handleAlerts() bool {
	alerts := r.alerts.And(^uint32(reportAlert))
	if alerts&stopAlert != 0 {
		return false
	}
	if alerts&clockAlert != 0 {
		// However late the job began, it takes a step, so that it has an answer.
		return r.steps == 0 || time.Until(r.deadline) > 0
	}
	r.reportTimer.Reset(reportInterval + time.Duration(r.report())*reportIntervalPerMove)
	return true
}

// report gives the best answer to Task.Improved if it beats Task.Best, and returns its length.
func (r *runner) report() (length int) {
	if !r.best.found || r.Best != nil && !r.Game.Direction.Better(r.best.score, *r.Best) {
		return 0
	}
	r.Best = new(r.best.score)
	find := Find{Answer: r.best.answer, Score: r.best.score, Origin: r.childOf(r.best.parent)}
	if find.Answer == nil {
		find.Answer = r.simulator.Answer(r.trails.moves(r.best.trail))
		find.Origin = r.origin(r.best.trail)
	}
	r.Improved(find)
	return len(find.Answer)
}

// step makes a move, counts it and scores it.
func (r *runner) step(p *position, move games.Move) games.Events {
	events := p.state.Apply(move)
	p.trail = r.trails.extend(p.trail, move, events)
	r.steps++
	r.consider(*p)
	return events
}

// spend counts work other than a step, up to the budget.
func (r *runner) spend(steps int) { r.steps = min(r.stepLimit, r.steps+int64(max(1, steps))) }

// countTry counts a try that may find no move, or a game with none would never use up the budget.
func (r *runner) countTry() { r.spend(1) }

func (r *runner) consider(p position) {
	if score, ok := p.state.Score(); ok && r.beatsBest(score) {
		r.best = best{found: true, score: score, trail: p.trail}
	}
}

func (r *runner) beatsBest(score int64) bool {
	return !r.best.found || r.Game.Direction.Better(score, r.best.score)
}

// weightedMove draws one of a state's choices by its weight plus the given
// share of its bonus. It is not ok if all of those are 0.
func (r *runner) weightedMove(state games.State, bonusShare float32) (move games.Move, ok bool) {
	r.choices = state.Choices(r.choices[:0])
	var total float32
	for _, choice := range r.choices {
		total += choice.Weight + bonusShare*choice.Bonus
	}
	remaining := total * r.rng.fraction()
	for _, choice := range r.choices {
		if weight := choice.Weight + bonusShare*choice.Bonus; weight > 0 {
			move = choice.Move
			ok = true
			remaining -= weight
			if remaining < 0 {
				break
			}
		}
	}
	return move, ok
}

// compactTrails frees the trails of dropped positions once there are many. live must yield the
// trail of every position that is still in use, each exactly once.
func (r *runner) compactTrails(live func(yield func(*trail))) {
	if r.trails.needsCompacting() {
		r.trails.compact(func(yield func(*trail)) {
			yield(&r.best.trail)
			live(yield)
		})
	}
}
