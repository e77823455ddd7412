package orbit

import (
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/games/gametest"
	"github.com/evofarm/evofarm/internal/testenv"
)

func TestContract(t *testing.T) {
	gametest.Run(t, New(), games.File{Name: "short.json", Data: []byte(`{"game": "orbit", "tune": "rgb", "conditions": {"ticks": 40}, "matches": 4}`)})
}

func TestTheExampleScoresRGBAsEven(t *testing.T) {
	testenv.Slow(t)
	data, err := os.ReadFile("../../examples/orbit/duel.json")
	if err != nil {
		t.Fatal(err)
	}
	problem, err := New().Load(t.Context(), games.Source{File: games.File{Name: "duel.json", Data: data}})
	if err != nil {
		t.Fatal(err)
	}
	if verdict, err := problem.Judge(t.Context(), []byte(`{"bot": "rgb"}`)); err != nil || verdict.Score != 50_00 {
		t.Errorf("the verdict is %+v, %v", verdict, err)
	}
}

// randomValues favours the ends of each range.
func randomValues(rng *rand.Rand) (values []float64) {
	for _, p := range rgbParameters() {
		values = append(values, p.Nearest(p.Min+(p.Max-p.Min)*(1.6*rng.Float64()-0.3)))
	}
	return values
}

func TestDesignsSpendTheBudgetExactly(t *testing.T) {
	s, err := newSettings(rgbWith(t, nil).Values)
	if want := [2]stats{{134, 64, 10, 1}, {152, 0, 8, 100}}; err != nil || s.designs != want {
		t.Fatalf("the designs are %v, %v; want %v", s.designs, err, want)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		if s, err = newSettings(randomValues(rng)); err != nil {
			t.Fatal(err)
		}
		for r, design := range s.designs {
			if err := checkDesign(design, role(r)); err != nil || design.price() != role(r).budget() {
				t.Fatalf("the %v is %v: %v", role(r), design, err)
			}
		}
	}
}

func TestAnyValuesPlayRepeatablyAndAtOnce(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	var matches sync.WaitGroup
	for seed := range uint64(100) {
		bot := func() games.Player { return games.Player{Bot: rgbName, Values: randomValues(rng)} }
		match := matchOf(seed, 1+rng.IntN(maxTicks), bot(), bot())
		matches.Go(func() {
			first, err := game{}.Play(t.Context(), match)
			again, _ := game{}.Play(t.Context(), match)
			if err != nil || first.Turns != again.Turns || !slices.Equal(first.Standings, again.Standings) {
				t.Errorf("seed %d gives %+v, then %+v: %v", seed, first, again, err)
			}
			for _, s := range first.Standings {
				if s.Forfeit != "" || s.Merit < 0 || s.Merit > 1 || (s.Rank == 1) != (s.Merit > 0.5) {
					t.Errorf("seed %d: a standing is %+v", seed, s)
				}
			}
		})
	}
	matches.Wait()
}

func TestAMatchThatCannotBePlayed(t *testing.T) {
	bot := rgbWith(t, nil)
	for want, match := range map[string]games.Match{
		"2 players, not 1":          {Players: []games.Player{bot}, Conditions: []int{9}},
		"1 to 512 ticks":            matchOf(1, 513, bot, bot),
		`no bot "cmy"`:              matchOf(1, 9, bot, games.Player{Bot: "cmy"}),
		"parameters, not 0":         matchOf(1, 9, bot, games.Player{Bot: rgbName}),
		"look_ahead cannot be 1000": matchOf(1, 9, bot, rgbWith(t, changes{"look_ahead": 1000})),
	} {
		_, err := game{}.Play(t.Context(), match)
		wantError(t, err, want)
	}
}

func TestPredictorAreLearntInAMirror(t *testing.T) {
	var h pushPredictor
	for i, step := range []struct{ push, want vec }{
		{vec{1, 1}, vec{1, 1}}, {vec{0, 1}, vec{0, 1}},
		{vec{-1, 1}, vec{-1, 1}}, // one vote does not beat "the same again"
		{vec{0, 1}, vec{0, 1}},
		{vec{1, -1}, vec{0, -1}},
	} {
		h.record(step.push)
		if h.predict() != step.want {
			t.Errorf("after push %d it expects %v, want %v", i, h.predict(), step.want)
		}
	}
}

