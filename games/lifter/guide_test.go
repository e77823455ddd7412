package lifter

import (
	"math/rand/v2"
	"testing"

	"github.com/evofarm/evofarm/internal/testenv"
)

func TestTheGuideSeesAWinSlipAway(t *testing.T) {
	for name, test := range map[string]struct{ text, keeps, loses string }{
		"a buried lift":     {"\\R* L\n#####", "L", "R"},
		"a lost lambda":     {"LR* #\n###\\#", "W", "R"},
		"a spent razor":     {"WR..W\\L\n\nRazors 1\nGrowth 0", "W", "S"},
		"a stranded horock": {"L....#\n.R@ ##\n...###", "W", "R"},
		"rising water":      {"LR...\n####.\n####.\n####\\\n\nFlooding 2\nWaterproof 2", "W", "WWWW"},
	} {
		sim := defaultSimulator(load(t, test.text))
		good := after(t, sim, test.keeps)
		bad := after(t, sim, test.loses)
		if good.Niche()&1 != 1 || bad.Niche()&1 != 0 || good.Guide() < bad.Guide()+15 {
			t.Errorf("%s: niches %x and %x, guides %v and %v", name, good.Niche(), bad.Niche(), good.Guide(), bad.Guide())
		}
	}
}

func TestTheGuideRisesOnTheWayToAWin(t *testing.T) {
	sim := defaultSimulator(load(t, "R..\\..L\n......."))
	const route = "RRRRRR"
	for turn := 1; turn < len(route); turn++ {
		if before, now := after(t, sim, route[:turn-1]).Guide(), after(t, sim, route[:turn]).Guide(); now <= before {
			t.Errorf("turn %d takes the guide from %v to %v", turn, before, now)
		}
	}
}

func TestASketchIgnoresOnlyWhatWasDug(t *testing.T) {
	sim := defaultSimulator(load(t, "R.\\\n...\nL.."))
	over := after(t, sim, "RD")
	under := after(t, sim, "DR")
	richer := after(t, sim, "RRDL")
	if over.Hash() == under.Hash() || over.Sketch() != under.Sketch() || over.Sketch() == richer.Sketch() {
		t.Error("two ways to one cell should share a sketch, unless one took a lambda")
	}
}

// The caches of reachability and of spanning trees are shared between states, and must
// not change any state's hints.
func TestHintsDoNotDependOnWhatWasAskedBefore(t *testing.T) {
	testenv.Slow(t)
	rng := rand.New(rand.NewPCG(5, 5))
	for range 300 {
		text := randomMap(rng, 3+rng.IntN(10), 3+rng.IntN(8))
		p := load(t, text)
		used := defaultSimulator(p)
		route := ""
		for range 40 {
			route += moveLetters[rng.IntN(len(moveLetters)):][:1]
			if after(t, used, route).Done() {
				route = ""
			}
			got := after(t, used, route)
			want := after(t, defaultSimulator(p), route)
			if got.Guide() != want.Guide() || got.Niche() != want.Niche() {
				t.Fatalf("after %s the guide is %v, but afresh it is %v, in\n%s", route, got.Guide(), want.Guide(), text)
			}
		}
	}
}
