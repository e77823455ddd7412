package halite

// A terrain is what a cell is to one player.
type terrain uint8

const (
	// wild is neutral, with no enemy beside it.
	wild terrain = iota
	// wall is neutral, has strength, and touches an enemy. Taking it starts a fight.
	wall
	// front is neutral, has no strength, and touches an enemy.
	front
	mine
	hostile
)

// A survey is one player's view of a turn, which every bot starts from.
type survey struct {
	*world
	me      tag
	terrain []terrain
	// foes counts the enemy pieces beside each cell, and menace is the strongest on or beside it.
	foes, menace []uint8
	// pieces are the player's cells, enemies those of all others, and neutrals the rest.
	pieces, enemies, neutrals []cell
	totals                    holdings
}

func newSurvey(start *world, me tag) survey {
	size := start.size()
	return survey{
		me: me, terrain: make([]terrain, size), foes: make([]uint8, size), menace: make([]uint8, size),
		pieces: make([]cell, 0, size), enemies: make([]cell, 0, size), neutrals: make([]cell, 0, size),
	}
}

func (s *survey) look(w *world) {
	s.world = w
	s.totals = holdings{}
	pieces, enemies, neutrals := s.pieces[:0], s.enemies[:0], s.neutrals[:0]
	terrain, foes, menace := s.terrain, s.foes, s.menace
	clear(terrain)
	clear(foes)
	clear(menace)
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
			terrain[c], pieces = mine, append(pieces, cell(c))
		} else {
			terrain[c], enemies, menace[c] = hostile, append(enemies, cell(c)), site.strength
		}
	}
	for _, c := range neutrals {
		if !s.touches(c, hostile) {
			continue
		}
		for _, n := range w.neighbours(c) {
			if terrain[n] == hostile {
				foes[c]++
				menace[c] = max(menace[c], w.sites[n].strength)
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

func (s *survey) strength(c cell) int { return int(s.sites[c].strength) }
func (s *survey) yield(c cell) int    { return int(s.production[c]) }

// grown is a piece's strength after a still turn.
func (s *survey) grown(c cell) int { return min(maxStrength, s.strength(c)+s.yield(c)) }

func (s *survey) touches(c cell, t terrain) bool {
	around := &s.around[c]
	return s.terrain[around[north]] == t || s.terrain[around[east]] == t || s.terrain[around[south]] == t || s.terrain[around[west]] == t
}

// holds reports whether a piece has any strength, and so many turns of its production.
func (s *survey) holds(c cell, turns float64) bool {
	return s.strength(c) > 0 && float64(s.strength(c)) >= min(maxStrength, turns*float64(s.yield(c)))
}

// brings is the strength with which a piece ends an order.
func (s *survey) brings(c cell, o order) int {
	if o == still {
		return s.grown(c)
	}
	return s.strength(c)
}

// inRange reports whether an enemy could hit a cell without breaking a wall.
func (s *survey) inRange(c cell) bool { return s.terrain[c] == front || s.touches(c, front) }

// open reports whether a piece can enter a cell without paying for it.
func (s *survey) open(c cell) bool { return s.sites[c].owner != neutral || s.sites[c].strength == 0 }

type balance struct{ ours, theirs int }

func (b balance) losing() bool { return b.theirs > b.ours }

// strengthNear sums the pieces within some steps of a cell.
func (s *survey) strengthNear(c cell, steps float64) balance {
	var sums [hostile + 1]int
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
	return balance{sums[mine], sums[hostile]}
}

// rival is the strongest player beside a cell.
func (s *survey) rival(c cell) (strongest holding) {
	for _, n := range s.neighbours(c) {
		if total := s.totals[s.sites[n].owner]; s.terrain[n] == hostile && total.strength >= strongest.strength {
			strongest = total
		}
	}
	return strongest
}

func (s *survey) survivors() (count int) {
	for _, total := range s.totals {
		count += min(1, total.cells)
	}
	return count
}

// within reports whether the game has at most so many turns left.
func (s *survey) within(turns float64) bool { return float64(s.turnLimit()-s.turn) <= turns }

// onParity is true of half the cells, as on a chequerboard that flips every
// turn. A piece that keeps moving stays on it.
func (s *survey) onParity(c cell) bool {
	x, y := s.xy(c)
	return (x+y+s.turn)%2 == 0
}

// scramble turns numbers into one that looks random. A bot that takes its
// chances from it plays the same in a rehearsal as in the game.
func scramble(seed uint64, turn int) uint64 {
	x := seed + uint64(turn+1)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
