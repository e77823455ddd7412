package halite

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// referenceStep follows the rules word for word.
func referenceStep(w *world, orders []order) []site {
	type piece struct {
		x, y  int
		owner tag
	}
	pieces := map[piece]int{}
	result := make([]site, len(w.sites))
	for c, s := range w.sites {
		if s.owner == neutral {
			result[c] = s
			continue
		}
		from := piece{c % w.width, c / w.width, s.owner}
		strength := int(s.strength)
		to := from
		switch orders[c] {
		case still:
			strength = min(255, strength+int(w.production[c]))
		case north:
			to.y = (to.y + w.height - 1) % w.height
		case east:
			to.x = (to.x + 1) % w.width
		case south:
			to.y = (to.y + 1) % w.height
		case west:
			to.x = (to.x + w.width - 1) % w.width
		}
		pieces[from] += 0
		pieces[to] = min(255, pieces[to]+strength)
	}
	apart := func(a, b, side int) int { return min((a-b+side)%side, (b-a+side)%side) }
	survivors := map[int]site{}
	for p, strength := range pieces {
		c, damage := p.y*w.width+p.x, 0
		if w.sites[c].owner == neutral {
			damage = int(w.sites[c].strength)
		}
		fighting := damage > 0
		for other, hit := range pieces {
			if other.owner != p.owner && apart(p.x, other.x, w.width)+apart(p.y, other.y, w.height) <= 1 {
				damage += hit
				fighting = true
			}
		}
		result[c].strength = uint8(max(0, int(result[c].strength)-strength))
		if !fighting || damage < strength {
			survivors[c] = site{p.owner, uint8(strength - damage)}
		}
	}
	for c, s := range survivors {
		result[c] = s
	}
	return result
}

func TestEngineAgreesWithTheReference(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 400 {
		w := &world{grid: newGrid(3+rng.IntN(5), 3+rng.IntN(5)), players: minPlayers + rng.IntN(5)}
		crowding := rng.Float64()
		for range w.size() {
			// Few strengths make many ties.
			s := site{strength: []uint8{0, 0, 1, 2, 3, 128, 254, 255, uint8(rng.Uint32())}[rng.IntN(9)]}
			if rng.Float64() < crowding {
				s.owner = tag(1 + rng.IntN(w.players))
			}
			w.sites, w.production = append(w.sites, s), append(w.production, uint8(rng.IntN(4)))
		}
		engine := newEngine(w.size())
		orders := make([]order, w.size())
		for turn := range 5 {
			for c := range orders {
				orders[c] = []order{still, still, north, east, south, west, 5, 255}[rng.IntN(8)]
			}
			before := slices.Clone(w.sites)
			want := referenceStep(w, orders)
			if cells := engine.step(w, orders); !slices.Equal(w.sites, want) || cells != w.territory() {
				t.Fatalf("trial %d, turn %d, width %d: %v with orders %v\ngives %v and territory %v,\nnot   %v", trial, turn, w.width, before, orders, w.sites, cells, want)
			}
		}
	}
}

func TestTurnsAllocateNothing(t *testing.T) {
	_, r := record(t, newMatch(3, 20, builtIn("field", ""), builtIn("claims", "")))
	start := r.frame(r.Frames() / 2)
	w := start.clone()
	engine := newEngine(start.size())
	orders := make([]order, start.size())
	for _, kind := range botKinds() {
		bot := kind.newBot(builtIn(kind.name, "").Values, w, 1, 0)
		allocations := testing.AllocsPerRun(3, func() {
			copy(w.sites, start.sites)
			clear(orders)
			bot.move(w, orders)
			engine.step(w, orders)
		})
		if allocations > 0 {
			t.Errorf("a turn of %s allocates %v times", kind.name, allocations)
		}
	}
}

func TestRankingKeysAndMerit(t *testing.T) {
	start := sketch("a1 b1 c1 d1 e1 f1")
	start.players = maxPlayers
	r := newRanking(start)
	r.add(territory{0, 9, 1, 5, 1, 1, 1})
	r.add(territory{0, 9, 1, 2, 2, 2, 3})
	r.add(territory{0, 0, 0, 2, 2, 2, 3})
	ranks := r.ranks()
	if want := []int{5, 6, 2, 4, 3, 1}; !slices.Equal(ranks, want) {
		t.Errorf("the ranks are %v, not %v", ranks, want)
	}
	for seat, rank := range ranks {
		if fitness := r.fitness(seat, rank); fitness <= float64(6-rank)/6 || fitness >= float64(7-rank)/6 {
			t.Errorf("rank %d has the merit %v, which is outside its band", rank, fitness)
		}
	}
}

// BenchmarkEngine plays the orders of a duel at 30x30 again.
func BenchmarkEngine(b *testing.B) {
	_, r := record(b, newMatch(1, 30, builtIn("field", ""), builtIn("claims", "")))
	w := r.start.clone()
	engine := newEngine(r.start.size())
	for b.Loop() {
		copy(w.sites, r.start.sites)
		for turn := range r.Frames() - 1 {
			engine.step(w, r.ordersAfter(turn))
		}
	}
	b.ReportMetric(float64(b.N*(r.Frames()-1))/b.Elapsed().Seconds(), "turns/s")
}
