package search

import (
	"bytes"
	"slices"
	"time"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/codec"
)

// A policyPlanner is the top level of nrpa. Each report moves the shared policy towards the best game
// of the run. When the run's time is used, the policy has settled, and a longer run begins afresh.
type policyPlanner struct {
	// Spent is the time of one slot.
	Spent time.Duration `cbor:"1,keyasint"`
	// Run counts from 1.
	Run      int      `cbor:"2,keyasint"`
	Horizon  horizon  `cbor:"3,keyasint"`
	Progress float64  `cbor:"4,keyasint"`
	Lessons  []lesson `cbor:"5,keyasint"`
	// Scored and Fitness are those of the last lesson's game.
	Scored  bool    `cbor:"6,keyasint"`
	Fitness float64 `cbor:"7,keyasint"`
	// Slots is as in the latest budget.
	Slots float64 `cbor:"8,keyasint"`
	// Rewards is the seed of the run's rewards.
	Rewards uint64 `cbor:"9,keyasint"`
}

func newPolicyPlanner(_ games.Info, _ games.Problem, stored []byte) Planner {
	p, err := codec.Decode[policyPlanner](nrpaFormat, stored)
	if err != nil {
		return &policyPlanner{}
	}
	return &p
}

func (p *policyPlanner) State() []byte { return codec.Encode(nrpaFormat, p) }

func (p *policyPlanner) Plan(d Draw, budget Budget) Round {
	const (
		// A round has at least one iteration of the top level, which is to have about this many.
		iterations = 64
		// The rewards are drawn this many times in a run.
		draws = 8
		// Rounding must not leave a round with next to no time.
		nearlyDone = 0.999
	)
	if len(d.Suggested) > 0 {
		return Round{Parents: d.Suggested, Length: budget.Round}
	}
	if p.Run == 0 || p.Progress >= nearlyDone {
		*p = policyPlanner{Spent: p.Spent, Run: p.Run + 1, Horizon: nextHorizon(p.Spent, budget), Rewards: d.Random.Uint64()}
	}
	p.Slots = float64(budget.Slots)
	left := p.Horizon.left(p.Progress, budget)
	whole := scaled(left, 1/(1-p.Progress))
	length := max(1, min(max(budget.usual(), whole/iterations), budget.Longest, max(left, budget.Shortest)))
	share := min(1, float64(length)/float64(whole))
	plan := nrpaPlan{Run: p.Run, Lessons: p.Lessons, Share: share, Rewards: p.Rewards + uint64(p.Progress*draws)}
	p.Progress += share / p.Slots
	plan.Last = p.Progress >= nearlyDone
	p.Spent += scaled(length, 1/p.Slots)
	return Round{Plan: codec.Encode(nrpaFormat, plan), Length: length}
}

func (p *policyPlanner) Learn(encoded []byte) {
	results, err := codec.Decode[nrpaResults](nrpaFormat, encoded)
	if err != nil || results.Run != p.Run || !(results.Share > 0 && results.Share <= 1) {
		return
	}
	// A game with no score has been compared by its round, which knew the rewards.
	better := len(p.Lessons) == 0 || !p.Scored || results.Scored && results.Fitness >= p.Fitness
	if better && (len(p.Lessons) == 0 || !bytes.Equal(results.Best, p.Lessons[len(p.Lessons)-1].Trace)) {
		p.Lessons = append(p.Lessons, lesson{Trace: results.Best})
		p.Scored, p.Fitness = results.Scored, results.Fitness
	}
	p.Lessons[len(p.Lessons)-1].Rate += totalRate * results.Share / p.Slots
	p.thin()
}

const maxLessons = 16

// thin bounds the work of making the policy again. The lesson that taught least leaves its rate to the next.
func (p *policyPlanner) thin() {
	for len(p.Lessons) > max(2, min(maxLessons, memberBytes/(1+len(p.Lessons[0].Trace)))) {
		least := 0
		for i, l := range p.Lessons[:len(p.Lessons)-1] {
			if l.Rate < p.Lessons[least].Rate {
				least = i
			}
		}
		p.Lessons[least+1].Rate += p.Lessons[least].Rate
		p.Lessons = slices.Delete(p.Lessons, least, least+1)
	}
}
