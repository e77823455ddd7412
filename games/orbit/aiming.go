package orbit

import "sort"

// An aim is a shot, and the push that gives the shot a good angle.
type aim struct {
	target
	push    vec
	bearing bearing
	power   int
}

// estimate is RGBTeam's damage formula, in integers. The result is sometimes too low by
// one.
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

// lethalDamage is the least damage that destroys a ship in this tick.
func (s *ship) lethalDamage() int { return s.heatCap - s.heat + s.cooling + s.total() }

// aim picks the best shot, over all enemies and all allowed pushes within reach of the
// push around. A reach above 1 is used only for an enemy that can split.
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
		minDamage := worthwhile
		if t.cooling > r.armour {
			minDamage = max(minDamage, t.heatCap-t.heat-r.targetHeat+t.cooling+1)
		}
		if weak {
			minDamage = max(minDamage, t.lethalDamage())
		}
		offset := t.next.minus(from)
		weight := 1.0
		within := min(reach, 1)
		if t.cores > 1 {
			weight = r.splitterWeight
			within = reach
		}
		if !bearingOf(offset).canDeal(minDamage, power, within) {
			continue
		}
		for x := -within; x <= within; x++ {
			for y := -within; y <= within; y++ {
				extra := vec{x, y}
				b := bearingOf(offset.minus(extra))
				damage := r.expectedDamage(b, power)
				if b.far <= 1 || damage < minDamage {
					continue
				}
				score := int(weight*float64(damage)) - r.pushCost*extra.norm()
				if push := around.plus(extra); score > bestScore && allowed(push) {
					best = aim{t, push, b, power}
					bestScore = score
					ok = true
				}
			}
		}
	}
	return best, ok
}

// canDeal is false only if no shot from within the given number of cells can deal
// damage.
func (b bearing) canDeal(damage, power, within int) bool {
	spare := 3*power + 1 - (b.far - within) - damage
	return spare >= 0 && 6*power*(b.skew-2*within) < (spare+1)*(b.far+within)
}

// fire orders the shot. It saves part of the power that a kill does not need, because
// power adds heat.
func (r *rgb) fire(s *ship, a aim) {
	power := a.power
	if r.thrift > 0 {
		enough := sort.Search(power, func(p int) bool { return r.expectedDamage(a.bearing, p) >= a.lethalDamage() })
		power -= int(r.thrift * float64(power-enough))
	}
	r.order(s, command{op: opShoot, vec: a.next, power: power})
}
