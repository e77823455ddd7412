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

// A baseline is the merit of a group's best annealer as some stage began.
type baseline struct {
	Stage int     `cbor:"1,keyasint"`
	Merit float64 `cbor:"2,keyasint"`
}

func (j *annealJob) markBaseline(g *group) {
	if g.Baseline != nil || !isMultiple(g.Progress, 1) {
		return
	}
	g.Baseline = &baseline{Stage: int(g.Progress * stages), Merit: math.Inf(-1)}
	for _, a := range j.annealers {
		g.Baseline.Merit = max(g.Baseline.Merit, a.plainMerit()-g.Penalty.First*a.violation())
	}
}

// melts reports whether a group has lost much in two stages, and was still losing fast in the second.
// With time enough for the heat, it would have settled within the first.
func (g group) melts() bool {
	// A loss of fewer temperatures than this may be chance.
	const leastLoss = 20
	b := g.Baseline
	if b == nil || b.Stage < 0 || b.Stage+2 > min(len(g.Stages), int(g.Progress*stages)) {
		return false
	}
	first, second := b.Merit-g.Stages[b.Stage].Merit, g.Stages[b.Stage].Merit-g.Stages[b.Stage+1].Merit
	return first > 0 && second > 0.75*first && first+second > leastLoss*g.Temperatures.Hot
}
