package halite

import (
	"cmp"
	"slices"
)

// A ranking tracks the players' territory from turn to turn, to rank them.
type ranking struct {
	// records is indexed by seat, which is the tag minus one.
	records      []playerRecord
	turns, limit int
}

type playerRecord struct {
	// framesAlive counts the frames in which the player had a cell, and is 0 for one that never started.
	framesAlive int
	// cells is the current territory. sum is the territory summed over all turns.
	cells, sum int
	// shares sums, over all turns, the player's part of all owned cells.
	shares float64
}

func newRanking(start *world) *ranking {
	r := &ranking{records: make([]playerRecord, start.players), limit: start.turnLimit()}
	cells := start.territory()
	for seat := range r.records {
		r.records[seat] = playerRecord{framesAlive: min(1, cells[seat+1]), cells: cells[seat+1]}
	}
	return r
}

// markFailedStart marks a player that failed during start-up.
func (r *ranking) markFailedStart(seat int) { r.records[seat] = playerRecord{} }

func (r *ranking) alive(seat int) bool { return r.records[seat].cells > 0 }

// add records the territory after a turn.
func (r *ranking) add(cells territory) {
	r.turns++
	for seat := range r.records {
		c := &r.records[seat]
		c.cells = cells[seat+1]
		c.sum += c.cells
		c.framesAlive += min(1, c.cells)
	}
	for seat := range r.records {
		r.records[seat].shares += r.share(seat)
	}
}

func (r *ranking) share(seat int) float64 {
	owned := 0
	for _, c := range r.records {
		owned += c.cells
	}
	return float64(r.records[seat].cells) / float64(max(1, owned))
}

func (r *ranking) survivors() (count int) {
	for _, c := range r.records {
		count += min(1, c.cells)
	}
	return count
}

func (r *ranking) over() bool { return r.turns >= r.limit || r.survivors() < 2 }

// ranks returns each seat's rank, with 1 for the winner. There are no draws.
func (r *ranking) ranks() []int {
	seats := make([]int, len(r.records))
	for seat := range seats {
		seats[seat] = seat
	}
	slices.SortFunc(seats, func(i, j int) int {
		a, b := r.records[i], r.records[j]
		return -cmp.Or(a.framesAlive-b.framesAlive, a.cells-b.cells, a.sum-b.sum, i-j)
	})
	ranks := make([]int, len(seats))
	for place, seat := range seats {
		ranks[seat] = place + 1
	}
	return ranks
}

// fitness returns a value from 0 to 1, in which each rank has an equal band. The
// position in the band is the player's mean share of the owned cells, with the last
// frame repeated up to the turn limit. So a quick win beats a slow win, and a late loss
// beats an early loss.
func (r *ranking) fitness(seat, rank int) float64 {
	shares := r.records[seat].shares + float64(r.share(seat)*float64(r.limit-r.turns))
	players := len(r.records)
	return (float64(players-rank) + (shares+1)/float64(r.limit+2)) / float64(players)
}
