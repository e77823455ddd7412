package orbit

import (
	"fmt"
	"math"
)

// A vec is a cell, a velocity or a change of either.
type vec struct{ x, y int }

func (v vec) plus(w vec) vec  { return vec{v.x + w.x, v.y + w.y} }
func (v vec) minus(w vec) vec { return vec{v.x - w.x, v.y - w.y} }
func (v vec) opposite() vec   { return vec{-v.x, -v.y} }

// norm is the rules' measure of distance.
func (v vec) norm() int { return max(max(v.x, -v.x), max(v.y, -v.y)) }

func (v vec) manhattan() int { return abs(v.x) + abs(v.y) }

func (v vec) String() string { return fmt.Sprintf("%d,%d", v.x, v.y) }

func abs(n int) int { return max(n, -n) }

func sign(n int) int { return n>>63 - (-n)>>63 }

// gravity pulls along the axis on which a cell is further from the origin, and along
// both axes on a diagonal. Every hot loop calls gravity, so it must stay small enough
// to be inlined.
func gravity(at vec) (pull vec) {
	lead := max(at.x, -at.x) - max(at.y, -at.y)
	if lead >= 0 {
		pull.x = -sign(at.x)
	}
	if lead <= 0 {
		pull.y = -sign(at.y)
	}
	return pull
}

// A body is a ship's position and velocity.
type body struct{ pos, vel vec }

// after returns the body a tick later, near a planet. A push is a change of
// velocity: the opposite of the vector in a thrust command.
func (b body) after(push vec) body {
	vel := b.vel.plus(push).plus(gravity(b.pos))
	return body{b.pos.plus(vel), vel}
}

// A space is a square planet, and the larger square in which ships are safe.
type space struct{ radius, safe int }

const (
	planetRadius = 16
	safeRadius   = 128
)

var duelSpace = space{planetRadius, safeRadius}

// emptySpace has no planet, no gravity and no border. Some tutorials use it.
var emptySpace = space{radius: -1, safe: math.MaxInt}

// isSafe reports whether a cell of a duel is off the planet and inside the border.
func isSafe(at vec) bool { return uint(at.norm()-planetRadius-1) < safeRadius-planetRadius }
