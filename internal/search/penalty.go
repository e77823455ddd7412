package search

import (
	"cmp"
	"math"
)

// A penalty is the merit that a games.Penalised candidate loses for each unit of violation. It is 0
// in other games. The best penalty is the least with which a cooling still ends in valid answers.
type penalty struct {
	// First is that with which the cooling began, and Next that with which the next should.
	First float64 `cbor:"1,keyasint,omitempty"`
	Now   float64 `cbor:"2,keyasint,omitempty"`
	Next  float64 `cbor:"3,keyasint,omitempty"`
}

func newPenalty(first float64) penalty { return penalty{First: first, Now: first, Next: first} }

// follow takes the share of valid candidates in a part of a cooling. Heat alone breaks rules, so the
// penalty rises only in the second half, and faster as the end comes near.
func (p *penalty) follow(valid, from, to float64) {
	const (
		tooFew, tooMany = 0.1, 0.5
		// These are factors for a whole stage.
		gentle, urgent = 1.4, 2
		// A merit must stay finite, and well within a float's precision.
		least, most = 1e-12, 1e15
	)
	if p.Now == 0 {
		return
	}
	factor := 1.0
	switch {
	case valid > tooMany:
		factor = 1 / gentle
	case valid < tooFew && to > 0.75:
		factor = urgent
	case valid < tooFew && to > 0.5:
		factor = gentle
	}
	p.Now = min(max(p.Now*math.Pow(factor, (to-from)*stages), least), most)
	if to <= 0.5 {
		p.Next = p.Now
	} else if to == 1 && valid == 0 {
		p.Next = min(urgent*max(p.Next, p.First), most)
	}
}

func (p penalty) bestFirst(a, b replica) int {
	return cmp.Compare(b.Merit-p.Now*b.Violation, a.Merit-p.Now*a.Violation)
}

func (j *annealJob) setPenalty(now float64) {
	for _, a := range j.annealers {
		if a.penalised != nil {
			a.penalised.SetPenalty(now)
			a.meanMerit += (j.penalty - now) * a.meanViolation
		}
	}
	j.penalty = now
}

// guessPenalty makes the two parts of the merit change about equally. A start may be far from any
// violation, so the annealer first climbs towards one.
func (a *annealer) guessPenalty() float64 {
	const samples, longestClimb = 200, 5000
	a.penalised.SetPenalty(0)
	var merits, violations, count float64
	for i, end := 0, longestClimb; i < end && a.job.more(); i++ {
		merit, violation := a.merit(), a.violation()
		a.changeAtAnyCost(i)
		if violations == 0 && a.violation() != violation {
			merits, count, end = 0, 0, i+samples
		}
		merits += math.Abs(a.merit() - merit)
		violations += math.Abs(a.violation() - violation)
		count++
		if violations > 0 || a.merit() <= merit {
			a.candidate.Undo()
		}
	}
	// With no violation in sight, a change is taken to cause about one unit.
	if guess := merits / cmp.Or(violations, count); guess > 0 && guess < math.MaxFloat32 {
		return guess
	}
	return 1
}

func (a *annealer) violation() float64 {
	if a.penalised == nil {
		return 0
	}
	return a.penalised.Violation()
}

// plainMerit leaves out the penalty.
func (a *annealer) plainMerit() float64 { return a.merit() + a.job.penalty*a.violation() }
