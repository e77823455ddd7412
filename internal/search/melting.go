package search

import (
	"math"
	"time"
)

// A ceiling is the most heat that a cooling of some length can make good. A large answer with a good
// start loses merit too slowly for short trials to see it, and a whole cooling may not win that back.
type ceiling struct {
	Hot    float64       `cbor:"1,keyasint"`
	Length time.Duration `cbor:"2,keyasint"`
}

func ceilingAfter(melted group) ceiling {
	const cut = 4
	return ceiling{Hot: melted.Temperatures.Hot / cut, Length: max(1, melted.Horizon.Length)}
}

// at is higher for a longer cooling, which can rebuild more.
func (c ceiling) at(length time.Duration) float64 {
	if c.Hot == 0 {
		return math.Inf(1)
	}
	return c.Hot * math.Sqrt(max(1, float64(length)/float64(c.Length)))
}

// melts reports whether a group lost much in its first stage, and was still losing fast in its second.
// With time enough for the heat, it would have settled within the first.
func (g group) melts() bool {
	// A loss of fewer temperatures than this may be chance.
	const leastLoss = 20
	if g.Progress < 2.0/stages || len(g.Stages) < 2 {
		return false
	}
	first, second := g.StartMerit-g.Stages[0].Merit, g.Stages[0].Merit-g.Stages[1].Merit
	return first > 0 && second > 0.75*first && first+second > leastLoss*g.Temperatures.Hot
}
