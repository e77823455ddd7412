package orbit

// These are the phases of a tick, in order. Each phase checks again which ships are
// alive.

// shipFor returns the ship of the order o, or nil if o is not of the given kind or the
// ship is dead.
func (b *battle) shipFor(o order, kind op) *ship {
	if s := &b.ships[o.index]; o.op == kind && s.alive() {
		return s
	}
	return nil
}

func (b *battle) thrust() {
	for _, o := range b.accepted {
		if s := b.shipFor(o, opThrust); s != nil {
			s.vel = s.vel.minus(o.vec)
			s.fuel -= o.vec.norm()
			s.heat += heatPerThrust * o.vec.norm()
			s.done.ops |= opThrust
			s.done.thrust = o.vec
		}
	}
}

// move also applies gravity, which the rules put before thrust. Gravity is applied even
// to a ship that died by using its last fuel, so the result is the same.
func (b *battle) move() {
	ships := b.ships
	radius := b.radius
	for i := range ships {
		s := &ships[i]
		if radius >= 0 {
			s.vel = s.vel.plus(gravity(s.pos))
		}
		if s.alive() {
			s.pos = s.pos.plus(s.vel)
		}
		if s.pos.norm() <= radius {
			s.stats = stats{}
		}
	}
}

func (b *battle) split() {
	for _, o := range b.accepted {
		if s := b.shipFor(o, opSplit); s != nil {
			child := o.child
			child.fuel = min(child.fuel, s.fuel)
			s.stats = s.minus(child)
			s.done.ops |= opSplit
			s.done.child = child
			b.ships = append(b.ships, ship{id: b.nextID, role: s.role, body: s.body, stats: child, limits: s.limits})
			b.nextID++
		}
	}
}

// detonate computes all powers before it deals any damage, because detonations are
// simultaneous.
func (b *battle) detonate() {
	for _, o := range b.accepted {
		if s := b.shipFor(o, opDetonate); s != nil {
			s.done.ops |= opDetonate
			s.done.blast = blastPower(s.total())
			s.stats = stats{}
		}
	}
	for _, o := range b.accepted {
		if source := &b.ships[o.index]; o.op == opDetonate && source.done.has(opDetonate) {
			for i := range b.ships {
				s := &b.ships[i]
				if damage := blastDamage(source.done.blast, s.pos.minus(source.pos).norm()); damage > 0 {
					s.lose(damage)
				}
			}
		}
	}
}

func (b *battle) shoot() {
	for _, o := range b.accepted {
		shooter := b.shipFor(o, opShoot)
		if shooter == nil || shooter.laser == 0 {
			continue
		}
		power := min(o.power, shooter.laser)
		damage := bearingOf(o.vec.minus(shooter.pos)).damage(power)
		shooter.heat += power
		shooter.done.ops |= opShoot
		shooter.done.shot = shot{o.vec, power, damage}
		for i := range b.ships {
			s := &b.ships[i]
			if heat := splash(damage, s.pos.minus(o.vec).norm()); heat > 0 && s.alive() {
				s.heat += heat
			}
		}
	}
}

// applyOutsideAndHeat applies the damage from being outside, then cooling, then
// overheating.
func (b *battle) applyOutsideAndHeat() {
	ships := b.ships
	safe := b.safe
	living := 0
	defenders := 0
	for i := range ships {
		s := &ships[i]
		if beyond := s.pos.norm() - safe; beyond > 0 {
			s.lose(beyond)
		}
		if s.heat > 0 && s.alive() {
			s.heat = max(0, s.heat-s.cooling)
			if s.heat > s.heatCap {
				s.lose(s.heat - s.heatCap)
				s.heat = s.heatCap
			}
		}
		if s.alive() {
			living++
			defenders += int(s.role)
		}
	}
	b.living = [2]int{attacker: living - defenders, defender: defenders}
}
