package tuner

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/evofarm/evofarm/games"
)

// Twins are two sets of values that differ from the mean in opposite ways.
type Twins struct {
	Values [2][]float64
	// Fitness is for the caller to fill in. Higher is better.
	Fitness [2]float64
	// offset is the first twin's from the mean, in spreads.
	offset []float64
}

// Breed draws twins from the population.
func (p *Population) Breed(parameters []games.Parameter, random *rand.Rand) Twins {
	var t Twins
	for i, parameter := range parameters {
		offset := random.NormFloat64()
		t.offset = append(t.offset, offset)
		t.Values[0] = append(t.Values[0], axis(parameter).value(p.Mean[i]+offset*p.Spread[i]))
		t.Values[1] = append(t.Values[1], axis(parameter).value(p.Mean[i]-offset*p.Spread[i]))
	}
	return t
}

// Evidence is all that matters of any number of trials. It is made of sums, so
// its size is fixed and parts of it can be joined in any order.
type Evidence struct {
	// Slope sums, for each parameter, how fitness differs between twins, and Pairs counts them.
	Slope []float64 `cbor:"Slope"`
	Pairs float64   `cbor:"Pairs"`
	// Bend sums how it differs between the twins that stray far and those that do
	// not. Contrasts counts those comparisons.
	Bend      []float64 `cbor:"Bend"`
	Contrasts float64   `cbor:"Contrasts"`
	// Squares sums the squares of both kinds of difference.
	Squares float64 `cbor:"Squares"`
}

// Note adds a brood: twins that were all tried on one seed. They are compared
// only with each other, so the luck of that seed cancels out.
func (e *Evidence) Note(brood []Twins) {
	if len(brood) == 0 {
		return
	}
	e.makeRoom(len(brood[0].offset))
	levels := make([]float64, len(brood))
	for i, twins := range brood {
		levels[i] = (twins.Fitness[0] + twins.Fitness[1]) / 2
	}
	floats.AddConst(-stat.Mean(levels, nil), levels)
	for i, twins := range brood {
		gap := (twins.Fitness[0] - twins.Fitness[1]) / 2
		floats.AddScaled(e.Slope, gap, twins.offset)
		for j, offset := range twins.offset {
			e.Bend[j] += levels[i] * offset * offset
		}
		e.Squares += gap*gap + levels[i]*levels[i]
	}
	e.Pairs += float64(len(brood))
	e.Contrasts += float64(len(brood) - 1)
}

func (e *Evidence) makeRoom(parameters int) {
	if e.Slope == nil {
		e.Slope = make([]float64, parameters)
		e.Bend = make([]float64, parameters)
	}
}

func (e *Evidence) add(other Evidence) {
	e.makeRoom(len(other.Slope))
	floats.Add(e.Slope, other.Slope)
	floats.Add(e.Bend, other.Bend)
	e.Pairs += other.Pairs
	e.Contrasts += other.Contrasts
	e.Squares += other.Squares
}

// sound reports whether the evidence is about so many parameters, and can do no harm.
func (e *Evidence) sound(parameters int) bool {
	return len(e.Slope) == parameters && len(e.Bend) == parameters && e.Pairs > 0 && e.Contrasts >= 0 && e.Squares >= 0 &&
		finite(e.Slope) && finite(e.Bend) && finite([]float64{e.Pairs, e.Contrasts, e.Squares})
}

func finite(numbers []float64) bool {
	return !slices.ContainsFunc(numbers, func(n float64) bool { return math.IsNaN(n) || math.IsInf(n, 0) })
}
