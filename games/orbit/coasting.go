package orbit

import (
	"sync"
	"sync/atomic"
)

// maxTicks is the highest tick limit, so a ship that is safe for this long is safe
// until the end.
const maxTicks = 512

// unitPushes are in RGBTeam's order, which breaks ties between plans.
var unitPushes = [...]vec{{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 1}, {1, -1}, {1, 0}, {1, 1}}

// A survivalCache caches the results of safeTicks. Each slot holds a whole key with its
// value, and a newer entry overwrites an older one. So matches can share the cache
// without locks, and an eviction changes no result.
type survivalCache [1 << survivalCacheBits]atomic.Uint64

const (
	survivalCacheBits = 20 // 8 MB
	valueBits         = 16
)

var sharedSurvivalCache = sync.OnceValue(func() *survivalCache { return new(survivalCache) })

// safeTicks returns how many ticks, up to maxTicks, b can stay safe if it makes exactly
// the given number of unit pushes, one on each tick, and then coasts.
func (c *survivalCache) safeTicks(b body, pushes int) int {
	b = b.mirrored()
	if b.pos.x > 255 || b.vel.norm() > 127 {
		return c.compute(b, pushes)
	}
	key := 1<<40 | uint64(pushes)<<32 |
		uint64(b.pos.x)<<24 | uint64(b.pos.y)<<16 | uint64(uint8(b.vel.x))<<8 | uint64(uint8(b.vel.y))
	slot := &c[key*0x9E3779B97F4A7C15>>(64-survivalCacheBits)]
	if entry := slot.Load(); entry>>valueBits == key {
		return int(uint16(entry))
	}
	life := c.compute(b, pushes)
	slot.Store(key<<valueBits | uint64(life))
	return life
}

// safeTicksAfter is like safeTicks, but makes the push first before the other pushes.
func (c *survivalCache) safeTicksAfter(b body, first vec, pushes int) int {
	b = b.after(first)
	if !isSafe(b.pos) {
		return 0
	}
	return min(1+c.safeTicks(b, pushes), maxTicks)
}

func (c *survivalCache) compute(b body, pushes int) (life int) {
	if pushes == 0 {
		return b.coast(maxTicks)
	}
	for _, push := range unitPushes {
		life = max(life, c.safeTicksAfter(b, push, pushes-1))
		if life == maxTicks {
			break
		}
	}
	return life
}

// findPlan returns the first push of the shortest plan that keeps b safe for the given
// ticks. If there is no such plan, it uses the plan that stays safe longest. A plan has
// from minPushes to maxPushes pushes, and the empty plan gives a zero push.
func (c *survivalCache) findPlan(b body, ticks, minPushes, maxPushes int, pushes *[8]vec) (first vec, lasts bool) {
	best := -1
	if minPushes == 0 {
		best = c.safeTicks(b, 0)
	}
	for length := 1; length <= maxPushes && best < ticks; length++ {
		for _, push := range pushes {
			if life := c.safeTicksAfter(b, push, length-1); life > best {
				first = push
				best = life
				if life >= ticks {
					break
				}
			}
		}
	}
	return first, best >= ticks
}

// coast returns how many ticks, up to limit, b stays safe without a push.
func (b body) coast(limit int) int {
	pos := b.pos
	vel := b.vel
	for tick := range limit {
		vel = vel.plus(gravity(pos))
		pos = pos.plus(vel)
		if !isSafe(pos) {
			return tick
		}
	}
	return limit
}

// mirrored reflects a body into the eighth of space where 0 <= y <= x.
func (b body) mirrored() body {
	if b.pos.x < 0 {
		b.pos.x = -b.pos.x
		b.vel.x = -b.vel.x
	}
	if b.pos.y < 0 {
		b.pos.y = -b.pos.y
		b.vel.y = -b.vel.y
	}
	if b.pos.y > b.pos.x {
		return body{vec{b.pos.y, b.pos.x}, vec{b.vel.y, b.vel.x}}
	}
	return b
}
