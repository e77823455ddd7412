package halite

import "slices"

// A purpose is what a claim's pieces should do.
type purpose uint8

const (
	// capture is the purpose of a capped claim. All others are uncapped.
	capture purpose = iota
	fight
	breakWall
	guardWall
	// reinforce is the purpose of a capture claim that has enough strength and keeps
	// spreading.
	reinforce
)

// A claim spreads from a neutral cell, its root, through the bot's territory.
type claim struct {
	root    cell
	purpose purpose
	// value is the claim's priority for taking its next layer.
	value float64
	// layer is the outermost layer so far. Its cells are assignedCells[from:to].
	layer, from, to int
	// gathered is the strength that would reach the root, and production that of the layers so far.
	gathered, production int
	// launch is the layer that moves this turn, or 0 if all layers wait.
	launch int
	// capped counts the layers of a reinforcing claim that belong to its capture.
	capped int
	// breached means that the enemy could take the wall at the root.
	breached bool
}

// findClaims creates this turn's claims.
func (b *claimsBot) findClaims() {
	b.claims = b.claims[:0]
	b.values = b.values[:0]
	b.measureFrontDistance()
	for _, c := range b.neutrals {
		if b.terrain[c] == unclaimed && b.touches(c, mine) && !b.contested(c) {
			// Even a cell without production is territory, so its value is above 0.
			value := max(1e-4, b.trails.value(&b.view, c))
			b.claims = append(b.claims, claim{root: c, value: value})
			b.values = append(b.values, value)
		}
	}
	base := 0.0
	for _, c := range b.neutrals {
		if b.terrain[c] == unclaimed || b.terrain[c] == wall && !b.touches(c, mine) {
			continue
		}
		if base == 0 {
			base = b.baseValue()
		}
		claim := claim{root: c, purpose: fight, value: base * b.claimFactor(c)}
		if b.terrain[c] == wall {
			if b.nearOpenFront(c) && !b.endsWithin(b.finalTurns) {
				continue
			}
			claim.purpose = breakWall
			if !b.shouldBreakWall(c) {
				claim.purpose = guardWall
				claim.breached = b.strengthNear(c, b.breachRange).theirs > b.strength(c)
			}
		}
		b.claims = append(b.claims, claim)
	}
}

// baseValue returns the value of an uncapped claim: a percentile of the capped claims'
// values. This balances fighting and expanding on both rich and poor maps.
func (b *claimsBot) baseValue() float64 {
	if len(b.values) == 0 {
		return 1
	}
	slices.Sort(b.values)
	return b.values[int(b.percentile/100*float64(len(b.values)-1))]
}

// claimFactor multiplies an uncapped claim's value. The last two factors only break
// ties.
func (b *claimsBot) claimFactor(c cell) float64 {
	neutrals := 0
	strength := 0
	for _, n := range b.neighbours(c) {
		if b.terrain[n] == enemy {
			strength += b.strength(n)
		} else if b.terrain[n] != mine {
			neutrals++
		}
	}
	neighbourBonus := 1 + float64(b.neutralBonus*float64(neutrals)) + float64(b.enemyBonus*float64(b.enemyCount[c]))
	return neighbourBonus * (1 + float64(strength)/1_020_000) * (1 + float64(b.productionAt(c))/200_000)
}

// contested reports whether nearby enemies could take a neutral cell beside a target.
func (b *claimsBot) contested(c cell) bool {
	weakest := maxStrength * maxStrength
	for _, n := range b.neighbours(c) {
		if b.terrain[n] != mine && b.strength(n) > 0 {
			weakest = min(weakest, b.strength(n))
		}
	}
	return b.strengthNear(c, b.cautionRange).theirs > weakest
}

// shouldBreakWall reports whether to capture the wall at c, which starts a fight.
func (b *claimsBot) shouldBreakWall(c cell) bool {
	own := b.totals[b.me]
	rival := b.strongestEnemyBeside(c)
	stronger := own.strength > rival.strength
	richer := own.production > rival.production
	if b.truce == 0 || stronger && richer || b.endsWithin(b.finalTurns) {
		return true
	}
	if !stronger && !richer {
		return false
	}
	near := b.strengthNear(c, b.breakRange)
	return float64(near.ours-b.strength(c)) > b.breakRatio*float64(near.theirs)
}

// measureFrontDistance searches outwards from the open fronts, as far as guardRange.
func (b *claimsBot) measureFrontDistance() {
	clear(b.frontDistance)
	queue := b.assignedCells[:0]
	for _, c := range b.neutrals {
		if b.terrain[c] == front {
			b.frontDistance[c] = 1
			queue = append(queue, c)
		}
	}
	for i := 0; i < len(queue) && float64(b.frontDistance[queue[i]]) < b.guardRange; i++ {
		for _, n := range b.neighbours(queue[i]) {
			if b.frontDistance[n] == 0 && b.passable(n) {
				b.frontDistance[n] = b.frontDistance[queue[i]] + 1
				queue = append(queue, n)
			}
		}
	}
}

func (b *claimsBot) nearOpenFront(c cell) bool {
	return slices.ContainsFunc(b.neighbours(c), func(n cell) bool { return b.terrain[n] == mine && b.frontDistance[n] > 0 })
}

// passable reports whether claims spread through a cell.
func (b *claimsBot) passable(c cell) bool {
	return b.terrain[c] == mine || b.terrain[c] == unclaimed && b.sites[c].strength == 0
}
