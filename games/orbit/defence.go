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
		if s.fuel > 0 {
			push = r.scatter(s)
		}
		if s.laser > 0 {
			if aim, ok := r.aim(s, push, 0, func(vec) bool { return true }); ok {
				r.fire(s, aim)
			}
		}
	}
}

// scatter splits a ship that has just reached an orbit of its own, and else
// pushes it towards the next. It returns the push.
func (r *rgb) scatter(s *ship) vec {
	maySplit := s.did.has(opThrust) && s.cores > 1 && !r.isCrowded(s)
	fewest := 1
	if maySplit || s.fuel < r.defenderReserve {
		fewest = 0
	}
	var push vec
	if fewest > 0 || r.almanac.life(s.body, 0) < r.ticksLeft() {
		pushes := unitPushes
		r.random.Shuffle(len(pushes), func(i, j int) { pushes[i], pushes[j] = pushes[j], pushes[i] })
		push = r.almanac.route(s.body, r.ticksLeft(), fewest, r.orbitPlan, &pushes)
	}
	if push == (vec{}) && maySplit {
		r.order(s, command{op: opSplit, child: r.childOf(s.stats)})
	}
	r.push(s, push)
	return push
}

func (r *rgb) isCrowded(s *ship) bool {
	ships := r.ships
	for i := range ships {
		if other := &ships[i]; other.pos == s.pos && other != s && other.role == s.role {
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
