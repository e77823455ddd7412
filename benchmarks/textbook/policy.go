package textbook

import (
	"math"
	"math/rand/v2"
)

const (
	slotBits = 16
	// maxFactor keeps the sums of a policy's odds finite and above zero.
	maxFactor = 1e100
)

// A policy is a hash table of what has been learnt about each move name. Names that collide share a slot.
type policy []slot

type slot struct {
	// factor multiplies the prior. It is the exponential of Rosin's weight.
	factor float64
	// gradient is zero outside adapt.
	gradient float64
}

func newPolicy() policy {
	p := make(policy, 1<<slotBits)
	for i := range p {
		p[i].factor = 1
	}
	return p
}

// slotOf is Fibonacci hashing, under which small codes do not collide.
func slotOf(name uint64) uint16 { return uint16(name * 0x9E3779B97F4A7C15 >> (64 - slotBits)) }

func (p policy) odds(o option) float64 { return float64(o.prior) * p[o.slot].factor }

func (p policy) total(options []option) (total float64) {
	for _, o := range options {
		total += p.odds(o)
	}
	return total
}

func (p policy) pick(options []option, random *rand.Rand) int {
	left := random.Float64() * p.total(options)
	for i, o := range options {
		if left -= p.odds(o); left < 0 {
			return i
		}
	}
	return len(options) - 1
}

// adapt makes the rollout more likely, by one step of gradient ascent.
func (p policy) adapt(r *rollout, rate float64) {
	for _, d := range r.decisions {
		options := r.options[d.first:d.end]
		share := 1 / p.total(options)
		for _, o := range options {
			p[o.slot].gradient -= p.odds(o) * share
		}
		p[r.options[d.chosen].slot].gradient++
	}
	for _, o := range r.options {
		if s := &p[o.slot]; s.gradient != 0 {
			s.factor = min(max(s.factor*math.Exp(rate*s.gradient), 1/maxFactor), maxFactor)
			s.gradient = 0
		}
	}
}
