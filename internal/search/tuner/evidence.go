package tuner

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/evofarm/evofarm/games"
)

// A MirroredPair is two sets of values that differ from the mean in opposite ways.
type MirroredPair struct {
	Values [2][]float64
	// Fitness is for the caller to fill in. Higher is better.
	Fitness [2]float64
	// offset is the distance of Values[0] from the mean, in spreads.
	offset []float64
}

// Sample draws a mirrored pair from the population.
func (p *Population) Sample(parameters []games.Parameter, random *rand.Rand) MirroredPair {
	var t MirroredPair
	for i, parameter := range parameters {
		offset := random.NormFloat64()
		t.offset = append(t.offset, offset)
		t.Values[0] = append(t.Values[0], axis(parameter).value(p.Mean[i]+offset*p.Spread[i]))
		t.Values[1] = append(t.Values[1], axis(parameter).value(p.Mean[i]-offset*p.Spread[i]))
	}
	return t
}

// Evidence summarises any number of trials. It is made of sums, so its size is fixed and parts
// of it can be joined in any order.
type Evidence struct {
	// Slope sums, for each parameter, the difference in fitness within each pair. Pairs counts the pairs.
	Slope []float64 `cbor:"Slope"`
	Pairs float64   `cbor:"Pairs"`
	// Curvature sums the difference in fitness between pairs far from the mean and pairs near it.
	// Contrasts counts those comparisons.
	Curvature []float64 `cbor:"Bend"`
	Contrasts float64   `cbor:"Contrasts"`
	// Squares sums the squares of both kinds of difference.
	Squares float64 `cbor:"Squares"`
}

// AddBatch adds pairs that were all tried on one seed. The pairs are compared only with each
// other, so the luck of that seed cancels out.
func (e *Evidence) AddBatch(batch []MirroredPair) {
	if len(batch) == 0 {
		return
	}
	e.makeRoom(len(batch[0].offset))
	levels := make([]float64, len(batch))
	for i, pair := range batch {
		levels[i] = (pair.Fitness[0] + pair.Fitness[1]) / 2
	}
	floats.AddConst(-stat.Mean(levels, nil), levels)
	for i, pair := range batch {
		gap := (pair.Fitness[0] - pair.Fitness[1]) / 2
		floats.AddScaled(e.Slope, gap, pair.offset)
		for j, offset := range pair.offset {
			e.Curvature[j] += levels[i] * offset * offset
		}
		e.Squares += gap*gap + levels[i]*levels[i]
	}
	e.Pairs += float64(len(batch))
	e.Contrasts += float64(len(batch) - 1)
}

func (e *Evidence) makeRoom(parameters int) {
	if e.Slope == nil {
		e.Slope = make([]float64, parameters)
		e.Curvature = make([]float64, parameters)
	}
}

func (e *Evidence) add(other Evidence) {
	e.makeRoom(len(other.Slope))
	floats.Add(e.Slope, other.Slope)
	floats.Add(e.Curvature, other.Curvature)
	e.Pairs += other.Pairs
	e.Contrasts += other.Contrasts
	e.Squares += other.Squares
}

// valid reports whether the evidence has the right length, and only finite numbers in range.
func (e *Evidence) valid(parameters int) bool {
	return len(e.Slope) == parameters && len(e.Curvature) == parameters && e.Pairs > 0 && e.Contrasts >= 0 && e.Squares >= 0 &&
		finite(e.Slope) && finite(e.Curvature) && finite([]float64{e.Pairs, e.Contrasts, e.Squares})
}

func finite(numbers []float64) bool {
	return !slices.ContainsFunc(numbers, func(n float64) bool { return math.IsNaN(n) || math.IsInf(n, 0) })
}
