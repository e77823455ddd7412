package halite

import "slices"

// A purpose is what a claim wants of its pieces.
type purpose uint8

const (
	// capture is the purpose of a capped claim. All others are uncapped.
	capture purpose = iota
	fight
	breakWall
	guardWall
	// reinforce is what a satisfied capture spreads on as.
	reinforce
)

// A claim spreads from a neutral cell, its root, through the bot's territory.
type claim struct {
	root    cell
	purpose purpose
	// value is that of the next layer.
	value float64
	// layer is the outermost so far, whose cells are bound[from:to].
	layer, from, to int
	// gathered is the strength that would reach the root, and production that of the layers so far.
	gathered, production int
	// launch is the layer that sets out to capture, or 0 while all wait.
	launch int
	// capped counts the layers of a reinforcing claim that belong to its capture.
	capped int
	// breached means that the enemy could take the wall at the root.
	breached bool
}

// stake finds the turn's claims.
func (b *claims) stake() {
	b.roots = b.roots[:0]
	b.values = b.values[:0]
	b.measureOpenness()
	for _, c := range b.neutrals {
		if b.terrain[c] == wild && b.touches(c, mine) && !b.contested(c) {
			// Even a barren cell is territory.
			value := max(1e-4, b.trails.value(&b.survey, c))
			b.roots = append(b.roots, claim{root: c, value: value})
			b.values = append(b.values, value)
		}
	}
	base := 0.0
	for _, c := range b.neutrals {
		if b.terrain[c] == wild || b.terrain[c] == wall && !b.touches(c, mine) {
			continue
		}
		if base == 0 {
			base = b.baseValue()
		}
		claim := claim{root: c, purpose: fight, value: base * b.appeal(c)}
		if b.terrain[c] == wall {
			if b.nearOpenFront(c) && !b.within(b.finalTurns) {
				continue
			}
			claim.purpose = breakWall
			if !b.breaks(c) {
				claim.purpose, claim.breached = guardWall, b.strengthNear(c, b.breachRange).theirs > b.strength(c)
			}
		}
		b.roots = append(b.roots, claim)
	}
}

// baseValue keeps fighting and expanding in balance, on rich and poor maps alike.
func (b *claims) baseValue() float64 {
	if len(b.values) == 0 {
		return 1
	}
	slices.Sort(b.values)
	return b.values[int(b.percentile/100*float64(len(b.values)-1))]
}

// appeal is the factor on an uncapped claim. Its last two terms only break ties.
func (b *claims) appeal(c cell) float64 {
	neutrals, strength := 0, 0
	for _, n := range b.neighbours(c) {
		if b.terrain[n] == hostile {
			strength += b.strength(n)
		} else if b.terrain[n] != mine {
			neutrals++
		}
	}
	company := 1 + float64(b.neutralBonus*float64(neutrals)) + float64(b.enemyBonus*float64(b.foes[c]))
	return company * (1 + float64(strength)/1_020_000) * (1 + float64(b.yield(c))/200_000)
}

// contested reports whether nearby enemies could take a neutral cell beside a target.
func (b *claims) contested(c cell) bool {
	weakest := maxStrength * maxStrength
	for _, n := range b.neighbours(c) {
		if b.terrain[n] != mine && b.strength(n) > 0 {
			weakest = min(weakest, b.strength(n))
		}
	}
	return b.strengthNear(c, b.cautionRange).theirs > weakest
}

// breaks decides whether to end the truce at a wall.
func (b *claims) breaks(c cell) bool {
	own := b.totals[b.me]
	rival := b.rival(c)
	stronger, richer := own.strength > rival.strength, own.production > rival.production
	if b.truce == 0 || stronger && richer || b.within(b.finalTurns) {
		return true
	}
	if !stronger && !richer {
		return false
	}
	near := b.strengthNear(c, b.breakRange)
	return float64(near.ours-b.strength(c)) > b.breakRatio*float64(near.theirs)
}

// measureOpenness searches outwards from the open fronts, as far as guardRange.
func (b *claims) measureOpenness() {
	clear(b.openness)
	queue := b.bound[:0]
	for _, c := range b.neutrals {
		if b.terrain[c] == front {
			b.openness[c], queue = 1, append(queue, c)
		}
	}
	for i := 0; i < len(queue) && float64(b.openness[queue[i]]) < b.guardRange; i++ {
		for _, n := range b.neighbours(queue[i]) {
			if b.openness[n] == 0 && b.passable(n) {
				b.openness[n], queue = b.openness[queue[i]]+1, append(queue, n)
			}
		}
	}
}

func (b *claims) nearOpenFront(c cell) bool {
	return slices.ContainsFunc(b.neighbours(c), func(n cell) bool { return b.terrain[n] == mine && b.openness[n] > 0 })
}

// passable reports whether claims spread through a cell.
func (b *claims) passable(c cell) bool {
	return b.terrain[c] == mine || b.terrain[c] == wild && b.sites[c].strength == 0
}
