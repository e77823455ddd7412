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
	// ships is sorted by id. It includes the ships that died in the latest tick.
	ships  []ship
	nextID int
	// living counts ships by role.
	living [2]int

	// These are scratch memory for one tick.
	named    []op
	accepted []order
}

// An order is an accepted command, and the index of its ship.
type order struct {
	*command
	index int
}

const (
	startRadius = 48
	defenderID  = 0
	attackerID  = 1
)

func newBattle(where space, tick, lastTick int, ships []ship) *battle {
	b := &battle{space: where, tick: tick, lastTick: lastTick, ships: slices.Clone(ships), living: countLiving(ships)}
	for i := range ships {
		b.ships[i].done = actions{}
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

// An entry is a player's ship design and limits.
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

func drawStart(rng *rand.Rand) vec {
	cell := vec{startRadius, rng.IntN(2*startRadius) - startRadius}
	if rng.IntN(2) == 1 {
		cell = cell.opposite()
	}
	if rng.IntN(2) == 1 {
		cell = vec{cell.y, cell.x}
	}
	return cell
}

func (b *battle) over() bool {
	return b.living[attacker] == 0 || b.living[defender] == 0 || b.tick >= b.lastTick
}

// winner is valid only when the battle is over.
func (b *battle) winner() role {
	if b.living[defender] > 0 {
		return defender
	}
	return attacker
}

func (b *battle) ticksLeft() int { return b.lastTick - b.tick }

func indexOf(ships []ship, id int) (index int, found bool) {
	return sort.Find(len(ships), func(i int) int { return cmp.Compare(id, ships[i].id) })
}

// advance plays one tick with each role's commands.
func (b *battle) advance(commands [2][]command) {
	b.tick++
	b.clearLastTick()
	b.accept(commands)
	b.thrust()
	b.move()
	firstChildIndex := len(b.ships)
	b.split()
	b.detonate()
	b.shoot()
	b.applyOutsideAndHeat()
	// A child that dies in the tick of its birth is never listed.
	b.dropDead(firstChildIndex)
}

// clearLastTick removes the previous tick's actions and dead ships.
func (b *battle) clearLastTick() {
	for _, o := range b.accepted {
		b.ships[o.index].done = actions{}
	}
	if len(b.ships) > b.living[attacker]+b.living[defender] {
		b.dropDead(0)
	}
}

func (b *battle) dropDead(from int) {
	kept := slices.DeleteFunc(b.ships[from:], func(s ship) bool { return !s.alive() })
	b.ships = b.ships[:from+len(kept)]
}

// accept drops the bad commands. The other commands keep their order, with the
// attacker's first.
func (b *battle) accept(commands [2][]command) {
	b.accepted = b.accepted[:0]
	b.named = append(b.named[:0], make([]op, len(b.ships))...)
	for sender, list := range commands {
		for i := range list {
			c := &list[i]
			index, found := indexOf(b.ships, c.ship)
			if !found || b.ships[index].role != role(sender) {
				continue
			}
			if b.named[index]&c.op == 0 && b.ships[index].accepts(c) {
				b.accepted = append(b.accepted, order{c, index})
			}
			b.named[index] |= c.op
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
