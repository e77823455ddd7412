package halite

// A claimsConfig has the values of ewirkerman's final bot as its defaults. The
// parameters from captureCost on are additions, and are off by default.
type claimsConfig struct {
	trailLength, trailDecay, cappedDecay, cautionRange        float64
	percentile, neutralBonus, enemyBonus, uncappedDecay       float64
	frontLayers, frontBonus, overflowPenalty                  float64
	hold, checkerboard, secondWaits, attackRatio              float64
	truce, breakRange, breakRatio, wallLayers                 float64
	breachRange, guardRange                                   float64
	captureCost, waveHold, patience, spill, waste, finalTurns float64
}

func (d *claimsConfig) parameters() []parameter {
	return []parameter{
		wholeParameter(&d.trailLength, "trail_length", 6, 1, maxTrailLength, "most neutral cells in a trail"),
		realParameter(&d.trailDecay, "trail_decay", 0.9, 0.4, 1, "factor on production for each step along a trail"),
		realParameter(&d.cappedDecay, "capped_decay", 0.9, 0.4, 1, "factor on a capped claim for each layer"),
		wholeParameter(&d.cautionRange, "caution_range", 3, 0, 5, "skips a target if enemies within this many steps could take a cell beside it"),
		realParameter(&d.percentile, "percentile", 80, 0, 100, "percentile of the capped claims that gives uncapped ones their value"),
		realParameter(&d.neutralBonus, "neutral_bonus", 0.01, 0, 0.3, "share added to an uncapped claim for each neutral cell beside it"),
		realParameter(&d.enemyBonus, "enemy_bonus", 0.04, 0, 0.5, "share added to an uncapped claim for each enemy beside it"),
		realParameter(&d.uncappedDecay, "uncapped_decay", 0.95, 0.5, 1, "factor on an uncapped claim for each layer"),
		wholeParameter(&d.frontLayers, "front_layers", 5, 0, 12, "pieces fewer than this many layers from an open front get front_bonus"),
		ratioParameter(&d.frontBonus, "front_bonus", 1000, 0.01, 10_000, "value added to the claims of the pieces within front_layers"),
		ratioParameter(&d.overflowPenalty, "overflow_penalty", 1000, 1, 10_000, "cost in a merge of each point of strength lost to the cap"),
		realParameter(&d.hold, "hold", 7, 0, 14, "turns of production that a piece must exceed before it moves to a front"),
		wholeParameter(&d.checkerboard, "checkerboard", 1, 0, 1, "1 moves pieces to a front only from every second cell"),
		wholeParameter(&d.secondWaits, "second_waits", 1, 0, 1, "1 makes the second layer wait when the first attacks"),
		realParameter(&d.attackRatio, "attack_ratio", 1, 0, 10, "a piece attacks if its strength times the enemies hit exceeds its production times this"),
		wholeParameter(&d.truce, "truce", 1, 0, 1, "1 leaves the last wall to an enemy standing, unless the bot leads"),
		wholeParameter(&d.breakRange, "break_range", 5, 1, 7, "steps within which strength counts for breaking a wall"),
		ratioParameter(&d.breakRatio, "break_ratio", 2, 0.25, 8, "to break a wall, the strength within break_range must be this many times the enemy's, if the bot leads only in strength or production"),
		wholeParameter(&d.wallLayers, "wall_layers", 3, 0, 8, "layers that wait behind an unbroken wall"),
		wholeParameter(&d.breachRange, "breach_range", 2, 0, 4, "steps back from a wall if enemies within this many steps could take it"),
		wholeParameter(&d.guardRange, "guard_range", 7, 0, 15, "a wall is not guarded if an open front is within this many layers"),
		realParameter(&d.captureCost, "capture_cost", 0, 0, 100, "strength added to every cell of a trail, which favours rich cells over cheap ones"),
		realParameter(&d.waveHold, "wave_hold", 0, 0, 8, "turns of production that a piece holds before it moves to a capped claim"),
		realParameter(&d.patience, "patience", 0, 0, 6, "further turns that a capped claim waits for production before it spreads"),
		realParameter(&d.spill, "spill", 0, 0, 1, "share of its value with which a satisfied capped claim spreads on, uncapped"),
		realParameter(&d.waste, "waste", 0, 0, 100, "strength that a merge may lose to the cap without penalty"),
		wholeParameter(&d.finalTurns, "final_turns", 0, 0, 30, "turns before the limit from which every wall is broken"),
	}
}

// A claimsBot lets each target cell claim the pieces that will attack it. The most
// valuable target claims first. A capped claim stops spreading when it has enough
// strength to capture its cell. An uncapped claim spreads as far as it can.
type claimsBot struct {
	claimsConfig
	view
	trails trails

	// claims are this turn's claims. queue has the claims that are still spreading.
	claims []claim
	queue  heap
	// values has the value of each capped claim.
	values []float64
	// assignments is indexed by cell. assignedCells lists the cells that have an
	// assignment, each after its parent.
	assignments   []assignment
	assignedCells []cell
	// frontDistance is 1 plus a cell's distance from an open front, or 0 if the cell is
	// beyond guardRange.
	frontDistance []uint8
	// incoming is the strength that the orders so far move onto each cell.
	incoming []int16
}

func (d *claimsConfig) newBot(start *world, me tag, _ uint64) bot {
	size := start.size()
	return &claimsBot{
		claimsConfig: *d, view: newView(start, me), trails: newTrails(d, size),
		assignments: make([]assignment, size), assignedCells: make([]cell, 0, size), frontDistance: make([]uint8, size), incoming: make([]int16, size),
	}
}

func (b *claimsBot) move(w *world, orders []order) {
	b.update(w)
	b.findClaims()
	b.spread()
	b.merge(orders)
}
