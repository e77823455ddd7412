package orbit

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/evofarm/evofarm/internal/process/cputime"
)

// BenchmarkMatch plays a new seed each time, so that the survival cache is no warmer than in a search.
func BenchmarkMatch(b *testing.B) {
	seed := uint64(0)
	for _, c := range []struct {
		name            string
		attack, defence changes
	}{{"rgb", nil, nil}, {"halves", thrifty, halves}} {
		b.Run(c.name, func(b *testing.B) {
			attack := rgbWith(b, c.attack)
			defence := rgbWith(b, c.defence)
			ticks := 0
			before := cputime.Process()
			for b.Loop() {
				seed++
				ticks += play(b, matchOf(seed, tournamentTicks, attack, defence)).Turns
			}
			b.ReportMetric(float64(b.N)/(cputime.Process()-before).Seconds(), "matches/CPU-s")
			b.ReportMetric(float64(ticks)/float64(b.N), "ticks/match")
		})
	}
}

// BenchmarkCoasting times whole ticks, with ships on different orbits that last.
func BenchmarkCoasting(b *testing.B) {
	for _, count := range []int{1, 100} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			start := swarm(count)
			battle := inOrbit(start...)
			for b.Loop() {
				battle.advance([2][]command{})
				if battle.tick == tournamentTicks {
					battle.tick = 0
					copy(battle.ships, start)
				}
			}
			if battle.living[defender] != count {
				b.Fatalf("%d ships are left", battle.living[defender])
			}
		})
	}
}

func randomBody(rng *rand.Rand) body {
	within := func(n int) vec { return vec{rng.IntN(2*n+1) - n, rng.IntN(2*n+1) - n} }
	return body{within(safeRadius), within(10)}
}

func swarm(count int) (ships []ship) {
	for rng := rand.New(rand.NewPCG(1, 2)); len(ships) < count; {
		if b := randomBody(rng); isSafe(b.pos) && b.coast(maxTicks) == maxTicks {
			ships = append(ships, ship{id: len(ships), role: defender, body: b, stats: stats{cores: 1}, limits: limitsFor()})
		}
	}
	return ships
}
