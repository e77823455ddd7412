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

// A parameter is a games.Parameter, with a pointer to its setting. Only one of whole
// and real is set.
type parameter struct {
	games.Parameter
	whole *int
	real  *float64
}

func wholeParameter(setting *int, name string, value, lowest, highest float64, help string) parameter {
	return parameter{Parameter: games.Parameter{Name: name, Default: value, Min: lowest, Max: highest, Whole: true, Help: help}, whole: setting}
}

func realParameter(setting *float64, name string, value, lowest, highest float64, help string) parameter {
	return parameter{Parameter: games.Parameter{Name: name, Default: value, Min: lowest, Max: highest, Help: help}, real: setting}
}

// parameters has RGBTeam's values as defaults. Where possible, an optional behaviour is
// a number that is off at 0, not a switch, so that an optimiser can change it
// gradually.
func (s *settings) parameters() []parameter {
	attack := &s.designs[attacker]
	defence := &s.designs[defender]
	return []parameter{
		wholeParameter(&attack.fuel, "attacker_fuel", 134, 0, 300, "the attacker's fuel; any unused budget adds to it"),
		wholeParameter(&attack.laser, "attacker_laser", 64, 0, 120, "the attacker's laser, and so the power of its shots"),
		wholeParameter(&attack.cooling, "attacker_cooling", 10, 0, 32, "the attacker's cooling"),
		wholeParameter(&attack.cores, "attacker_cores", 1, 1, 40, "the attacker's cores; all but one become missiles"),
		wholeParameter(&s.lookAhead, "look_ahead", 30, 8, maxLookAhead, "how many ticks ahead the attacker simulates a plan"),
		wholeParameter(&s.firstPlan, "first_plan", 2, 1, 2, "the number of pushes in the plans that the attacker tries first"),
		wholeParameter(&s.lastPlan, "last_plan", 6, 2, 8, "the number of pushes in the longest plans, which the attacker tries if no other plan is safe"),
		wholeParameter(&s.coastHeat, "coast_heat", 10, 0, 128, "above this heat, the attacker does not push unless it must"),
		realParameter(&s.coastChance, "coast_chance", 0.8, 0, 1, "the chance that the attacker also avoids pushes at a lower heat"),
		wholeParameter(&s.attackerReserve, "attacker_reserve", 0, 0, 100, "with less fuel than this, the attacker stays in stable orbits"),

		wholeParameter(&s.powerSlack, "power_slack", 9, 0, 64, "how far heat may cut a shot's power below the laser"),
		realParameter(&s.leastYield, "least_yield", 1.5, 0, 3, "a shot's damage must exceed this many times its power"),
		wholeParameter(&s.armour, "armour", 5, 0, 16, "a target with more cooling than this is shot only if the shot overheats it"),
		wholeParameter(&s.targetHeat, "target_heat", 8, 0, 128, "the heat that such a target is assumed to add itself"),
		realParameter(&s.splitterWeight, "splitter_weight", 2, 0.25, 6, "the value of damage to a ship that can split"),
		wholeParameter(&s.assumedBlast, "assumed_blast", 340, 0, 400, "the power that the attacker expects of its detonation"),
		wholeParameter(&s.blastMargin, "blast_margin", 1, 0, 4, "the number of cells by which the attacker expects its detonation to miss"),
		wholeParameter(&s.exactDamage, "exact_damage", 0, 0, 1, "1 rates shots by the exact formula, and 0 by RGBTeam's estimate"),
		realParameter(&s.thrift, "thrift", 0, 0, 1, "the share of a shot's power that is saved, of the power that a kill does not need"),
		wholeParameter(&s.pushCost, "push_cost", 0, 0, 100, "the damage that a push must add to a shot, for each unit of fuel"),

		wholeParameter(&s.missileFuel, "missile_fuel", 2, 0, 12, "the fuel that a missile gets"),
		wholeParameter(&s.missileStart, "missile_start", 10, 0, 300, "the tick of the first missile"),
		wholeParameter(&s.missileGap, "missile_gap", 2, 1, 20, "the ticks from one missile to the next"),

		wholeParameter(&defence.fuel, "defender_fuel", 152, 0, 400, "the defender's fuel; any unused budget adds to it"),
		wholeParameter(&defence.laser, "defender_laser", 0, 0, 64, "the defender's laser, which it fires by the attacker's rules"),
		wholeParameter(&defence.cooling, "defender_cooling", 8, 0, 24, "the defender's cooling"),
		wholeParameter(&defence.cores, "defender_cores", 100, 1, 200, "the defender's cores"),
		wholeParameter(&s.orbitPlan, "orbit_plan", 4, 1, 5, "the largest number of pushes in a plan to reach a stable orbit"),
		wholeParameter(&s.child.fuel, "child_fuel", 0, 0, 8, "the least fuel that a defender gives its child"),
		wholeParameter(&s.child.cooling, "child_cooling", 0, 0, 2, "the least cooling that a defender gives its child"),
		wholeParameter(&s.child.cores, "child_cores", 1, 1, 4, "the fewest cores that a defender gives its child"),
		realParameter(&s.splitShare, "split_share", 0, 0, 0.5, "the share of each stat that a defender gives its child, if that is above the least; 0.5 splits in halves"),
		wholeParameter(&s.defenderReserve, "defender_reserve", 0, 0, 8, "with less fuel than this, a defender stays in stable orbits"),
		wholeParameter(&s.mineRange, "mine_range", 0, 0, 6, "a defender with one core detonates when an enemy comes nearer than this"),
	}
}

func rgbParameters() []games.Parameter {
	var parameters []games.Parameter
	for _, k := range new(settings).parameters() {
		parameters = append(parameters, k.Parameter)
	}
	return parameters
}

func newSettings(values []float64) (*settings, error) {
	s := new(settings)
	parameters := s.parameters()
	if len(values) != len(parameters) {
		return nil, fmt.Errorf("%s has %d parameters, not %d", rgbName, len(parameters), len(values))
	}
	for i, k := range parameters {
		switch value := values[i]; {
		case value != k.Nearest(value):
			return nil, fmt.Errorf("%s cannot be %v", k.Name, value)
		case k.Whole:
			*k.whole = int(value)
		default:
			*k.real = value
		}
	}
	for r, wanted := range s.designs {
		s.designs[r] = fitBudget(wanted, role(r).budget())
	}
	return s, nil
}

// fitBudget scales all stats of a design down equally until the design fits budget, and
// spends the rest on fuel.
func fitBudget(wanted stats, budget int) stats {
	// Leave the first core out of the scaling, because a design needs one core.
	core := stats{cores: 1}.price()
	price := wanted.price() - core
	budgetLeft := budget - core
	shrink := func(stat int) int { return stat * budgetLeft / max(price, budgetLeft) }
	design := stats{laser: shrink(wanted.laser), cooling: shrink(wanted.cooling), cores: 1 + shrink(wanted.cores-1)}
	design.fuel = budget - design.price()
	return design
}
