package search

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/ability"
	"github.com/evofarm/evofarm/population"
)

// anneal changes a candidate at random. It keeps the changes that help, and
// fewer and fewer of those that hurt. A job is one cooling or several, each of
// a parent or of a fresh candidate.
var anneal = Strategy{
	Name:       "anneal",
	Share:      0.62,
	SteeredBy:  []configs.Group{configs.Moves, configs.Guide},
	suits:      func(abilities ability.Set) bool { return abilities.Malleable },
	candidates: func(d Draw) (population.Population, int) { return d.promising(), 8 },
	search: func(r *runner) {
		random := rand.New(&r.rng)
		for r.failure == nil && r.more() {
			c := cooling{runner: r, random: random, parent: r.pickParent(freshCoolings)}
			c.cool()
		}
	},
}

// freshCoolings is the chance of starting without a parent. It is high because a cooled parent
// seldom leaves its local optimum.
const freshCoolings = 0.6

// A cooling takes one candidate from hot to cold.
type cooling struct {
	*runner
	random *rand.Rand
	parent *population.Member
	// peak is the best that the candidate has been.
	peak best
	// The job's steps and progress when the cooling began.
	firstStep     int64
	firstProgress float64
}

// Temperatures are in units of the candidate's own Scale. A loss of one Scale is accepted with
// the chance exp(-1/temperature): 88% at the hottest, and 29% at the coldest.
const (
	coldest = 0.8
	hottest = 8
	// A cooling lasts this many steps for each byte of the answer, unless the job
	// ends first. Several short ones find more than one long one.
	coolingSteps = 25_000
	// The temperature is updated after this many steps, since an update may read the clock.
	stepsPerTemperature = 2000
)

func (c *cooling) cool() {
	var answer []byte
	if c.parent != nil {
		answer = c.answerOf(c.parent)
	}
	candidate, err := c.Problem.(games.Malleable).NewCandidate(answer, c.Tuning.Weights, c.random)
	c.spend(1)
	if err != nil {
		// A game may refuse an unfinished parent, but must be able to start from nothing.
		if c.parent == nil {
			c.failure = fmt.Errorf("making a first candidate: %w", err)
		}
		return
	}
	c.note(candidate)

	c.firstStep = c.steps
	c.firstProgress = c.progress()
	// A parent may start at a lower temperature, which keeps more of its answer.
	halvings := 2.0
	if c.parent != nil {
		halvings = 3
	}
	hot := hottest / math.Exp2(halvings*c.random.Float64())
	for done := 0.0; done < 1 && c.more(); done = c.done() {
		heat := hot * math.Pow(coldest/hot, done)
		for until := c.steps + stepsPerTemperature; c.steps < until && c.more(); {
			floor := nanAsWorst(candidate.Merit()) - heat*scaleOf(candidate)*c.random.ExpFloat64()
			c.spend(candidate.Change(floor))
			c.note(candidate)
			if nanAsWorst(candidate.Merit()) < floor {
				candidate.Undo()
			}
		}
	}
	if c.peak.found {
		c.keepAnswer(c.peak)
	}
}

// scaleOf is 0 for a scale that breaks the contract, so that the search still climbs.
func scaleOf(candidate games.Candidate) float64 {
	if scale := candidate.Scale(); scale > 0 && scale <= math.MaxFloat64 {
		return scale
	}
	return 0
}

// done is how far the cooling has got, from 0 to 1.
func (c *cooling) done() float64 {
	const minAnswerLength = 20
	bySteps := float64(c.steps-c.firstStep) / (coolingSteps * float64(minAnswerLength+len(c.peak.answer)))
	if c.firstProgress == 1 {
		return bySteps // The time is up, but the stop alert has not come yet.
	}
	return max(bySteps, (c.progress()-c.firstProgress)/(1-c.firstProgress))
}

func (c *cooling) note(candidate games.Candidate) {
	score, ok := candidate.Score()
	if !ok || c.peak.found && !c.Game.Direction.Better(score, c.peak.score) {
		return
	}
	c.peak = best{found: true, score: score, answer: candidate.Answer(), parent: c.parent}
	if c.peak.answer == nil {
		c.peak.answer = []byte{} // An empty answer is a whole one too.
	}
	if c.beatsBest(score) {
		c.best = c.peak
	}
}
