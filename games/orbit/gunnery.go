package orbit

import "sort"

// An aim is a shot, and the push that lines it up.
type aim struct {
	target
	push    vec
	bearing bearing
	power   int
}

// estimate is RGBTeam's formula, in whole numbers. It is sometimes one too low.
func (b bearing) estimate(power int) int {
	if b.far == 0 {
		return 0
	}
	return max(0, 3*power-(6*power+2)*b.skew/b.far-b.far+1)
}

func (r *rgb) expectedDamage(b bearing, power int) int {
	if r.exactDamage == 1 {
		return b.damage(power)
	}
	return b.estimate(power)
}

// lethal is the least damage that destroys a ship in this tick.
func (s *ship) lethal() int { return s.heatCap - s.heat + s.cooling + s.total() }

// aim picks the best shot, over all enemies and the allowed pushes within reach of
// a given one. Only an enemy that can split is worth a reach of more than 1.
func (r *rgb) aim(s *ship, around vec, reach int, allowed func(push vec) bool) (best aim, ok bool) {
	power := min(s.laser, s.heatCap-s.heat)
	weak := power < s.laser-r.powerSlack
	if power < 1 || weak && r.thrift == 0 {
		return best, false
	}
	from := s.after(around).pos
	worthwhile := int(r.leastYield*float64(power)) + 1
	bestScore := 0
	for _, t := range r.enemies() {
		least := worthwhile
		if t.cooling > r.armour {
			least = max(least, t.heatCap-t.heat-r.targetHeat+t.cooling+1)
		}
		if weak {
			least = max(least, t.lethal())
		}
		offset := t.next.minus(from)
		weight := 1.0
		within := min(reach, 1)
		if t.cores > 1 {
			weight = r.splitterWeight
			within = reach
		}
		if !bearingOf(offset).mayDo(least, power, within) {
			continue
		}
		for x := -within; x <= within; x++ {
			for y := -within; y <= within; y++ {
				nudge := vec{x, y}
				b := bearingOf(offset.minus(nudge))
				damage := r.expectedDamage(b, power)
				if b.far <= 1 || damage < least {
					continue
				}
				score := int(weight*float64(damage)) - r.pushCost*nudge.norm()
				if push := around.plus(nudge); score > bestScore && allowed(push) {
					best = aim{t, push, b, power}
					bestScore = score
					ok = true
				}
			}
		}
	}
	return best, ok
}

// mayDo is false only if no shot from within so many cells can do the damage.
func (b bearing) mayDo(damage, power, within int) bool {
	spare := 3*power + 1 - (b.far - within) - damage
	return spare >= 0 && 6*power*(b.skew-2*within) < (spare+1)*(b.far+within)
}

// fire holds back some of the power that a kill does not need, as heat is what limits a laser.
func (r *rgb) fire(s *ship, a aim) {
	power := a.power
	if r.thrift > 0 {
		enough := sort.Search(power, func(p int) bool { return r.expectedDamage(a.bearing, p) >= a.lethal() })
		power -= int(r.thrift * float64(power-enough))
	}
	r.order(s, command{op: opShoot, vec: a.next, power: power})
}
