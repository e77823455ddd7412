package halite

// A fieldConfig has the values of erdman's bot, version 26, as its defaults. The
// parameters from captureCost on are additions, and are off by default.
type fieldConfig struct {
	alpha, distanceCost, enemyWeight             float64
	hold, combatHold, share, lastShare           float64
	timing, spacing, ambush                      float64
	captureCost, stepCost, emptyCost             float64
	waveHold, frontHold, parity, waste, restless float64
	siege, restraint, caution, finalTurns        float64
}

func (d *fieldConfig) parameters() []parameter {
	return []parameter{
		ratioParameter(&d.alpha, "alpha", 0.1, 0.02, 1, "weight of a neutral cell's own potential against the best beside it"),
		ratioParameter(&d.distanceCost, "distance_cost", 0.2, 0.01, 4, "potential added inside the territory, times the square of the steps"),
		realParameter(&d.enemyWeight, "enemy_weight", -0.5, -6, 3, "potential of an empty cell for each enemy beside it"),
		realParameter(&d.hold, "hold", 5, 0, 14, "turns of production that a piece holds before it moves"),
		realParameter(&d.combatHold, "combat_hold", 7, 0, 14, "turns of production that a piece holds before it moves to a front"),
		realParameter(&d.share, "share", 0.45, 0.05, 1, "share of the inner pieces, strongest first, that may move"),
		realParameter(&d.lastShare, "last_share", 0.01, 0, 1, "the value of the parameter share when the bot has 2,500 pieces"),
		wholeParameter(&d.timing, "timing", 1, 0, 1, "1 sends the pieces that flow to a target so that they arrive just strong enough"),
		wholeParameter(&d.spacing, "spacing", 1, 0, 1, "1 avoids exposing two pieces to one enemy"),
		wholeParameter(&d.ambush, "ambush", 1, 0, 1, "1 stands still where two enemies will probably walk into overkill"),
		realParameter(&d.captureCost, "capture_cost", 0, 0, 100, "strength added to every target, which favours rich cells over cheap ones"),
		realParameter(&d.stepCost, "step_cost", 0, 0, 4, "potential added inside the territory for each step"),
		realParameter(&d.emptyCost, "empty_cost", 0, 0, 10, "potential of an empty cell with no enemy beside it"),
		realParameter(&d.waveHold, "wave_hold", 0, 0, 8, "turns of production that a piece holds before it joins a timed capture"),
		realParameter(&d.frontHold, "front_hold", 0, 0, 8, "turns of production that a piece holds before it takes an empty cell"),
		wholeParameter(&d.parity, "parity", 0, 0, 12, "steps from a front within which pieces move in a chequerboard"),
		realParameter(&d.waste, "waste", 0, 0, 100, "strength that a merge may lose to the cap"),
		realParameter(&d.restless, "restless", 0, 0, 200, "a piece within this of the cap moves, whatever the share and the timing"),
		realParameter(&d.siege, "siege", 0, 0, 2, "opens a wall if own strength times this exceeds that of the player behind it"),
		realParameter(&d.restraint, "restraint", 0, 0, 1, "share by which the parameter siege is lowered while a third player could profit"),
		wholeParameter(&d.caution, "caution", 0, 0, 8, "skips a target if the enemy is stronger within this many steps of it"),
		wholeParameter(&d.finalTurns, "final_turns", 0, 0, 30, "turns before the limit from which only the number of cells counts"),
	}
}

func (d *fieldConfig) newBot(start *world, me tag, seed uint64) bot {
	return newFieldBot(*d, start, me, seed)
}

// A fieldBot gives each cell a potential, and moves its pieces towards lower
// potentials. It keeps no state between turns.
type fieldBot struct {
	fieldConfig
	view
	seed uint64

	// basePotential is a neutral cell's potential before blend.
	basePotential, potential []int32
	// flows has an entry for each of the bot's pieces, and captures has one for each
	// target.
	flows    []flow
	captures []capturePlan
	// settled has the pieces that can reach a target, lowest potential first.
	settled []cell
	queue   heap

	// ranked has the pieces, strongest first.
	ranked []cell
	// incoming is the strength that the orders so far put on each cell. engaged is the
	// strength that an enemy on the cell would hit.
	incoming, engaged []int16
}

func newFieldBot(d fieldConfig, start *world, me tag, seed uint64) *fieldBot {
	size := start.size()
	return &fieldBot{
		fieldConfig: d, view: newView(start, me), seed: splitMix(seed, int(me)),
		basePotential: make([]int32, size), potential: make([]int32, size), flows: make([]flow, size), captures: make([]capturePlan, size),
		settled: make([]cell, 0, size), ranked: make([]cell, size), incoming: make([]int16, size), engaged: make([]int16, size),
	}
}

func (f *fieldBot) move(w *world, orders []order) {
	f.update(w)
	f.rateNeutrals()
	f.blend()
	f.spreadInwards()
	if f.timing == 1 {
		f.timeCaptures()
	}
	f.giveOrders(orders)
}
