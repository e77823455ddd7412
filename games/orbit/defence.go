package orbit

// defend scatters ships on orbits that last, more than the attacker can shoot in time.
func (r *rgb) defend() {
	// One mine a tick is enough, and never the last ship.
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
		// A new child waits for its parent to move off, which saves half the fuel.
		if s.fuel > 0 && s.id < r.firstNewborn {
			push = r.scatter(s)
		}
		if s.laser > 0 {
			if aim, ok := r.aim(s, push, 0, func(vec) bool { return true }); ok {
				r.fire(s, aim)
			}
		}
	}
	r.firstNewborn = r.nextID
}

// scatter splits a ship that has an orbit of its own, and else pushes it towards
// the next. It returns the push.
func (r *rgb) scatter(s *ship) vec {
	maySplit := (s.did.has(opThrust) || s.id != defenderID) && s.cores > 1 && !r.isCrowded(s)
	push := r.nextOrbit(s, maySplit)
	if push == (vec{}) && maySplit {
		r.order(s, command{op: opSplit, child: r.childOf(s.stats)})
	}
	r.push(s, push)
	return push
}

// nextOrbit returns the first push towards an orbit that lasts. A ship that is
// low on fuel leaves a good one only to spread out, and only if it can arrive.
func (r *rgb) nextOrbit(s *ship, maySplit bool) vec {
	low := s.fuel < r.defenderReserve
	settled := (maySplit || low) && r.almanac.life(s.body, 0) >= r.ticksLeft()
	if settled && (maySplit || s.cores == 1 && !s.did.has(opSplit)) {
		return vec{}
	}
	fewest, most := 1, r.orbitPlan
	if maySplit {
		fewest = 0
	}
	if low {
		most = min(most, s.fuel)
	}
	pushes := unitPushes
	r.random.Shuffle(len(pushes), func(i, j int) { pushes[i], pushes[j] = pushes[j], pushes[i] })
	push, lasts := r.almanac.route(s.body, r.ticksLeft(), fewest, most, &pushes)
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

// childOf never takes more than half of a stat, which keeps the split legal.
func (r *rgb) childOf(parent stats) stats {
	part := func(stat, least int) int { return min(max(least, int(r.splitShare*float64(stat))), stat/2) }
	return stats{
		fuel:    part(parent.fuel, r.child.fuel),
		laser:   part(parent.laser, 0),
		cooling: part(parent.cooling, r.child.cooling),
		cores:   part(parent.cores, r.child.cores),
	}
}
