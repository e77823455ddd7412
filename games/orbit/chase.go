package orbit

import "math"

// mostLookAhead is the highest value of the parameter.
const mostLookAhead = 60

// steerings are the unit pushes and no push, in RGBTeam's order.
var steerings = [...]vec{{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 0}, {0, 1}, {1, -1}, {1, 0}, {1, 1}}

// freePushes is how many pushes of a plan are chosen. A longer plan repeats the last of them.
const freePushes = 3

// An approach is how near a plan comes to the quarry, and when it first does.
type approach struct{ distance, tick int }

// A pursuit finds the safe plan with the closest approach.
type pursuit struct {
	// track is where the quarry will be after each tick, if it repeats its last push.
	track         [mostLookAhead]vec
	ticks, length int

	safe bool
	// first is the first push of the best plan, and no push if none is safe.
	first vec
	approach
	// canCoast says that a safe plan starts with no push.
	canCoast bool
}

func (p *pursuit) aimAt(quarry body, push vec, ticks int) {
	p.ticks = ticks
	for tick := range ticks {
		quarry = quarry.after(push)
		p.track[tick] = quarry.pos
	}
}

// chase tries ever longer plans, until some are safe.
func (r *rgb) chase(from body) (p pursuit) {
	p.aimAt(r.quarry.body, r.habits.latest, r.lookAhead)
	for length := r.firstPlan; length <= r.lastPlan && !p.safe; length++ {
		p.try(from, length)
	}
	return p
}

// try plays out all plans of one length.
func (p *pursuit) try(from body, length int) {
	p.length = length
	for _, first := range steerings {
		p.extend(from, 0, first, first, approach{distance: math.MaxInt})
	}
}

// extend makes a plan's push for a tick, and goes on in every way.
func (p *pursuit) extend(b body, tick int, first, push vec, closest approach) {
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
		for _, next := range steerings {
			p.extend(b, tick, first, next, closest)
		}
	}
}

// finish coasts from the end of a plan, and keeps the plan if it is the best.
func (p *pursuit) finish(b body, first vec, closest approach) {
	pos, vel := b.pos, b.vel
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

func (p *pursuit) closer(closest approach, at vec, tick int) approach {
	if distance := at.minus(p.track[tick]).manhattan(); distance < closest.distance {
		return approach{distance, tick}
	}
	return closest
}
