package orbit

// Missiles are Pigimarl's idea: ships of one core that chase an enemy and detonate.

// missileLookAhead is short, since there may be dozens of missiles.
const missileLookAhead = 8

// launch splits off a missile, if one is due and would not crash at once.
func (r *rgb) launch(flagship *ship, push vec) {
	if flagship.cores < 2 || r.tick < max(r.missileStart, r.lastLaunch+r.missileGap) {
		return
	}
	missile := stats{fuel: min(r.missileFuel, flagship.fuel/flagship.cores), cores: 1}
	if flagship.canSpare(missile) && flagship.canLast(push, 0, r.lookAhead) {
		r.order(flagship, command{op: opSplit, child: missile})
		r.lastLaunch = r.tick
	}
}

func (r *rgb) flyMissile(s *ship) {
	next := s.after(vec{}).pos
	enemy, distance := r.nearest(next)
	if blast := blastPower(s.total()); blastDamage(blast, distance) >= enemy.total() && r.isClearOfFlagship(next, blast) {
		r.order(s, command{op: opDetonate})
		return
	}
	if s.fuel == 0 {
		return
	}
	var p chaseSearch
	p.aimAt(enemy.body, vec{}, missileLookAhead)
	p.try(s.body, 1)
	// A missile has little fuel, so it pushes only to hit an enemy or to avoid a crash.
	if !p.canCoast || p.distance <= blastPower(1)/blastFade {
		r.push(s, p.first)
	}
}

func (r *rgb) isClearOfFlagship(cell vec, blast int) bool {
	index, found := indexOf(r.ships, attackerID)
	if !found {
		return true
	}
	flagship := &r.ships[index]
	return blastDamage(blast, flagship.after(vec{}).pos.minus(cell).norm()-flagship.maxThrust) == 0
}
