package orbit

// defend spreads ships over safe orbits, so that the attacker cannot shoot them all in
// time.
func (r *rgb) defend() {
	// Detonate at most one ship on each tick, and never the last ship.
	mayDetonate := r.mineRange > 0 && r.living[defender] > 1
	ships := r.ships
	for i := range ships {
		s := &ships[i]
		if s.role != defender {
			continue
		}
		if mayDetonate && s.cores == 1 {
			if _, distance := r.nearest(s.after(vec{}).pos); distance < r.mineRange {
				r.order(s, command{op: opDetonate})
				mayDetonate = false
				continue
			}
		}
		var push vec
		// A new child does not push. Only its parent moves away, which saves half the fuel.
		if s.fuel > 0 && s.id < r.firstNewID {
			push = r.scatter(s)
		}
		if s.laser > 0 {
			if aim, ok := r.aim(s, push, 0, func(vec) bool { return true }); ok {
				r.fire(s, aim)
			}
		}
	}
	r.firstNewID = r.nextID
}

// scatter splits a ship that is alone on a safe orbit, and otherwise pushes the ship
// towards another orbit. It returns the push.
func (r *rgb) scatter(s *ship) vec {
	maySplit := (s.done.has(opThrust) || s.id != defenderID) && s.cores > 1 && !r.isCrowded(s)
	push := r.nextOrbit(s, maySplit)
	if push == (vec{}) && maySplit {
		r.order(s, command{op: opSplit, child: r.childOf(s.stats)})
	}
	r.push(s, push)
	return push
}

// nextOrbit returns the first push towards a safe orbit. A ship with little fuel leaves
// a safe orbit only to spread out, and only if it can reach another one.
func (r *rgb) nextOrbit(s *ship, maySplit bool) vec {
	low := s.fuel < r.defenderReserve
	settled := (maySplit || low) && r.survival.safeTicks(s.body, 0) >= r.ticksLeft()
	if settled && (maySplit || s.cores == 1 && !s.done.has(opSplit)) {
		return vec{}
	}
	minPushes := 1
	maxPushes := r.orbitPlan
	if maySplit {
		minPushes = 0
	}
	if low {
		maxPushes = min(maxPushes, s.fuel)
	}
	pushes := unitPushes
	r.rng.Shuffle(len(pushes), func(i, j int) { pushes[i], pushes[j] = pushes[j], pushes[i] })
	push, lasts := r.survival.findPlan(s.body, r.ticksLeft(), minPushes, maxPushes, &pushes)
	if settled && !lasts {
		return vec{}
	}
	return push
}

func (r *rgb) isCrowded(s *ship) bool {
	ships := r.ships
	for i := range ships {
		if other := &ships[i]; other.pos == s.pos && other != s && other.role == s.role && other.alive() {
			return true
		}
	}
	return false
}

// childOf returns the stats for a child. No stat is over half of the parent's, so the
// split is legal.
func (r *rgb) childOf(parent stats) stats {
	part := func(stat, minimum int) int { return min(max(minimum, int(r.splitShare*float64(stat))), stat/2) }
	return stats{
		fuel:    part(parent.fuel, r.child.fuel),
		laser:   part(parent.laser, 0),
		cooling: part(parent.cooling, r.child.cooling),
		cores:   part(parent.cores, r.child.cores),
	}
}
