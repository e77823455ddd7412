package halite

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/testenv"
)

// ordersOn draws the orders of player 1 on a sketch, with a dot for each cell that gets none.
func ordersOn(player games.Player, rows ...string) string {
	w := sketch(rows...)
	orders := make([]order, w.size())
	must(findBot(player.Bot)).newBot(player.Values, w, 1, 0).move(w, orders)
	drawn := make([]string, len(rows))
	for y, row := range rows {
		for x := range strings.Fields(row) {
			drawn[y] += string(".^>v<"[orders[w.at(x, y)]])
		}
	}
	return strings.Join(drawn, " ")
}

func TestBotsFollowTheirMethods(t *testing.T) {
	both := []string{"claims", "field"}
	claims := []string{"claims"}
	field := []string{"field"}
	for _, c := range []struct {
		name          string
		bots          []string
		changes       string
		sketch, wants string
	}{
		{"a piece takes what it can", both, "", "30 a31", ".<"},
		{"a tie is not enough", both, "", "30 a30", ".."},
		{"two pieces take a cell together", both, "", "a20 30 a20", ">.<"},
		{"only the outermost layer sets out", both, "", "30 a8 a8 a9 a9", "...<."},
		{"production during the wait counts", both, "", "30 a29 a9", "..."},
		{"a rich trail lies behind the dearer cell", claims, "", "200 20 a40 25 1 1", "..>..."},
		{"a trail of one cell does not see it", claims, `"trail_length": 1`, "200 20 a40 25 1 1", "..<..."},
		{"the field sees it too", field, "", "200 20 a40 25 1 1", "..>..."},
		{"a front draws pieces", both, "", "b9 0 a50", "..<"},
		{"a wall is left alone", field, "", "b9 20 a200 a1", "...."},
		{"a siege opens it", field, `"siege": 1`, "b9 20 a200 a1", "..<."},
		{"a lead in both ends the truce", claims, "", "b9 20 a200 a1", "..<."},
		{"a lead in one needs twice the strength nearby", claims, "", "b9 b80 b9 20 a200", "....."},
		{"and then ends it", claims, "", "b9 b60 b9 20 a200", "....<"},
		{"a piece steps back from a breach", claims, "", "b200 b200 20 a100 a1", "...>."},
		{"a target within the enemy's reach is skipped", claims, "", "b90 30 10 a50", "...."},
		{"pieces march on alternate cells", claims, `"front_layers": 9`, "b9 0 a0 a0 a50 a50 a50 a50", "....<.<."},
		{"a piece holds seven turns on the way to a front", both, "", "b9 0 a0 a0 a13", "....."},
		{"the second layer waits for the first", claims, "", "255 b9 0 a50 a50", "...<."},
		{"a weaker resident swaps rather than overflow", claims, "", "b9 0 a0 a100 a200", "...><"},
		{"a piece waits for enemies on two sides", field, "", "b90 0 a50 0 b90", "....."},
	} {
		for _, bot := range c.bots {
			if got := ordersOn(builtIn(bot, c.changes), c.sketch); got != c.wants {
				t.Errorf("%s: %s: %q gets the orders %q, not %q", bot, c.name, c.sketch, got, c.wants)
			}
		}
	}
}

func TestTrailValue(t *testing.T) {
	var botConfig claimsConfig
	setDefaults(&botConfig)
	w := sketch("a1 40 0 10 200 1")
	s := newView(w, 1)
	trails := newTrails(&botConfig, w.size())
	for _, want := range []float64{(2 + 2*0.9 + 2*0.81) / (40 + 1 + 10), (2 + 2*0.9) / (40 + 1)} {
		s.update(w)
		if got := trails.value(&s, 1); math.Abs(got-want) > 1e-12 {
			t.Errorf("the value is %v, not %v", got, want)
		}
		// The trail's last cell now touches an enemy.
		w.sites[4].owner = 2
	}
}

