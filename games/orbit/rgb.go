package orbit

import (
	"context"
	"math/rand/v2"
)

const rgbName = "rgb"

// rgb is the bot of RGBTeam (github.com/romka-u/icfpc2020), rebuilt, with options
// from other teams. It plays one match.
type rgb struct {
	*settings
	role    role
	random  *rand.Rand
	almanac *almanac
	habits  habits
	// lastLaunch is the tick of the latest missile.
	lastLaunch int
	// firstNewborn is the lowest id that the latest tick could have given out.
	firstNewborn int

	// The rest is for the present tick.
	*battle
	// quarry is the enemy with the most cores.
	quarry   *ship
	targets  []target
	commands []command
}

// A target is a living enemy, and where it is expected after this tick.
type target struct {
	*ship
	next vec
}

func newRGB(s *settings, r role, random *rand.Rand) *rgb {
	return &rgb{settings: s, role: r, random: random, almanac: sharedAlmanac(), lastLaunch: -s.missileGap, firstNewborn: attackerID + 1}
}

func (r *rgb) join(context.Context, int) (limits, error) { return limitsFor(heatKey, thrustKey), nil }

func (r *rgb) design(context.Context, limits, *stats) (stats, error) { return r.designs[r.role], nil }

func (r *rgb) leave(outcome) {}

func (r *rgb) decide(_ context.Context, b *battle) ([]command, error) {
	r.battle = b
	r.targets = r.targets[:0]
	r.commands = r.commands[:0]
	if r.role == attacker {
		r.watch()
		r.attack()
	} else {
		if r.designs[defender].laser > 0 || r.mineRange > 0 {
			r.watch()
		}
		r.defend()
	}
	return r.commands, nil
}

// watch picks the quarry, and notes its latest push.
func (r *rgb) watch() {
	ships, cores := r.ships, -1
	for i := range ships {
		if s := &ships[i]; s.cores > cores && s.role != r.role && s.alive() {
			r.quarry = s
			cores = s.cores
		}
	}
	r.habits.note(r.quarry.did.thrust.opposite())
}

// enemies expects all that have fuel to do as the quarry does. Most ticks have no need of it.
func (r *rgb) enemies() []target {
	if len(r.targets) > 0 {
		return r.targets
	}
	expected := r.habits.predict()
	for i := range r.ships {
		if s := &r.ships[i]; s.role != r.role && s.alive() {
			next := s.pos.plus(s.vel).plus(gravity(s.pos))
			if s.fuel > 0 {
				next = next.plus(expected)
			}
			r.targets = append(r.targets, target{s, next})
		}
	}
	return r.targets
}

// nearest returns the enemy that will be nearest to a cell, and its distance.
func (r *rgb) nearest(cell vec) (enemy target, distance int) {
	for i, t := range r.enemies() {
		if d := t.next.minus(cell).norm(); i == 0 || d < distance {
			enemy = t
			distance = d
		}
	}
	return enemy, distance
}

func (r *rgb) order(s *ship, c command) {
	c.ship = s.id
	r.commands = append(r.commands, c)
}

func (r *rgb) push(s *ship, push vec) {
	if push != (vec{}) {
		r.order(s, command{op: opThrust, vec: push.opposite()})
	}
}
