package halite

// A claimsDesign has the numbers of ewirkerman's final bot as its defaults.
// Those from captureCost on are ours, and start switched off.
type claimsDesign struct {
	trailLength, trailDecay, cappedDecay, cautionRange        float64
	percentile, neutralBonus, enemyBonus, uncappedDecay       float64
	frontLayers, frontBonus, overflowPenalty                  float64
	hold, checkerboard, secondWaits, attackRatio              float64
	truce, breakRange, breakRatio, wallLayers                 float64
	breachRange, guardRange                                   float64
	captureCost, waveHold, patience, spill, waste, finalTurns float64
}

func (d *claimsDesign) knobs() []knob {
	return []knob{
		whole(&d.trailLength, "trail_length", 6, 1, longestTrail, "most neutral cells in a trail"),
		plain(&d.trailDecay, "trail_decay", 0.9, 0.4, 1, "factor on production for each step along a trail"),
		plain(&d.cappedDecay, "capped_decay", 0.9, 0.4, 1, "factor on a capped claim for each layer"),
		whole(&d.cautionRange, "caution_range", 3, 0, 5, "skips a target if enemies within so many steps could take a cell beside it"),
		plain(&d.percentile, "percentile", 80, 0, 100, "percentile of the capped claims that gives uncapped ones their value"),
		plain(&d.neutralBonus, "neutral_bonus", 0.01, 0, 0.3, "share added to an uncapped claim for each neutral cell beside it"),
		plain(&d.enemyBonus, "enemy_bonus", 0.04, 0, 0.5, "share added to an uncapped claim for each enemy beside it"),
		plain(&d.uncappedDecay, "uncapped_decay", 0.95, 0.5, 1, "factor on an uncapped claim for each layer"),
		whole(&d.frontLayers, "front_layers", 5, 0, 12, "pieces fewer than so many layers from an open front get the bonus"),
		ratio(&d.frontBonus, "front_bonus", 1000, 0.01, 10_000, "value added to their claims"),
		ratio(&d.overflowPenalty, "overflow_penalty", 1000, 1, 10_000, "cost in a merge of each point of strength lost to the cap"),
		plain(&d.hold, "hold", 7, 0, 14, "turns of production that a piece must exceed before it heads for a front"),
		whole(&d.checkerboard, "checkerboard", 1, 0, 1, "1 moves such pieces only on alternate cells"),
		whole(&d.secondWaits, "second_waits", 1, 0, 1, "1 makes the second layer wait when the first attacks"),
		plain(&d.attackRatio, "attack_ratio", 1, 0, 10, "a piece attacks if its strength times the enemies hit exceeds its production times this"),
		whole(&d.truce, "truce", 1, 0, 1, "1 leaves the last wall to an enemy standing, unless the bot leads"),
		whole(&d.breakRange, "break_range", 5, 1, 7, "steps within which strength counts for breaking a wall"),
		ratio(&d.breakRatio, "break_ratio", 2, 0.25, 8, "how many times the enemy's that strength must be, if the bot leads only in strength or production"),
		whole(&d.wallLayers, "wall_layers", 3, 0, 8, "layers that wait behind an unbroken wall"),
		whole(&d.breachRange, "breach_range", 2, 0, 4, "steps back from a wall if enemies within so many steps could take it"),
		whole(&d.guardRange, "guard_range", 7, 0, 15, "a wall is not guarded if an open front is within so many layers"),
		plain(&d.captureCost, "capture_cost", 0, 0, 100, "strength added to every cell of a trail, which favours rich cells over cheap ones"),
		plain(&d.waveHold, "wave_hold", 0, 0, 8, "turns of production that a piece holds before it sets out for a capped claim"),
		plain(&d.patience, "patience", 0, 0, 6, "further turns that a capped claim waits for production before it spreads"),
		plain(&d.spill, "spill", 0, 0, 1, "share of its value with which a satisfied capped claim spreads on, uncapped"),
		plain(&d.waste, "waste", 0, 0, 100, "strength that a merge may lose to the cap without penalty"),
		whole(&d.finalTurns, "final_turns", 0, 0, 30, "turns before the limit from which every wall is broken"),
	}
}

// A claims is a bot whose targets claim its pieces, the most valuable first.
type claims struct {
	claimsDesign
	survey
	trails trails

	// roots are this turn's claims, and queue has those that are still spreading.
	roots []claim
	queue heap
	// values are those of the capped claims.
	values []float64
	// bonds are by cell. bound has the cells that have one, each after its parent.
	bonds []bond
	bound []cell
	// openness is how many layers a cell is from an open front, from 1, or 0 if it is far.
	openness []uint8
	// landing is the strength that the orders so far move onto each cell.
	landing []int16
}

func (d *claimsDesign) newBot(start *world, me tag, _ uint64) bot {
	size := start.size()
	return &claims{
		claimsDesign: *d, survey: newSurvey(start, me), trails: newTrails(d, size),
		bonds: make([]bond, size), bound: make([]cell, 0, size), openness: make([]uint8, size), landing: make([]int16, size),
	}
}

func (b *claims) move(w *world, orders []order) {
	b.look(w)
	b.stake()
	b.spread()
	b.merge(orders)
}
