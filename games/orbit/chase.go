package orbit

import "math"

// maxLookAhead is the highest value of the parameter look_ahead.
const maxLookAhead = 60

// pushOptions are the unit pushes and no push, in RGBTeam's order.
var pushOptions = [...]vec{{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 0}, {0, 1}, {1, -1}, {1, 0}, {1, 1}}

// freePushes is how many pushes of a plan are searched. A longer plan repeats the last
// of these pushes.
const freePushes = 3

// An approach is a plan's smallest distance to the target, and the first tick with that
// distance.
type approach struct{ distance, tick int }

// A chaseSearch finds the safe plan that comes closest to a target. A plan is a few
// pushes, followed by coasting.
type chaseSearch struct {
	// track is where the target will be after each tick, if the target repeats its last
	// push.
	track         [maxLookAhead]vec
	ticks, length int

	safe bool
	// first is the first push of the best plan, or zero if no plan is safe.
	first vec
	approach
	// canCoast says that a safe plan starts with no push.
	canCoast bool
}

func (p *chaseSearch) aimAt(mainTarget body, push vec, ticks int) {
	p.ticks = ticks
	for tick := range ticks {
		mainTarget = mainTarget.after(push)
		p.track[tick] = mainTarget.pos
	}
}

// chase tries longer and longer plans, until at least one plan is safe.
func (r *rgb) chase(from body) (p chaseSearch) {
	p.aimAt(r.mainTarget.body, r.predictor.latest, r.lookAhead)
	for length := r.firstPlan; length <= r.lastPlan && !p.safe; length++ {
		p.try(from, length)
	}
	return p
}

// try plays out all plans of one length.
func (p *chaseSearch) try(from body, length int) {
	p.length = length
	for _, first := range pushOptions {
		p.extend(from, 0, first, first, approach{distance: math.MaxInt})
	}
}

// extend applies push on the given tick, then tries every continuation of the plan.
func (p *chaseSearch) extend(b body, tick int, first, push vec, closest approach) {
	b = b.after(push)
	if !isSafe(b.pos) {
		return
	}
	closest = p.closer(closest, b.pos, tick)
	tick++
	switch {
	case tick == p.length:
		p.finish(b, first, closest)
	case tick >= freePushes:
		p.extend(b, tick, first, push, closest)
	default:
		for _, next := range pushOptions {
			p.extend(b, tick, first, next, closest)
		}
	}
}

// finish coasts from the end of a plan, and keeps the plan if it is the best.
func (p *chaseSearch) finish(b body, first vec, closest approach) {
	pos := b.pos
	vel := b.vel
	for tick := p.length; tick < p.ticks; tick++ {
		vel = vel.plus(gravity(pos))
		pos = pos.plus(vel)
		if !isSafe(pos) {
			return
		}
		closest = p.closer(closest, pos, tick)
	}
	if !p.safe || closest.distance < p.distance || closest.distance == p.distance && closest.tick < p.tick {
		p.first = first
		p.approach = closest
	}
	p.safe = true
	p.canCoast = p.canCoast || first == vec{}
}

func (p *chaseSearch) closer(closest approach, at vec, tick int) approach {
	if distance := at.minus(p.track[tick]).manhattan(); distance < closest.distance {
		return approach{distance, tick}
	}
	return closest
}