// watchMatch calls see for each ship after each tick, and returns the last state.
func watchMatch(t *testing.T, ticks int, attack, defence changes, see func(tick int, s *ship)) []ship {
	t.Helper()
	_, text := record(t, matchOf(2, ticks, rgbWith(t, attack), rgbWith(t, defence)))
	rec := checked(t, text)
	for tick, ships := range rec.states {
		for i := range ships {
			see(tick, &ships[i])
		}
	}
	return rec.states[len(rec.states)-1]
}

var unarmed = changes{"attacker_laser": 0, "assumed_blast": 0}

func TestTheDefenderDropsShipsOnOrbitsThatLast(t *testing.T) {
	const ticks = 100
	lastSplit := -2
	last := watchMatch(t, ticks, unarmed, nil, func(tick int, s *ship) {
		if !s.alive() {
			t.Errorf("ship %d died at tick %d", s.id, tick)
		}
		if s.done.has(opSplit) {
			if s.id != defenderID || s.done.child != (stats{cores: 1}) || tick < lastSplit+2 {
				t.Errorf("at tick %d, ship %d split off %v", tick, s.id, s.done.child)
			}
			lastSplit = tick
		}
	})
	if len(last) < 40 {
		t.Errorf("there are only %d ships", len(last))
	}
}

func TestHalvesMakeASwarmQuickly(t *testing.T) {
	if last := watchMatch(t, 30, unarmed, halves, func(int, *ship) {}); len(last) < 95 {
		t.Errorf("there are only %d ships", len(last))
	}
}

func TestOptionsTakeEffect(t *testing.T) {
	for name, c := range map[string]struct {
		attack, defence changes
		shows           func(s *ship) bool
	}{
		"missiles": {changes{"attacker_cores": 12}, halves, func(s *ship) bool { return s.role == attacker && s.id != attackerID && s.done.has(opDetonate) }},
		"mines":    {nil, changes{"mine_range": 6, "split_share": 0.5}, func(s *ship) bool { return s.role == defender && s.done.has(opDetonate) }},
		"a laser":  {nil, changes{"defender_laser": 40}, func(s *ship) bool { return s.role == defender && s.done.has(opShoot) }},
		"thrift":   {thrifty, nil, func(s *ship) bool { return s.done.has(opShoot) && s.done.shot.power < 55 && s.done.shot.damage < 133 }},
	} {
		t.Run(name, func(t *testing.T) {
			seen := false
			watchMatch(t, 80, c.attack, c.defence, func(_ int, s *ship) { seen = seen || c.shows(s) })
			if !seen {
				t.Error("it is never used")
			}
		})
	}
}

func TestTheAttackerRamsOnlyALastShipThatItCanKill(t *testing.T) {
	s, err := newSettings(rgbWith(t, nil).Values)
	if err != nil {
		t.Fatal(err)
	}
	// The target enters the attacker's cell on the next tick: 340 - 32*(0+1) is 308.
	hunter := shipAtRest(attackerID, attacker, vec{48, 0}, s.designs[attacker])
	hunter.vel = vec{0, 7}
	for _, c := range []struct {
		fuel, others int
		want         bool
	}{{307, 0, true}, {308, 0, false}, {307, 1, false}} {
		prey := shipAtRest(defenderID, defender, vec{48, 14}, stats{fuel: c.fuel, cores: 1})
		prey.vel = vec{0, -7}
		ships := []ship{prey, hunter, shipAtRest(2, defender, vec{-90, 0}, stats{cores: 1})}[:2+c.others]
		commands, _ := newRGB(s, attacker, rand.New(rand.NewPCG(1, 2))).decide(t.Context(), inOrbit(ships...))
		if got := slices.Contains(commands, detonate(attackerID)); got != c.want {
			t.Errorf("%+v: it detonates: %t", c, got)
		}
	}
}