func TestEveryParameterMatters(t *testing.T) {
	testenv.Slow(t)
	for _, kind := range botKinds() {
		base := builtIn(kind.name, "")
		first := 0
		switch kind.name {
		case "field":
			base = builtIn(kind.name, `"siege": 1`)
		case "planner":
			base = builtIn(kind.name, `"rehearsals": 2, "horizon": 15`)
			first = len(new(fieldConfig).parameters())
		}
		play := func(seed uint64, values []float64) games.Result {
			players := []games.Player{{Bot: kind.name, Values: values}, builtIn("field", ""), builtIn("claims", "")}
			return must(game{}.Play(t.Context(), newMatch(seed, 15, players[:2+seed%2]...)))
		}
		for i, parameter := range kind.parameters()[first:] {
			lowest := slices.Clone(base.Values)
			highest := slices.Clone(base.Values)
			lowest[first+i] = parameter.Min
			highest[first+i] = parameter.Max
			seed := uint64(0)
			for seed < 30 && reflect.DeepEqual(play(seed, lowest), play(seed, highest)) {
				seed++
			}
			if seed == 30 {
				t.Errorf("%s: %s changes nothing", kind.name, parameter.Name)
			}
		}
	}
}

// An entry gets whatever map the engine sends, and a tuner tries any values.
func TestBotsOrderOnlyTheirOwnPiecesOnAnyMap(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for trial := range 150 {
		w := &world{grid: newGrid(1+rng.IntN(7), 1+rng.IntN(7)), players: 3}
		for range w.size() {
			w.production = append(w.production, []uint8{0, 1, 5, 255}[rng.IntN(4)])
			w.sites = append(w.sites, site{tag(max(0, rng.IntN(7)-3)), []uint8{0, 0, 9, 255}[rng.IntN(4)]})
		}
		kind := botKinds()[trial%3]
		var values []float64
		for _, p := range kind.parameters() {
			values = append(values, []float64{p.Min, p.Default, p.Max}[rng.IntN(3)])
		}
		bot := kind.newBot(values, w, 1, 0)
		engine := newEngine(w.size())
		for range 3 {
			orders := make([]order, w.size())
			bot.move(w, orders)
			for c, o := range orders {
				if o > west || o != still && w.sites[c].owner != 1 {
					t.Fatalf("trial %d: %s gives %v the order %d", trial, kind.name, w.sites[c], o)
				}
			}
			engine.step(w, orders)
		}
	}
}

func TestPlannerOutfightsField(t *testing.T) {
	wins := 0
	for seed := range uint64(30) {
		result := must(game{}.Play(t.Context(), newMatch(seed, 16, builtIn("planner", `"rehearsals": 0`), builtIn("field", ""))))
		wins += 2 - result.Standings[0].Rank
	}
	if wins < 21 {
		t.Errorf("it wins %d of 30", wins)
	}
}

func TestHeapSorts(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	var h heap
	var want []int64
	for range 2000 {
		if len(want) == 0 || rng.IntN(5) < 3 {
			rank := rng.Int64N(200) - 100
			h.push(rank, uint16(rank))
			want = append(want, rank)
			continue
		}
		slices.Sort(want)
		if rank, item := h.pop(); rank != want[0] || item != uint16(rank) {
			t.Fatalf("it gives %d with item %d, not %d", rank, item, want[0])
		}
		want = want[1:]
	}
}

// BenchmarkDuel plays each bot against itself.
func BenchmarkDuel(b *testing.B) {
	for _, kind := range botKinds() {
		for _, side := range []int{20, 30, 50} {
			b.Run(fmt.Sprintf("%s/%d", kind.name, side), func(b *testing.B) {
				player := builtIn(kind.name, "")
				for seed := uint64(1); b.Loop(); seed++ {
					must(game{}.Play(b.Context(), newMatch(seed, side, player, player)))
				}
			})
		}
	}
}
