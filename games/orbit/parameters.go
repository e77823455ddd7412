package orbit

import (
	"fmt"

	"github.com/evofarm/evofarm/games"
)

// Settings are the values of rgb's parameters.
type settings struct {
	designs [2]stats

	lookAhead, firstPlan, lastPlan int
	coastHeat                      int
	coastChance                    float64
	attackerReserve                int

	powerSlack                int
	leastYield                float64
	armour, targetHeat        int
	splitterWeight            float64
	assumedBlast, blastMargin int
	exactDamage               int
	thrift                    float64
	pushCost                  int

	missileFuel, missileStart, missileGap int

	orbitPlan       int
	child           stats
	splitShare      float64
	defenderReserve int
	mineRange       int
}

// A knob is a parameter, and the setting that holds its value: either whole or real.
type knob struct {
	games.Parameter
	whole *int
	real  *float64
}

func whole(setting *int, name string, value, least, most float64, help string) knob {
	return knob{Parameter: games.Parameter{Name: name, Default: value, Min: least, Max: most, Whole: true, Help: help}, whole: setting}
}

func fraction(setting *float64, name string, value, least, most float64, help string) knob {
	return knob{Parameter: games.Parameter{Name: name, Default: value, Min: least, Max: most, Help: help}, real: setting}
}

// knobs has RGBTeam's numbers as defaults. Where it can be, an option is an
// amount that starts from nothing, so that an optimiser has a slope to climb.
func (s *settings) knobs() []knob {
	attack, defence := &s.designs[attacker], &s.designs[defender]
	return []knob{
		whole(&attack.fuel, "attacker_fuel", 134, 0, 300, "the attacker's fuel, before what the budget leaves over"),
		whole(&attack.laser, "attacker_laser", 64, 0, 120, "the attacker's laser, and so the power of its shots"),
		whole(&attack.cooling, "attacker_cooling", 10, 0, 32, "the attacker's cooling"),
		whole(&attack.cores, "attacker_cores", 1, 1, 40, "the attacker's cores; all but one become missiles"),
		whole(&s.lookAhead, "look_ahead", 30, 8, mostLookAhead, "the ticks for which the attacker plays a plan out"),
		whole(&s.firstPlan, "first_plan", 2, 1, 2, "the pushes in the plans that the attacker tries first"),
		whole(&s.lastPlan, "last_plan", 6, 2, 8, "the pushes in the longest plans, which it tries if no other is safe"),
		whole(&s.coastHeat, "coast_heat", 10, 0, 128, "above this heat the attacker coasts whenever that is safe"),
		fraction(&s.coastChance, "coast_chance", 0.8, 0, 1, "the chance that it does so at a lower heat"),
		whole(&s.attackerReserve, "attacker_reserve", 0, 0, 100, "with less fuel than this, the attacker keeps to orbits that last"),

		whole(&s.powerSlack, "power_slack", 9, 0, 64, "how far heat may cut a shot's power below the laser"),
		fraction(&s.leastYield, "least_yield", 1.5, 0, 3, "a shot's damage must exceed this many times its power"),
		whole(&s.armour, "armour", 5, 0, 16, "a target with more cooling is shot at only if that overheats it"),
		whole(&s.targetHeat, "target_heat", 8, 0, 128, "the heat that such a target is assumed to add itself"),
		fraction(&s.splitterWeight, "splitter_weight", 2, 0.25, 6, "the worth of damage to a ship that can split"),
		whole(&s.assumedBlast, "assumed_blast", 340, 0, 400, "the power that the attacker expects of its detonation"),
		whole(&s.blastMargin, "blast_margin", 1, 0, 4, "the cells by which it expects to miss"),
		whole(&s.exactDamage, "exact_damage", 0, 0, 1, "1 rates shots by the exact formula, and 0 by RGBTeam's estimate"),
		fraction(&s.thrift, "thrift", 0, 0, 1, "the share that is saved of any power beyond what a kill needs"),
		whole(&s.pushCost, "push_cost", 0, 0, 100, "the damage that a push must add to a shot, for each unit of fuel"),

		whole(&s.missileFuel, "missile_fuel", 2, 0, 12, "the fuel that a missile gets"),
		whole(&s.missileStart, "missile_start", 10, 0, 300, "the tick of the first missile"),
		whole(&s.missileGap, "missile_gap", 2, 1, 20, "the ticks from one missile to the next"),

		whole(&defence.fuel, "defender_fuel", 152, 0, 400, "the defender's fuel, before what the budget leaves over"),
		whole(&defence.laser, "defender_laser", 0, 0, 64, "the defender's laser, which it fires by the attacker's rules"),
		whole(&defence.cooling, "defender_cooling", 8, 0, 24, "the defender's cooling"),
		whole(&defence.cores, "defender_cores", 100, 1, 200, "the defender's cores"),
		whole(&s.orbitPlan, "orbit_plan", 4, 1, 5, "the most pushes in a plan to reach an orbit that lasts"),
		whole(&s.child.fuel, "child_fuel", 0, 0, 8, "the least fuel that a defender gives its child"),
		whole(&s.child.cooling, "child_cooling", 0, 0, 2, "the least cooling that it gives"),
		whole(&s.child.cores, "child_cores", 1, 1, 4, "the fewest cores that it gives"),
		fraction(&s.splitShare, "split_share", 0, 0, 0.5, "the share of each stat that it gives, if that is more; 0.5 splits in halves"),
		whole(&s.defenderReserve, "defender_reserve", 0, 0, 8, "with less fuel than this, a defender keeps to orbits that last"),
		whole(&s.mineRange, "mine_range", 0, 0, 6, "a defender with one core detonates when an enemy comes nearer than this"),
	}
}

func rgbParameters() []games.Parameter {
	var parameters []games.Parameter
	for _, k := range new(settings).knobs() {
		parameters = append(parameters, k.Parameter)
	}
	return parameters
}

func newSettings(values []float64) (*settings, error) {
	s := new(settings)
	knobs := s.knobs()
	if len(values) != len(knobs) {
		return nil, fmt.Errorf("%s has %d parameters, not %d", rgbName, len(knobs), len(values))
	}
	for i, k := range knobs {
		switch value := values[i]; {
		case value != k.Nearest(value):
			return nil, fmt.Errorf("%s cannot be %v", k.Name, value)
		case k.Whole:
			*k.whole = int(value)
		default:
			*k.real = value
		}
	}
	for r, wish := range s.designs {
		s.designs[r] = afford(wish, role(r).budget())
	}
	return s, nil
}

// afford shrinks all stats of a design alike until it fits the budget, and spends the rest on fuel.
func afford(wish stats, budget int) stats {
	// The first core is not to be shrunk away.
	core := stats{cores: 1}.price()
	price := wish.price() - core
	budgetLeft := budget - core
	shrink := func(stat int) int { return stat * budgetLeft / max(price, budgetLeft) }
	design := stats{laser: shrink(wish.laser), cooling: shrink(wish.cooling), cores: 1 + shrink(wish.cores-1)}
	design.fuel = budget - design.price()
	return design
}
