package orbit

func (r *rgb) attack() {
	// The flagship is the attacker's first ship. It has the lowest id of its side, and the
	// missiles have the highest ids of all.
	for i, left := 0, r.living[attacker]; left > 0; i++ {
		s := &r.ships[i]
		if s.role != attacker || !s.alive() {
			continue
		}
		left--
		if s.id == attackerID {
			r.flyFlagship(s)
		} else {
			r.flyMissile(s)
		}
	}
}

func (r *rgb) flyFlagship(s *ship) {
	parked := s.fuel < r.attackerReserve
	var push vec
	if parked {
		push, _ = r.survival.findPlan(s.body, r.ticksLeft(), 0, min(s.fuel, maxParkingPushes), &unitPushes)
	} else {
		push = r.steer(s)
	}
	if r.shouldDetonate(s) {
		r.order(s, command{op: opDetonate})
	}
	allowed := func(p vec) bool {
		if parked {
			return p == push || p.norm() <= s.fuel && r.survival.safeTicksAfter(s.body, p, 0) >= r.ticksLeft()
		}
		return r.canRecover(s.body, p, 2)
	}
	if aim, ok := r.aim(s, vec{}, s.maxThrust, allowed); ok {
		r.fire(s, aim)
		push = aim.push
	}
	r.push(s, push)
	r.launch(s, push)
}

// maxParkingPushes limits the pushes that the attacker plans, to reach an orbit that is
// safe until the end.
const maxParkingPushes = 4

// steer returns a push towards the main target. It usually returns no push if that is
// safe, to save fuel.
func (r *rgb) steer(s *ship) vec {
	wouldCoast := s.heat > r.coastHeat || r.rng.Float64() < r.coastChance
	if wouldCoast && r.canRecover(s.body, vec{}, r.firstPlan-1) {
		return vec{}
	}
	found := r.chase(s.body)
	if wouldCoast && found.canCoast {
		return vec{}
	}
	return found.first
}

// canRecover reports whether b can stay safe for lookAhead ticks, with push and then at
// most more unit pushes.
func (r *rgb) canRecover(b body, push vec, more int) bool {
	return b.canLast(push, more, r.lookAhead)
}

func (b body) canLast(push vec, more, ticks int) bool {
	b = b.after(push)
	if !isSafe(b.pos) {
		return false
	}
	if more == 0 {
		return b.coast(ticks-1) == ticks-1
	}
	if b.canLast(vec{}, more-1, ticks-1) {
		return true
	}
	for _, next := range unitPushes {
		if b.canLast(next, more-1, ticks-1) {
			return true
		}
	}
	return false
}

// shouldDetonate reports whether the last enemy is about to pass near enough to die in a blast.
func (r *rgb) shouldDetonate(s *ship) bool {
	if r.living[defender] > 1 {
		return false
	}
	kills := func(distance int) bool {
		return blastDamage(r.assumedBlast, distance+r.blastMargin) >= r.mainTarget.total()
	}
	// A push changes the distance by at most one cell, so this cheap test usually avoids
	// the search.
	gap := r.mainTarget.after(r.predictor.latest).pos.minus(s.after(vec{}).pos)
	if !kills(gap.norm() - 1) {
		return false
	}
	found := r.chase(s.body)
	return found.safe && found.tick == 0 && kills(gap.minus(found.first).norm())
}
