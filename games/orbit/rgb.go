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
	role      role
	rng       *rand.Rand
	survival  *survivalCache
	predictor pushPredictor
	// lastLaunch is the tick of the latest missile.
	lastLaunch int
	// firstNewID is the lowest id that a ship born in the latest tick can have.
	firstNewID int

	// The remaining fields are valid for the current tick only.
	*battle
	// mainTarget is the enemy with the most cores.
	mainTarget *ship
	targets    []target
	commands   []command
}

// A target is a living enemy, and where it is expected after this tick.
type target struct {
	*ship
	next vec
}

func newRGB(s *settings, r role, rng *rand.Rand) *rgb {
	return &rgb{settings: s, role: r, rng: rng, survival: sharedSurvivalCache(), lastLaunch: -s.missileGap, firstNewID: attackerID + 1}
}

func (r *rgb) join(context.Context, int) (limits, error) { return limitsFor(heatKey, thrustKey), nil }

func (r *rgb) design(context.Context, limits, *stats) (stats, error) { return r.designs[r.role], nil }

func (r *rgb) leave(outcome) {}

func (r *rgb) decide(_ context.Context, b *battle) ([]command, error) {
	r.battle = b
	r.targets = r.targets[:0]
	r.commands = r.commands[:0]
	if r.role == attacker {
		r.updateMainTarget()
		r.attack()
	} else {
		if r.designs[defender].laser > 0 || r.mineRange > 0 {
			r.updateMainTarget()
		}
		r.defend()
	}
	return r.commands, nil
}

// updateMainTarget picks mainTarget, and records its latest push.
func (r *rgb) updateMainTarget() {
	ships := r.ships
	cores := -1
	for i := range ships {
		if s := &ships[i]; s.cores > cores && s.role != r.role && s.alive() {
			r.mainTarget = s
			cores = s.cores
		}
	}
	r.predictor.record(r.mainTarget.done.thrust.opposite())
}

// enemies returns the living enemies, and assumes that each one with fuel pushes as
// mainTarget is predicted to. The list is made on first use, because most ticks do not
// need it.
func (r *rgb) enemies() []target {
	if len(r.targets) > 0 {
		return r.targets
	}
	expected := r.predictor.predict()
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
