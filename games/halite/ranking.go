package halite

import (
	"cmp"
	"slices"
)

// A ranking follows the players' fortunes from turn to turn.
type ranking struct {
	// careers are by seat, which is the tag less one.
	careers      []career
	turns, limit int
}

type career struct {
	// lasted counts the frames in which the player had a cell, and is 0 for one that never started.
	lasted int
	// cells is the latest territory, and sum that of all turns.
	cells, sum int
	// shares sums, over all turns, the player's part of all owned cells.
	shares float64
}

func newRanking(start *world) *ranking {
	r := &ranking{careers: make([]career, start.players), limit: start.turnLimit()}
	cells := start.territory()
	for seat := range r.careers {
		r.careers[seat] = career{lasted: min(1, cells[seat+1]), cells: cells[seat+1]}
	}
	return r
}

// scratch marks a player that failed during start-up.
func (r *ranking) scratch(seat int) { r.careers[seat] = career{} }

func (r *ranking) alive(seat int) bool { return r.careers[seat].cells > 0 }

// add notes a turn.
func (r *ranking) add(cells territory) {
	r.turns++
	for seat := range r.careers {
		c := &r.careers[seat]
		c.cells = cells[seat+1]
		c.sum += c.cells
		c.lasted += min(1, c.cells)
	}
	for seat := range r.careers {
		r.careers[seat].shares += r.share(seat)
	}
}

func (r *ranking) share(seat int) float64 {
	owned := 0
	for _, c := range r.careers {
		owned += c.cells
	}
	return float64(r.careers[seat].cells) / float64(max(1, owned))
}

func (r *ranking) survivors() (count int) {
	for _, c := range r.careers {
		count += min(1, c.cells)
	}
	return count
}

func (r *ranking) over() bool { return r.turns >= r.limit || r.survivors() < 2 }

// ranks are by seat, with 1 for the winner. There are no draws.
func (r *ranking) ranks() []int {
	seats := make([]int, len(r.careers))
	for seat := range seats {
		seats[seat] = seat
	}
	slices.SortFunc(seats, func(i, j int) int {
		a, b := r.careers[i], r.careers[j]
		return -cmp.Or(a.lasted-b.lasted, a.cells-b.cells, a.sum-b.sum, i-j)
	})
	ranks := make([]int, len(seats))
	for place, seat := range seats {
		ranks[seat] = place + 1
	}
	return ranks
}

// merit gives each rank an equal band of the range from 0 to 1. Within it, the
// player's mean share of the owned cells counts, as if the last frame stood
// until the turn limit. So a quick win beats a slow one, and a late loss an early one.
func (r *ranking) merit(seat, rank int) float64 {
	shares := r.careers[seat].shares + float64(r.share(seat)*float64(r.limit-r.turns))
	players := len(r.careers)
	return (float64(players-rank) + (shares+1)/float64(r.limit+2)) / float64(players)
}
