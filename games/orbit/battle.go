package orbit

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"sort"
)

// A battle is the whole state of a game.
type battle struct {
	space
	tick, lastTick int
	// ships are in the order of their ids. Those that died in the latest tick are still there.
	ships  []ship
	nextID int
	// living counts ships by role.
	living [2]int

	// These serve one tick, and are kept for their memory.
	named    []op
	accepted []order
}

// An order is a command that was accepted, and the place of its ship.
type order struct {
	*command
	place int
}

const (
	startRadius            = 48
	defenderID, attackerID = 0, 1
)

func newBattle(where space, tick, lastTick int, ships []ship) *battle {
	b := &battle{space: where, tick: tick, lastTick: lastTick, ships: slices.Clone(ships), living: countLiving(ships)}
	for i := range ships {
		b.ships[i].did = deeds{}
		b.nextID = ships[i].id + 1
	}
	return b
}

func countLiving(ships []ship) (byRole [2]int) {
	for i := range ships {
		if ships[i].alive() {
			byRole[ships[i].role]++
		}
	}
	return byRole
}

// An entry is what a player brings to a duel.
type entry struct {
	design stats
	limits
}

// newDuel puts the defender on a cell, and the attacker opposite.
func newDuel(cell vec, entries [2]entry, lastTick int) *battle {
	return newBattle(duelSpace, 0, lastTick, []ship{
		{id: defenderID, role: defender, body: body{pos: cell}, stats: entries[defender].design, limits: entries[defender].limits},
		{id: attackerID, role: attacker, body: body{pos: cell.opposite()}, stats: entries[attacker].design, limits: entries[attacker].limits},
	})
}

func drawStart(random *rand.Rand) vec {
	cell := vec{startRadius, random.IntN(2*startRadius) - startRadius}
	if random.IntN(2) == 1 {
		cell = cell.opposite()
	}
	if random.IntN(2) == 1 {
		cell = vec{cell.y, cell.x}
	}
	return cell
}

func (b *battle) over() bool {
	return b.living[attacker] == 0 || b.living[defender] == 0 || b.tick >= b.lastTick
}

// winner is for a battle that is over.
func (b *battle) winner() role {
	if b.living[defender] > 0 {
		return defender
	}
	return attacker
}

func (b *battle) ticksLeft() int { return b.lastTick - b.tick }

func placeOf(ships []ship, id int) (place int, found bool) {
	return sort.Find(len(ships), func(i int) int { return cmp.Compare(id, ships[i].id) })
}

// advance plays one tick with each role's commands.
func (b *battle) advance(commands [2][]command) {
	b.tick++
	b.clearUp()
	b.accept(commands)
	b.thrust()
	b.move()
	elders := len(b.ships)
	b.split()
	b.detonate()
	b.shoot()
	b.wear()
	// A child that dies in the tick of its birth is never listed.
	b.dropWrecks(elders)
}

// clearUp removes what only tells of the tick before.
func (b *battle) clearUp() {
	for _, o := range b.accepted {
		b.ships[o.place].did = deeds{}
	}
	if len(b.ships) > b.living[attacker]+b.living[defender] {
		b.dropWrecks(0)
	}
}

func (b *battle) dropWrecks(from int) {
	kept := slices.DeleteFunc(b.ships[from:], func(s ship) bool { return !s.alive() })
	b.ships = b.ships[:from+len(kept)]
}

// accept drops the bad commands. The rest keep their order, with the attacker's first.
func (b *battle) accept(commands [2][]command) {
	b.accepted = b.accepted[:0]
	b.named = append(b.named[:0], make([]op, len(b.ships))...)
	for sender, list := range commands {
		for i := range list {
			c := &list[i]
			place, found := placeOf(b.ships, c.ship)
			if !found || b.ships[place].role != role(sender) {
				continue
			}
			if b.named[place]&c.op == 0 && b.ships[place].accepts(c) {
				b.accepted = append(b.accepted, order{c, place})
			}
			b.named[place] |= c.op
		}
	}
}

func (s *ship) accepts(c *command) bool {
	switch c.op {
	case opThrust:
		return c.vec != vec{} && c.vec.norm() <= min(s.maxThrust, s.fuel)
	case opSplit:
		return s.canSpare(c.child)
	case opShoot:
		return s.laser >= 1 && c.power >= 1
	default:
		return true
	}
}
