package coordinator

import (
	"slices"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/population"
)

const mostBins = 24

// A Spread describes a population. Its scores are the search's claims.
type Spread struct {
	Members  int `json:"members"`
	Unscored int `json:"unscored"`
	Niches   int `json:"niches"`
	// Bins are of one width, and go from the lowest score to the highest.
	Bins []Bin `json:"bins"`
}

// A Bin counts the members that score From to To, both included.
type Bin struct {
	From    string `json:"from"`
	To      string `json:"to"`
	Members int    `json:"members"`
}

func spreadOf(game games.Info, members population.Population) Spread {
	var scores []int64
	niches := map[uint64]bool{}
	for i := range members {
		niches[members[i].Niche] = true
		if members[i].Score != nil {
			scores = append(scores, *members[i].Score)
		}
	}
	spread := Spread{Members: len(members), Unscored: len(members) - len(scores), Niches: len(niches), Bins: []Bin{}}
	if len(scores) == 0 {
		return spread
	}
	lowest := slices.Min(scores)
	reach := distance(lowest, slices.Max(scores))
	width := reach/mostBins + 1
	for i := range reach/width + 1 {
		// The sums wrap round, and so are right although their terms may not fit.
		from := lowest + int64(i*width)
		to := from + int64(min(width-1, reach-i*width))
		spread.Bins = append(spread.Bins, Bin{From: game.FormatScore(from), To: game.FormatScore(to)})
	}
	for _, score := range scores {
		spread.Bins[distance(lowest, score)/width].Members++
	}
	return spread
}
