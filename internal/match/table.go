package match

import (
	"cmp"
	"math"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A Table sums up the matches of a series, in whatever order they end.
type Table struct {
	Matches int   `json:"games"`
	Turns   int64 `json:"turns"`
	Bots    []Row `json:"bots"`
}

// A Row is how one entrant did.
type Row struct {
	Name string `json:"name"`
	Record
	// Roles is empty in a game whose seats are alike.
	Roles    []Role `json:"roles,omitempty"`
	Forfeits int    `json:"forfeits"`
	// FirstForfeits has the earliest few.
	FirstForfeits []Forfeit `json:"first_forfeits,omitempty"`
}

// A Role is how an entrant did in one seat.
type Role struct {
	Name string `json:"name"`
	Record
}

// A Record counts some matches. Rates are from 0 to 1.
type Record struct {
	Matches int     `json:"games"`
	Wins    int     `json:"wins"`
	Rate    float64 `json:"win_rate"`
	// Low and High bound Wilson's 95% interval.
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
	MeanRank float64 `json:"mean_rank"`
	ranks    int
}

// A Forfeit is one match that an entrant was thrown out of.
type Forfeit struct {
	Seed uint64 `json:"seed,string"`
	// Seat counts from 1.
	Seat   int    `json:"seat"`
	Reason string `json:"reason"`
}

const forfeitsKept = 3

// NewTable returns the table of a series that has not begun.
func NewTable(s Series) *Table {
	t := &Table{}
	for _, entrant := range s.Entrants {
		row := Row{Name: entrant.Name}
		for _, role := range s.Game.Sport().Roles {
			row.Roles = append(row.Roles, Role{Name: role})
		}
		t.Bots = append(t.Bots, row)
	}
	return t
}

// Add counts a match.
func (t *Table) Add(played Played) {
	t.Matches++
	t.Turns += int64(played.Turns)
	for i := range t.Bots {
		row := &t.Bots[i]
		seat := seatOf(i, played.Number, len(t.Bots))
		standing := played.Standings[seat]
		row.add(standing)
		if seat < len(row.Roles) {
			row.Roles[seat].add(standing)
		}
		if standing.Forfeit != "" {
			row.Forfeits++
			row.FirstForfeits = append(row.FirstForfeits, Forfeit{played.Seed, seat + 1, standing.Forfeit})
			slices.SortFunc(row.FirstForfeits, func(a, b Forfeit) int { return cmp.Compare(a.Seed, b.Seed) })
			row.FirstForfeits = row.FirstForfeits[:min(forfeitsKept, len(row.FirstForfeits))]
		}
	}
}

func (r *Record) add(standing games.Standing) {
	r.Matches++
	r.ranks += standing.Rank
	// A game's rules may rank one player first even if all have forfeited.
	if standing.Rank == 1 && standing.Forfeit == "" {
		r.Wins++
	}
	n := float64(r.Matches)
	r.Rate = float64(r.Wins) / n
	r.MeanRank = float64(r.ranks) / n

	const z = 1.959964
	middle := r.Rate + z*z/(2*n)
	margin := z * math.Sqrt(r.Rate*(1-r.Rate)/n+z*z/(4*n*n))
	r.Low = max(0, (middle-margin)/(1+z*z/n))
	r.High = min(1, (middle+margin)/(1+z*z/n))
}
