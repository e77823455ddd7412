package halite

import (
	"math"
	"slices"
)

// A tag is a player's number, from 1.
type tag = uint8

const (
	neutral tag = 0

	minPlayers = 2
	maxPlayers = 6
)

// A site is what a cell holds.
type site struct {
	owner    tag
	strength uint8
}

// A world is the map on one turn, which is all that a player is told.
type world struct {
	grid
	players    int
	production []uint8
	sites      []site
	// turn counts the turns that have been played.
	turn int
}

// clone copies the sites, and shares the parts that never change.
func (w *world) clone() *world {
	clone := *w
	clone.sites = slices.Clone(w.sites)
	return &clone
}

func (w *world) turnLimit() int { return int(10 * math.Sqrt(float64(w.size()))) }

// eject makes a player's cells neutral. They keep their strength.
func (w *world) eject(player tag) {
	for c := range w.sites {
		if w.sites[c].owner == player {
			w.sites[c].owner = neutral
		}
	}
}

// playerTotals sums one player's cells.
type playerTotals struct{ cells, strength, production int }

// totalsByTag is indexed by tag.
type totalsByTag [maxPlayers + 1]playerTotals

func (w *world) sumByPlayer() (all totalsByTag) {
	for c, s := range w.sites {
		if s.owner != neutral {
			h := &all[s.owner]
			h.cells++
			h.strength += int(s.strength)
			h.production += int(w.production[c])
		}
	}
	return all
}

// territory counts cells by tag. It leaves out the neutral ones.
type territory [maxPlayers + 1]int

func (w *world) territory() (cells territory) {
	for player, h := range w.sumByPlayer() {
		cells[player] = h.cells
	}
	return cells
}
