package orbit

import (
	"sync"
	"sync/atomic"
)

// mostTicks is the highest tick limit, so a ship that lasts so long lasts for good.
const mostTicks = 512

// unitPushes are in RGBTeam's order, which breaks ties between plans.
var unitPushes = [...]vec{{-1, -1}, {-1, 0}, {-1, 1}, {0, -1}, {0, 1}, {1, -1}, {1, 0}, {1, 1}}

// An almanac remembers how long bodies stay safe. Each slot holds one whole
// question with its answer, and the latest to hash there wins. So matches can
// share it without locks, and what it has forgotten changes no result.
type almanac [1 << almanacBits]atomic.Uint64

const (
	almanacBits = 20 // 8 MB
	answerBits  = 16
)

var sharedAlmanac = sync.OnceValue(func() *almanac { return new(almanac) })

// life is for how many ticks, up to mostTicks, a body can stay safe if it makes
// exactly so many unit pushes, one a tick, and then coasts.
func (a *almanac) life(b body, pushes int) int {
	b = b.folded()
	if b.pos.x > 255 || b.vel.norm() > 127 {
		return a.work(b, pushes)
	}
	question := 1<<40 | uint64(pushes)<<32 |
		uint64(b.pos.x)<<24 | uint64(b.pos.y)<<16 | uint64(uint8(b.vel.x))<<8 | uint64(uint8(b.vel.y))
	slot := &a[question*0x9E3779B97F4A7C15>>(64-almanacBits)]
	if known := slot.Load(); known>>answerBits == question {
		return int(uint16(known))
	}
	life := a.work(b, pushes)
	slot.Store(question<<answerBits | uint64(life))
	return life
}

// lifeAfter is like life, with one given push before the others.
func (a *almanac) lifeAfter(b body, first vec, pushes int) int {
	b = b.after(first)
	if !isSafe(b.pos) {
		return 0
	}
	return min(1+a.life(b, pushes), mostTicks)
}

func (a *almanac) work(b body, pushes int) (life int) {
	if pushes == 0 {
		return b.coast(mostTicks)
	}
	for _, push := range unitPushes {
		life = max(life, a.lifeAfter(b, push, pushes-1))
		if life == mostTicks {
			break
		}
	}
	return life
}

// route returns the first push of the shortest plan that keeps a body safe for
// so many ticks or, if there is none, of the plan that does so for longest. Plans
// have from fewest to most pushes, and the empty plan gives no push.
func (a *almanac) route(b body, ticks, fewest, most int, pushes *[8]vec) (first vec, lasts bool) {
	longest := -1
	if fewest == 0 {
		longest = a.life(b, 0)
	}
	for length := 1; length <= most && longest < ticks; length++ {
		for _, push := range pushes {
			if life := a.lifeAfter(b, push, length-1); life > longest {
				first = push
				longest = life
				if life >= ticks {
					break
				}
			}
		}
	}
	return first, longest >= ticks
}

// coast is for how many ticks, up to a limit, a body stays safe without a push.
func (b body) coast(limit int) int {
	pos, vel := b.pos, b.vel
	for tick := range limit {
		vel = vel.plus(gravity(pos))
		pos = pos.plus(vel)
		if !isSafe(pos) {
			return tick
		}
	}
	return limit
}

// folded mirrors a body into the eighth of space where 0 <= y <= x.
func (b body) folded() body {
	if b.pos.x < 0 {
		b.pos.x, b.vel.x = -b.pos.x, -b.vel.x
	}
	if b.pos.y < 0 {
		b.pos.y, b.vel.y = -b.pos.y, -b.vel.y
	}
	if b.pos.y > b.pos.x {
		return body{vec{b.pos.y, b.pos.x}, vec{b.vel.y, b.vel.x}}
	}
	return b
}
