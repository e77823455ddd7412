package orbit

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// These tests compare rgb's optimised code with a direct implementation of its
// description.

// plans lists all sequences of so many pushes, in the order in which rgb tries them.
func plans(pushes []vec, length int) [][]vec {
	if length == 0 {
		return [][]vec{nil}
	}
	var all [][]vec
	for _, start := range plans(pushes, length-1) {
		for _, last := range pushes {
			all = append(all, append(slices.Clone(start), last))
		}
	}
	return all
}

// safePath is where a plan leads, for as long as that is safe.
func safePath(b body, plan []vec, ticks int) (path []vec) {
	for tick := range ticks {
		var push vec
		if tick < len(plan) {
			push = plan[tick]
		}
		b = b.after(push)
		if b.pos.norm() <= 16 || b.pos.norm() > 128 {
			break
		}
		path = append(path, b.pos)
	}
	return path
}

func plainSteering(me, mainTarget *ship, wouldCoast bool) (push vec) {
	closest := approach{distance: math.MaxInt}
	found := false
	canCoast := false
	for length := 2; length <= 6 && !found; length++ {
		for _, plan := range plans(pushOptions[:], min(length, 3)) {
			for len(plan) < length {
				plan = append(plan, plan[2])
			}
			path := safePath(me.body, plan, 30)
			if len(path) < 30 {
				continue
			}
			found = true
			canCoast = canCoast || plan[0] == vec{}
			prey := mainTarget.body
			for tick, at := range path {
				prey = prey.after(mainTarget.done.thrust.opposite())
				if d := at.minus(prey.pos).manhattan(); d < closest.distance || d == closest.distance && tick < closest.tick {
					closest = approach{d, tick}
					push = plan[0]
				}
			}
		}
	}
	if canCoast && wouldCoast {
		return vec{}
	}
	return push
}

// plainAttack returns the push and the shot, which has no power if there is none.
func plainAttack(me *ship, enemies []target, push vec) (vec, command) {
	best := 0
	power := min(64, me.heatCap-me.heat)
	fired := command{}
	for _, enemy := range enemies {
		for i := range 25 {
			option := vec{i/5 - 2, i%5 - 2}
			offset := enemy.next.minus(me.after(option).pos)
			damage := bearingOf(offset).estimate(power)
			score := damage
			if enemy.cores > 1 {
				score *= 2
			} else if option.norm() > 1 {
				continue
			}
			if offset.norm() > 1 && power > 54 && 2*damage > 3*power && score > best &&
				(enemy.cooling <= 5 || enemy.heat+8+damage-enemy.cooling > enemy.heatCap) &&
				slices.ContainsFunc(plans(pushOptions[:], 2), func(rest []vec) bool {
					return len(safePath(me.body, append([]vec{option}, rest...), 30)) == 30
				}) {
				best = score
				push = option
				fired = shoot(me.id, enemy.next.x, enemy.next.y, power)
			}
		}
	}
	return push, fired
}

func TestTheAttackerPlaysAsDescribed(t *testing.T) {
	s, err := newSettings(rgbWith(t, nil).Values)
	if err != nil {
		t.Fatal(err)
	}
	shots, chases := 0, 0
	for seed := range uint64(4) {
		dice := func() *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }
		hunter, swarm, chance := newRGB(s, attacker, dice()), newRGB(s, defender, dice()), dice()
		both := limitsFor(heatKey, thrustKey)
		b := newDuel(drawStart(dice()), [2]entry{{s.designs[attacker], both}, {s.designs[defender], both}}, 200)
		for !b.over() {
			attack, _ := hunter.decide(t.Context(), b)
			defence, _ := swarm.decide(t.Context(), b)
			index, _ := indexOf(b.ships, attackerID)
			me := &b.ships[index]
			push, fired := plainAttack(me, hunter.enemies(), plainSteering(me, hunter.mainTarget, me.heat > 10 || chance.Float64() < 0.8))
			var want []command
			if fired.power > 0 {
				want = append(want, fired)
				shots++
			} else if push != (vec{}) {
				chases++
			}
			if push != (vec{}) {
				want = append(want, thrust(me.id, -push.x, -push.y))
			}
			if !slices.Equal(attack, want) && attack[0].op != opDetonate {
				t.Fatalf("seed %d, tick %d: it commands %+v, want %+v", seed, b.tick, attack, want)
			}
			b.advance([2][]command{attack, defence})
		}
	}
	if shots < 50 || chases < 10 {
		t.Errorf("only %d shots and %d other pushes were compared", shots, chases)
	}
}

func TestTheSurvivalCacheFindsTheShortestPlanThatLasts(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	book := new(survivalCache)
	for range 300 {
		b := randomBody(rng)
		ticks := 1 + rng.IntN(maxTicks)
		minPushes := rng.IntN(2)
		want := vec{}
		longest := -1
		for length := minPushes; length <= 3 && longest < ticks; length++ {
			for _, plan := range plans(unitPushes[:], length) {
				if life := len(safePath(b, plan, ticks)); life > longest {
					want = append(plan, vec{})[0]
					longest = life
				}
			}
		}
		for _, state := range []string{"cold", "warm"} {
			if got, lasts := book.findPlan(b, ticks, minPushes, 3, &unitPushes); got != want || lasts != (longest == ticks) {
				t.Fatalf("%s, from %v for %d ticks: the push is %v, %t; want %v, which lasts %d", state, b, ticks, got, lasts, want, longest)
			}
		}
	}
}

func TestNoGoodShotIsRuledOut(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 100_000 {
		offset := randomBody(rng).pos
		power := 1 + rng.IntN(120)
		reach := rng.IntN(3)
		extra := vec{rng.IntN(2*reach+1) - reach, rng.IntN(2*reach+1) - reach}
		if damage := bearingOf(offset.plus(extra)).damage(power); damage > 0 && offset.plus(extra).norm() > 1 && !bearingOf(offset).canDeal(damage, power, reach) {
			t.Fatalf("%v from %v does %d with the power %d", extra, offset, damage, power)
		}
	}
}
