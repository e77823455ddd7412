package search

import (
	"math"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A policy says how likely a playout is to make each move. A move's weight is that of its choice,
// times one learnt factor for each of its names.
type policy struct {
	// factors is a hash table with no keys: names that collide share a factor.
	factors []float32
	// names is how many each move has.
	names   int
	weights []float32
}

// A game that names its moves gives each one name. In any other game, a move has three: itself,
// itself after the move before, and itself at this depth. Which of them means anything depends on the game.
const maxNames = 3

// An option is a choice, as a policy sees it.
type option struct {
	slots  [maxNames]uint32
	weight float32
	move   games.Move
}

const policySlots = 1 << 17

func newPolicy(named bool) *policy {
	p := &policy{factors: make([]float32, policySlots), names: maxNames}
	if named {
		p.names = 1
	}
	for i := range p.factors {
		p.factors[i] = 1
	}
	return p
}

// appendOptions is for the choices that a state has just given, after some moves.
func (p *policy) appendOptions(options []option, state games.State, choices []games.Choice, depth int, previous games.Move) []option {
	// A move with no weight can still be learnt.
	const leastShare = 1e-4
	var total float32
	for _, choice := range choices {
		total += choice.Weight + choice.Bonus
	}
	if !(total > 0 && total <= math.MaxFloat32) {
		total = 1
	}
	scale := 1 / total
	named, _ := state.(games.Named)
	first := len(options)
	options = slices.Grow(options, len(choices))[:first+len(choices)]
	for i, choice := range choices {
		o := &options[first+i]
		o.move = choice.Move
		o.weight = leastShare
		if share := (choice.Weight + choice.Bonus) * scale; share > leastShare && share < 2 {
			o.weight = share
		}
		if move := uint64(choice.Move); p.names == 1 {
			o.slots[0] = slotOfName(named.MoveName(choice.Move))
		} else {
			o.slots[0] = slotOfName(move)
			o.slots[1] = slotOfName(move | uint64(previous+1)<<32)
			o.slots[2] = slotOfName(^(move | uint64(depth)<<32))
		}
	}
	return options
}

func slotOfName(name uint64) uint32 {
	name *= 0xa0761d6478bd642f
	return uint32(slotOf(name^name>>32, policySlots))
}

// weigh sets p.weights for some options, and returns their sum.
func (p *policy) weigh(options []option) (total float32) {
	factors := (*[policySlots]float32)(p.factors)
	p.weights = p.weights[:0]
	for i := range options {
		o := &options[i]
		weight := o.weight * factors[o.slots[0]%policySlots]
		if p.names > 1 {
			weight *= factors[o.slots[1]%policySlots] * factors[o.slots[2]%policySlots]
		}
		p.weights = append(p.weights, weight)
		total += weight
	}
	return total
}

// draw returns the index of one of some options.
func (p *policy) draw(options []option, random *rng) int {
	remaining := p.weigh(options) * random.fraction()
	for i, weight := range p.weights {
		if remaining -= weight; remaining < 0 {
			return i
		}
	}
	return len(options) - 1
}

// adapt makes the moves of a playout more likely, by one step of gradient ascent.
func (p *policy) adapt(good *playout, rate float32) {
	const (
		// Smaller changes are not worth their time.
		least = 0.002
		// The bounds keep a product of three factors within a float32.
		lowest, highest = 1e-10, 1e10
	)
	if p.names > 1 {
		rate /= 2 // Its names all learn at once.
	}
	for _, turn := range good.turns[:good.best.length] {
		options := good.options[turn.first:turn.end]
		scale := rate / p.weigh(options)
		for i, weight := range p.weights {
			change := -scale * weight
			if i == int(turn.chosen) {
				change += rate
			}
			if -least < change && change < least {
				continue
			}
			factor := approximateExp(change)
			for _, slot := range options[i].slots[:p.names] {
				p.factors[slot] = min(max(p.factors[slot]*factor, lowest), highest)
			}
		}
	}
}

// approximateExp is within 6% for x from -2 to 2, and is far quicker than math.Exp.
func approximateExp(x float32) float32 {
	even := 12 + x*x
	return (even + 6*x) / (even - 6*x)
}
