package orbit

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestGravity(t *testing.T) {
	for at, want := range map[vec]vec{
		{40, 39}: {-1, 0}, {-40, 39}: {1, 0}, {3, 40}: {0, -1}, {0, -40}: {0, 1},
		{40, 40}: {-1, -1}, {-40, 40}: {1, -1}, {40, -40}: {-1, 1}, {-40, -40}: {1, 1}, {}: {},
	} {
		if got := gravity(at); got != want {
			t.Errorf("gravity at %v is %v, want %v", at, got, want)
		}
	}
}

func TestBlastPower(t *testing.T) {
	for total, want := range map[int]int{1: 128, 2: 161, 3: 181, 15: 256, 100: 330, 255: 362, 510: 383, 511: 384} {
		if got := blastPower(total); got != want {
			t.Errorf("a total of %d has the power %d, want %d", total, got, want)
		}
	}
}

func TestBadCommandsAreDropped(t *testing.T) {
	armed := stats{10, 4, 2, 4}
	dry := stats{1, 0, 0, 1}
	for name, c := range map[string]struct {
		made stats
		sent []command
		want op
	}{
		"an unknown ship":             {armed, []command{detonate(7)}, 0},
		"the opponent's ship":         {armed, []command{detonate(0)}, 0},
		"a dead ship":                 {armed, []command{detonate(2)}, 0},
		"no thrust":                   {armed, []command{thrust(1, 0, 0)}, 0},
		"thrust above the limit":      {armed, []command{thrust(1, 3, 0)}, 0},
		"thrust above the fuel":       {dry, []command{thrust(1, 2, 0)}, 0},
		"a good one after a bad one":  {armed, []command{thrust(1, 3, 0), thrust(1, 1, 0)}, 0},
		"another kind after that":     {armed, []command{thrust(1, 3, 0), shoot(1, 90, 45, 1)}, opShoot},
		"a shot with no laser":        {dry, []command{shoot(1, 9, 9, 1)}, 0},
		"a shot with no power":        {armed, []command{shoot(1, 9, 9, 0)}, 0},
		"a child with no core":        {armed, []command{split(1, stats{1, 0, 0, 0})}, 0},
		"a negative stat":             {armed, []command{split(1, stats{-1, 0, 0, 2})}, 0},
		"more than the parent has":    {armed, []command{split(1, stats{0, 5, 0, 1})}, 0},
		"more than half":              {armed, []command{split(1, stats{10, 0, 0, 1})}, 0},
		"exactly half":                {armed, []command{split(1, stats{9, 0, 0, 1})}, opSplit},
		"all cores":                   {armed, []command{split(1, stats{0, 0, 0, 4})}, opSplit},
		"a parent with a single core": {dry, []command{split(1, stats{0, 0, 0, 1})}, 0},
		"a laser that was given away": {armed, []command{shoot(1, 9, 9, 4), split(1, stats{0, 4, 0, 1})}, opSplit},
	} {
		t.Run(name, func(t *testing.T) {
			b := inVoid(shipAtRest(0, defender, vec{50, 0}, armed), shipAtRest(1, attacker, vec{}, c.made), shipAtRest(2, attacker, vec{50, 0}, stats{}))
			b.advance([2][]command{attacker: c.sent})
			if got := b.ships[1].done.ops; got != c.want {
				t.Errorf("the kinds %04b ran, want %04b", got, c.want)
			}
			if b.ships[0].stats != armed || c.want == 0 && (b.ships[1].stats != c.made || b.ships[1].heat != 0) {
				t.Errorf("the ships changed: %+v", b.ships)
			}
		})
	}
}

func TestOnlyTheFirstOfAKindRuns(t *testing.T) {
	b := inVoid(shipAtRest(0, attacker, vec{}, stats{9, 0, 0, 1}))
	b.advance([2][]command{attacker: {thrust(0, 2, -1), thrust(0, 1, 1)}})
	if s := b.ships[0]; s.pos != (vec{-2, 1}) || s.fuel != 7 || s.heat != 16 {
		t.Errorf("the ship is %+v", s)
	}
}

