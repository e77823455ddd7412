package search

import (
	"cmp"
	"context"
	"math"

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
	// hinted means that the states are games.Hinted. guideStep is 0 until it is measured.
	hinted    bool
	guideStep float64
	rewards   rewards

	meter
	// untimed does not end with Task.Time. It is for work that is useless unless it is finished.
	untimed context.Context

	best          best
	copies        []int64
	survivors     []population.Member
	survivorBytes int
	results       []byte
	setUp         float64
	midway        bool
	liveIDs       []uint64
	// failure is why the strategy gave up, if it did.
	failure error
}

// A best is the best score of a job, or of a part of one. It may be below Task.Best.
type best struct {
	found bool
	score int64
	// If answer is nil, the answer and its origin are made from trail.
	trail  trail
	answer []byte
	origin population.Origin
}

func newRunner(task Task) *runner {
	r := &runner{Task: task}
	r.prepare()
	return r
}

// prepare may be slow, as it makes the game's simulator.
func (r *runner) prepare() {
	r.rng = rng(r.Origin.Seed)
	r.trails = newTrails()
	r.stepLimit = cmp.Or(r.Steps, math.MaxInt64)
	r.copies = make([]int64, len(r.Game.Events))
	if ability.Of(r.Problem).Playable {
		r.simulator = r.Problem.(games.Playable).NewSimulator(r.Tuning.Weights)
	}
}

// report gives the best answer to Task.Improved if it beats Task.Best, and returns its length.
func (r *runner) report() (length int) {
	if !r.best.found || r.Best != nil && !r.Game.Direction.Better(r.best.score, *r.Best) {
		return 0
	}
	r.Best = new(r.best.score)
	find := Find{Answer: r.best.answer, Score: r.best.score, Origin: r.best.origin}
	if find.Answer == nil {
		find.Answer = r.simulator.Answer(r.trails.moves(r.best.trail))
		find.Origin = r.origin(r.best.trail)
	}
	r.Improved(find)
	return len(find.Answer)
}

// step makes a move, counts it and scores it.
func (r *runner) step(p *position, move games.Move) games.Events {
	events := r.apply(p, move)
	r.steps++
	r.consider(*p)
	return events
}

func (r *runner) apply(p *position, move games.Move) games.Events {
	events := p.state.Apply(move)
	p.trail = r.trails.extend(p.trail, move, events)
	p.earned += r.rewards.of(events)
	return events
}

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
