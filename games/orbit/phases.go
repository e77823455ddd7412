package orbit

// These are the phases of a tick, in order. Each looks afresh at which ships are alive.

// due returns the ship that is to carry out an order in the phase of a kind, or nil.
func (b *battle) due(o order, kind op) *ship {
	if s := &b.ships[o.place]; o.op == kind && s.alive() {
		return s
	}
	return nil
}

func (b *battle) thrust() {
	for _, o := range b.accepted {
		if s := b.due(o, opThrust); s != nil {
			s.vel = s.vel.minus(o.vec)
			s.fuel -= o.vec.norm()
			s.heat += heatPerThrust * o.vec.norm()
			s.did.ops |= opThrust
			s.did.thrust = o.vec
		}
	}
}

// move includes gravity, which the rules put before thrust. It acts even on a
// ship that has just burnt the last of itself, so the order makes no difference.
func (b *battle) move() {
	ships, radius := b.ships, b.radius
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
		if s := b.due(o, opSplit); s != nil {
			child := o.child
			child.fuel = min(child.fuel, s.fuel)
			s.stats = s.minus(child)
			s.did.ops |= opSplit
			s.did.child = child
			b.ships = append(b.ships, ship{id: b.nextID, role: s.role, body: s.body, stats: child, limits: s.limits})
			b.nextID++
		}
	}
}

// detonate fixes all powers before it does any damage, as detonations are simultaneous.
func (b *battle) detonate() {
	for _, o := range b.accepted {
		if s := b.due(o, opDetonate); s != nil {
			s.did.ops |= opDetonate
			s.did.blast = blastPower(s.total())
			s.stats = stats{}
		}
	}
	for _, o := range b.accepted {
		if bomb := &b.ships[o.place]; o.op == opDetonate && bomb.did.has(opDetonate) {
			for i := range b.ships {
				s := &b.ships[i]
				if damage := blastDamage(bomb.did.blast, s.pos.minus(bomb.pos).norm()); damage > 0 {
					s.lose(damage)
				}
			}
		}
	}
}

func (b *battle) shoot() {
	for _, o := range b.accepted {
		shooter := b.due(o, opShoot)
		if shooter == nil || shooter.laser == 0 {
			continue
		}
		power := min(o.power, shooter.laser)
		damage := bearingOf(o.vec.minus(shooter.pos)).damage(power)
		shooter.heat += power
		shooter.did.ops |= opShoot
		shooter.did.shot = shot{o.vec, power, damage}
		for i := range b.ships {
			s := &b.ships[i]
			if heat := splash(damage, s.pos.minus(o.vec).norm()); heat > 0 && s.alive() {
				s.heat += heat
			}
		}
	}
}

// wear is the harm of being outside, then cooling, then overheating.
func (b *battle) wear() {
	ships, safe := b.ships, b.safe
	living, defenders := 0, 0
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