func TestSplitsRunInCommandOrder(t *testing.T) {
	parent := stats{4, 0, 0, 6}
	child := stats{cores: 1}
	b := inVoid(shipAtRest(0, defender, vec{10, 0}, parent), shipAtRest(1, attacker, vec{20, 0}, parent), shipAtRest(2, defender, vec{30, 0}, parent))
	b.advance([2][]command{attacker: {split(1, stats{4, 0, 0, 1}), thrust(1, 0, 2)}, defender: {split(2, child), split(0, child)}})
	want := []ship{shipAtRest(3, attacker, vec{20, -2}, stats{2, 0, 0, 1}), shipAtRest(4, defender, vec{30, 0}, child), shipAtRest(5, defender, vec{10, 0}, child)}
	want[0].vel = vec{0, -2}
	if !slices.Equal(b.ships[3:], want) {
		t.Errorf("the children are %+v, want %+v", b.ships[3:], want)
	}
}

func TestAChildThatDiesAtBirthUsesUpItsID(t *testing.T) {
	parent := stats{4, 0, 0, 6}
	child := stats{cores: 1}
	b := inVoid(shipAtRest(0, defender, vec{}, parent), shipAtRest(1, defender, vec{30, 0}, parent))
	b.advance([2][]command{defender: {split(0, child), detonate(0)}})
	if len(b.ships) != 2 {
		t.Fatalf("the ships are %+v", b.ships)
	}
	b.advance([2][]command{defender: {split(1, child)}})
	if len(b.ships) != 2 || b.ships[1].id != 3 {
		t.Errorf("the ships are %+v", b.ships)
	}
}

func TestAShipThatCrashesDoesNothingMore(t *testing.T) {
	b := inOrbit(shipAtRest(0, defender, vec{17, 0}, stats{9, 9, 0, 4}), shipAtRest(1, attacker, vec{19, 0}, stats{cores: 1}))
	b.advance([2][]command{defender: {split(0, stats{cores: 1}), detonate(0), shoot(0, 18, 0, 9)}})
	if len(b.ships) != 2 || b.nextID != 2 || b.ships[0].done.ops != 0 || b.ships[1].heat != 0 || !b.over() || b.winner() != attacker {
		t.Errorf("the ships are %+v", b.ships)
	}
}

func TestAShipThatBurnsTheLastOfItselfStays(t *testing.T) {
	b := inOrbit(shipAtRest(0, defender, vec{50, 0}, stats{fuel: 1}))
	b.advance([2][]command{defender: {thrust(0, 0, 1), detonate(0)}})
	if s := b.ships[0]; s.body != (body{vec{50, 0}, vec{-1, -1}}) || s.done.ops != opThrust || s.heat != 8 {
		t.Errorf("the ship is %+v", s)
	}
}

func TestABlastComesBeforeShots(t *testing.T) {
	b := inVoid(shipAtRest(0, defender, vec{}, stats{cores: 1}), shipAtRest(1, attacker, vec{3, 0}, stats{2, 40, 0, 1}))
	b.advance([2][]command{attacker: {shoot(1, 0, 0, 40)}, defender: {detonate(0)}})
	if got := b.ships[1].done.shot; got.power != 10 || b.ships[0].heat != 0 {
		t.Errorf("the shot is %+v, and the wreck's heat %d", got, b.ships[0].heat)
	}
}

func TestAShotComesBeforeTheOutsideAndHeatsFriends(t *testing.T) {
	b := inOrbit(shipAtRest(0, attacker, vec{201, 0}, stats{0, 32, 0, 1}), shipAtRest(1, attacker, vec{202, 0}, stats{100, 0, 1, 1}))
	b.advance([2][]command{attacker: {shoot(0, 200, 0, 99)}})
	if shooter, friend := b.ships[0], b.ships[1]; shooter.alive() || shooter.heat != 32+96 || friend.heat != 24-1 || friend.fuel != 100-73 {
		t.Errorf("the ships are %+v", b.ships)
	}
}

func TestTwoShipsShootEachOtherDead(t *testing.T) {
	made := stats{0, 64, 0, 1}
	b := inVoid(shipAtRest(0, defender, vec{}, made), shipAtRest(1, attacker, vec{10, 0}, made))
	b.advance([2][]command{attacker: {shoot(1, 0, 0, 64)}, defender: {shoot(0, 10, 0, 64)}})
	if b.living != [2]int{} || !b.over() || b.winner() != attacker {
		t.Errorf("the ships are %+v", b.ships)
	}
}

func TestEveryStartCellIsDrawn(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	seen := map[vec]bool{}
	for range 10_000 {
		cell := drawStart(rng)
		seen[cell] = true
		if cell.norm() != startRadius {
			t.Fatalf("drew %v", cell)
		}
	}
	// k stops at 47, so two corners never come up.
	if want := 8*startRadius - 2; len(seen) != want || seen[vec{48, 48}] {
		t.Errorf("drew %d cells, want %d", len(seen), want)
	}
}
