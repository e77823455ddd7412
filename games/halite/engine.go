package halite

import "math/bits"

// An engine resolves turns without allocating. It keeps no state between turns.
type engine struct {
	// landed is each player's strength on each cell after the moves, before the cap.
	landed [][8]uint16
	// present has a bit for each player with a piece on the cell, even one of strength 0.
	present []uint8
}

func newEngine(cells int) *engine {
	return &engine{landed: make([][8]uint16, cells), present: make([]uint8, cells)}
}

// step plays a turn. orders has an entry for each cell. The orders of neutral cells are
// ignored.
func (e *engine) step(w *world, orders []order) territory {
	e.move(w, orders)
	cells := e.fight(w)
	clear(e.landed)
	clear(e.present)
	w.turn++
	return cells
}

// move takes the pieces off the map and sums them in e.landed. Only neutral strength
// stays on the map.
func (e *engine) move(w *world, orders []order) {
	for c, s := range w.sites {
		if s.owner == neutral {
			continue
		}
		to := cell(c)
		strength := uint16(s.strength)
		if o := orders[c]; o == still {
			strength += uint16(w.production[c])
		} else if o <= west {
			to = w.around[c][o]
		}
		player := s.owner & 7
		e.landed[to][player] += strength
		e.present[to] |= 1 << player
		e.present[c] |= 1 << player
		w.sites[c] = site{}
	}
}

// fight resolves combat, and puts the surviving pieces back on the map.
func (e *engine) fight(w *world) (cells territory) {
	present := e.present
	for c, here := range present {
		if here == 0 {
			continue
		}
		around := &w.around[c]
		near := here | present[around[north]] | present[around[east]] | present[around[south]] | present[around[west]]
		if alone := near&(near-1) == 0; alone && w.sites[c].strength == 0 {
			player := tag(bits.TrailingZeros8(here))
			w.sites[c] = site{player, uint8(e.piece(cell(c), player))}
		} else {
			w.sites[c] = e.survivor(around, near, int(w.sites[c].strength))
		}
		cells[w.sites[c].owner]++
	}
	cells[neutral] = 0
	return cells
}

// survivor resolves a cell whose pieces are all in combat. near has a bit for each
// player on or beside the cell, and defence is the cell's neutral strength.
func (e *engine) survivor(around *[5]cell, near uint8, defence int) site {
	left := defence
	for here := e.present[around[still]]; here != 0; here &= here - 1 {
		player := tag(bits.TrailingZeros8(here))
		strength := e.piece(around[still], player)
		damage := defence
		for enemies := near &^ (1 << player); enemies != 0; enemies &= enemies - 1 {
			for _, c := range around {
				damage += e.piece(c, tag(bits.TrailingZeros8(enemies)))
			}
		}
		// At most one piece on a cell can survive, so return the first survivor.
		if strength > damage {
			return site{player, uint8(strength - damage)}
		}
		left -= strength
	}
	return site{neutral, uint8(max(0, left))}
}

func (e *engine) piece(c cell, player tag) int { return min(int(e.landed[c][player&7]), maxStrength) }
