package halite

// A terrain is what a cell is to one player.
type terrain uint8

const (
	// unclaimed is neutral, with no enemy beside it.
	unclaimed terrain = iota
	// wall is neutral, has strength, and touches an enemy. Taking it starts a fight.
	wall
	// front is neutral, has no strength, and touches an enemy.
	front
	mine
	enemy
)

// A view classifies the cells from one player's side. Every bot updates its view first
// on each turn.
type view struct {
	*world
	me      tag
	terrain []terrain
	// enemyCount counts the enemy pieces beside each cell. maxEnemyStrength is that of the
	// strongest enemy on or beside the cell.
	enemyCount, maxEnemyStrength []uint8
	// pieces are the player's cells, enemies are the other players' cells, and neutrals are
	// the rest.
	pieces, enemies, neutrals []cell
	totals                    totalsByTag
}

func newView(start *world, me tag) view {
	size := start.size()
	return view{
		me: me, terrain: make([]terrain, size), enemyCount: make([]uint8, size), maxEnemyStrength: make([]uint8, size),
		pieces: make([]cell, 0, size), enemies: make([]cell, 0, size), neutrals: make([]cell, 0, size),
	}
}

func (s *view) update(w *world) {
	s.world = w
	s.totals = totalsByTag{}
	pieces := s.pieces[:0]
	enemies := s.enemies[:0]
	neutrals := s.neutrals[:0]
	terrain := s.terrain
	enemyCount := s.enemyCount
	maxEnemyStrength := s.maxEnemyStrength
	clear(terrain)
	clear(enemyCount)
	clear(maxEnemyStrength)
	for c, site := range w.sites {
		if site.owner == neutral {
			neutrals = append(neutrals, cell(c))
			continue
		}
		total := &s.totals[site.owner]
		total.cells++
		total.strength += int(site.strength)
		total.production += int(w.production[c])
		if site.owner == s.me {
			terrain[c] = mine
			pieces = append(pieces, cell(c))
		} else {
			terrain[c] = enemy
			enemies = append(enemies, cell(c))
			maxEnemyStrength[c] = site.strength
		}
	}
	for _, c := range neutrals {
		if !s.touches(c, enemy) {
			continue
		}
		for _, n := range w.neighbours(c) {
			if terrain[n] == enemy {
				enemyCount[c]++
				maxEnemyStrength[c] = max(maxEnemyStrength[c], w.sites[n].strength)
			}
		}
		terrain[c] = wall
		if w.sites[c].strength == 0 {
			terrain[c] = front
		}
	}
	s.pieces = pieces
	s.enemies = enemies
	s.neutrals = neutrals
}

func (s *view) strength(c cell) int     { return int(s.sites[c].strength) }
func (s *view) productionAt(c cell) int { return int(s.production[c]) }

// grownStrength is a piece's strength after a still turn.
func (s *view) grownStrength(c cell) int { return min(maxStrength, s.strength(c)+s.productionAt(c)) }

func (s *view) touches(c cell, t terrain) bool {
	around := &s.around[c]
	return s.terrain[around[north]] == t || s.terrain[around[east]] == t || s.terrain[around[south]] == t || s.terrain[around[west]] == t
}

// hasGrownFor reports whether a piece's strength is above 0, and at least turns times
// its production.
func (s *view) hasGrownFor(c cell, turns float64) bool {
	return s.strength(c) > 0 && float64(s.strength(c)) >= min(maxStrength, turns*float64(s.productionAt(c)))
}

// strengthAfter returns a piece's strength after the order o, before combat.
func (s *view) strengthAfter(c cell, o order) int {
	if o == still {
		return s.grownStrength(c)
	}
	return s.strength(c)
}

// inRange reports whether an enemy could hit a cell without breaking a wall.
func (s *view) inRange(c cell) bool { return s.terrain[c] == front || s.touches(c, front) }

// isFreeToEnter reports whether a cell has no neutral strength.
func (s *view) isFreeToEnter(c cell) bool {
	return s.sites[c].owner != neutral || s.sites[c].strength == 0
}

type balance struct{ ours, theirs int }

func (b balance) losing() bool { return b.theirs > b.ours }

// strengthNear sums the pieces within some steps of a cell.
func (s *view) strengthNear(c cell, steps float64) balance {
	var sums [enemy + 1]int
	x, y := s.xy(c)
	reach := min(int(steps), (min(s.width, s.height)-1)/2)
	for dy := -reach; dy <= reach; dy++ {
		row := wrap(y+dy, s.height) * s.width
		half := reach - max(dy, -dy)
		for dx := -half; dx <= half; dx++ {
			n := row + wrap(x+dx, s.width)
			sums[s.terrain[n]] += int(s.sites[n].strength)
		}
	}
	return balance{sums[mine], sums[enemy]}
}

// strongestEnemyBeside returns the totals of the strongest enemy player beside a cell.
func (s *view) strongestEnemyBeside(c cell) (strongest playerTotals) {
	for _, n := range s.neighbours(c) {
		if total := s.totals[s.sites[n].owner]; s.terrain[n] == enemy && total.strength >= strongest.strength {
			strongest = total
		}
	}
	return strongest
}

func (s *view) survivors() (count int) {
	for _, total := range s.totals {
		count += min(1, total.cells)
	}
	return count
}

// endsWithin reports whether the game has at most the given number of turns left.
func (s *view) endsWithin(turns float64) bool { return float64(s.turnLimit()-s.turn) <= turns }

// onParity is true for half of the cells, in a chequerboard that flips every turn. It
// stays true for a piece that moves on every turn.
func (s *view) onParity(c cell) bool {
	x, y := s.xy(c)
	return (x+y+s.turn)%2 == 0
}

// splitMix hashes a seed and a turn (SplitMix64). A bot that takes its random bits from
// this function plays the same moves in playAhead as in the real game.
func splitMix(seed uint64, turn int) uint64 {
	x := seed + uint64(turn+1)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
