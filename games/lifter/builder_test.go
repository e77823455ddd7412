package lifter

import (
	"math/rand/v2"
	"testing"

	"github.com/evofarm/evofarm/games"
)

func newBuilder(t *testing.T, text string, seed uint64) *routeBuilder {
	t.Helper()
	sim := defaultSimulator(load(t, text))
	p := &routeBuilder{state: sim.newState(), finder: newPathFinder(sim.distances), rng: rand.New(rand.NewPCG(seed, 0))}
	p.style = pathStyle{order: [4]games.Move{moveLeft, moveRight, moveUp, moveDown}}
	return p
}

func (p *routeBuilder) route() (route string) {
	for _, turn := range p.log.turns {
		route += moveLetters[turn.move : turn.move+1]
	}
	return route
}

func TestTheBuilderFindsItsWayToALambda(t *testing.T) {
	for name, test := range map[string]struct{ text, want string }{
		"round a wall":                     {"R#\\\n...", "DRRU"},
		"pushing a rock":                   {"R* \\\n## #\n## #", "RRR"},
		"not pushing one that would jam":   {"R* \\\n.##.\n....", "DDRRRUU"},
		"not down from under a rock":       {"*#\nR.\n\\.", "RDL"},
		"by trampoline":                    {"RA#1\\\n\nTrampoline A targets 1", "RR"},
		"shaving":                          {"RW\\#\n\nRazors 1", "SRR"},
		"round a beard, with no razor":     {"RW\\\n...", "DRRU"},
		"coming up for air":                {"R#.#.\n....\\\n\nWater 1\nWaterproof 3", "DRRUDRR"},
		"after a rock that is in its way":  {"R*\\\n# #\n# #", "WRR"},
		"nowhere, if the dive is too long": {"R####\n....\\\n\nWater 1\nWaterproof 3", ""},
		"nowhere, if it is walled in":      {"R.#\\", ""},
	} {
		p := newBuilder(t, test.text, 1)
		arrived := p.travel(anyItem, 100)
		if arrived != (test.want != "") || arrived && p.route() != test.want || p.outcome != playing {
			t.Errorf("%s: drove %q and is %s, want %q", name, p.route(), p.outcome, test.want)
		}
	}
}

func TestACarefulStyleLeavesRocksAlone(t *testing.T) {
	const text = ".*.\nR.\\\n..."
	direct := newBuilder(t, text, 1)
	careful := newBuilder(t, text, 1)
	careful.style.disturb = 12
	direct.travel(anyItem, 100)
	careful.travel(anyItem, 100)
	if direct.route() != "RR" || careful.route() != "DRRU" {
		t.Errorf("the direct style drove %s, and the careful one %s", direct.route(), careful.route())
	}
}

func TestGreedyCompletionBreaksHorocksAndWins(t *testing.T) {
	for name, text := range map[string]string{
		"undermined":         "#####\n#.@.#\n#R..L\n#####",
		"pushed off a ledge": "######\n#R@  #\n### .#\n###..L\n######",
	} {
		if p := newBuilder(t, text, 1); !p.finishGreedily(noLimit) || p.outcome != won {
			t.Errorf("%s: after %s the game is %s", name, p.route(), p.outcome)
		}
	}
}

func TestARockCanBeShiftedEitherWayOrUndermined(t *testing.T) {
	ends := map[place]bool{}
	for seed := range uint64(40) {
		p := newBuilder(t, "R....\n..*..\n.....\n#####", seed)
		p.reset(waypoint{})
		if p.moveRock(p.sim.at(3, 3), 100) {
			for at, c := range p.grid.data {
				ends[place(at)] = ends[place(at)] || c == rock
			}
		}
	}
	m := load(t, "R....\n..*..\n.....\n#####").mine
	if !ends[m.at(2, 3)] || !ends[m.at(4, 3)] || !ends[m.at(3, 2)] {
		t.Errorf("left: %t, right: %t, down: %t", ends[m.at(2, 3)], ends[m.at(4, 3)], ends[m.at(3, 2)])
	}
}
