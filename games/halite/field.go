package halite

// A fieldDesign has the numbers of erdman's v26 as its defaults. Those
// from captureCost on are ours, and start switched off.
type fieldDesign struct {
	alpha, distanceCost, enemyWeight             float64
	hold, combatHold, share, lastShare           float64
	timing, spacing, ambush                      float64
	captureCost, stepCost, emptyCost             float64
	waveHold, frontHold, parity, waste, restless float64
	siege, restraint, caution, finalTurns        float64
}

func (d *fieldDesign) knobs() []knob {
	return []knob{
		ratio(&d.alpha, "alpha", 0.1, 0.02, 1, "weight of a neutral cell's own potential against the best beside it"),
		ratio(&d.distanceCost, "distance_cost", 0.2, 0.01, 4, "potential added inside the territory, times the square of the steps"),
		plain(&d.enemyWeight, "enemy_weight", -0.5, -6, 3, "potential of an empty cell for each enemy beside it"),
		plain(&d.hold, "hold", 5, 0, 14, "turns of production that a piece holds before it moves"),
		plain(&d.combatHold, "combat_hold", 7, 0, 14, "the same, on the way to a front"),
		plain(&d.share, "share", 0.45, 0.05, 1, "share of the inner pieces, strongest first, that may move"),
		plain(&d.lastShare, "last_share", 0.01, 0, 1, "what that share falls to at 2,500 pieces"),
		whole(&d.timing, "timing", 1, 0, 1, "1 sends the pieces that flow to a target so that they arrive just strong enough"),
		whole(&d.spacing, "spacing", 1, 0, 1, "1 avoids exposing two pieces to one enemy"),
		whole(&d.ambush, "ambush", 1, 0, 1, "1 stands still where two enemies will probably walk into overkill"),
		plain(&d.captureCost, "capture_cost", 0, 0, 100, "strength added to every target, which favours rich cells over cheap ones"),
		plain(&d.stepCost, "step_cost", 0, 0, 4, "potential added inside the territory for each step"),
		plain(&d.emptyCost, "empty_cost", 0, 0, 10, "potential of an empty cell with no enemy beside it"),
		plain(&d.waveHold, "wave_hold", 0, 0, 8, "turns of production that a piece holds before it joins a timed capture"),
		plain(&d.frontHold, "front_hold", 0, 0, 8, "turns of production that a piece holds before it takes an empty cell"),
		whole(&d.parity, "parity", 0, 0, 12, "steps from a front within which pieces move in a chequerboard"),
		plain(&d.waste, "waste", 0, 0, 100, "strength that a merge may lose to the cap"),
		plain(&d.restless, "restless", 0, 0, 200, "a piece within this of the cap moves, whatever the share and the timing"),
		plain(&d.siege, "siege", 0, 0, 2, "opens a wall if own strength times this exceeds that of the player behind it"),
		plain(&d.restraint, "restraint", 0, 0, 1, "share by which siege is less while a third player could profit"),
		whole(&d.caution, "caution", 0, 0, 8, "skips a target if the enemy is the stronger within so many steps of it"),
		whole(&d.finalTurns, "final_turns", 0, 0, 30, "turns before the limit from which only the number of cells counts"),
	}
}

func (d *fieldDesign) newBot(start *world, me tag, seed uint64) bot {
	return newField(*d, start, me, seed)
}

// A field is a bot whose pieces flow down one potential. It remembers nothing between turns.
type field struct {
	fieldDesign
	survey
	seed uint64

	// own is a neutral cell's potential before any blending.
	own, potential []int32
	// flows are for the bot's pieces, and sieges for their targets.
	flows  []flow
	sieges []siege
	// settled has the pieces that can reach a target, lowest potential first.
	settled []cell
	queue   heap

	// ranked has the pieces, strongest first.
	ranked []cell
	// landing is the strength that the orders so far put on each cell, and engaged
	// what they put within range of an enemy that steps there.
	landing, engaged []int16
}

func newField(d fieldDesign, start *world, me tag, seed uint64) *field {
	size := start.size()
	return &field{
		fieldDesign: d, survey: newSurvey(start, me), seed: scramble(seed, int(me)),
		own: make([]int32, size), potential: make([]int32, size), flows: make([]flow, size), sieges: make([]siege, size),
		settled: make([]cell, 0, size), ranked: make([]cell, size), landing: make([]int16, size), engaged: make([]int16, size),
	}
}

func (f *field) move(w *world, orders []order) {
	f.look(w)
	f.rateNeutrals()
	f.blend()
	f.spreadInwards()
	if f.timing == 1 {
		f.timeCaptures()
	}
	f.giveOrders(orders)
}
