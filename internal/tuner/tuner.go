// Package tuner evolves parameters whose fitness is known only from noisy trials.
//
// It is a separable natural evolution strategy (Schaul, Glasmachers and
// Schmidhuber, 2011) with mirrored sampling. Trials may be made anywhere, in
// batches of any size, and be reported late or never.
package tuner

import (
	"math"
	"slices"

	"github.com/evofarm/evofarm/games"
)

// A Population is a normal distribution of parameter sets, and what has been
// heard about it. Its fields are exported only so that it can be stored.
type Population struct {
	// Mean and Spread are on axes that go from 0 to 1.
	Mean, Spread []float64
	// Average is that of the recent means, in which their noise cancels out.
	Average []float64
	// Origin has the values that it started from.
	Origin     []float64
	Generation int
	// Heard counts all the twins so far, and Pending is about those of this generation.
	Heard   float64
	Pending Evidence
}

var K = struct{ Spread, Rate, Settle, Shrink, Entropy, Gen, Tail, Pull, Cap, Stride float64 }{0.15, 0.04, 500, 0.15, 0.03, 16, 4, 0, 4, 1}

// New returns a population around some values.
func New(parameters []games.Parameter, values []float64) *Population {
	p := &Population{Origin: slices.Clone(values)}
	for i, parameter := range parameters {
		a := axis(parameter)
		p.Mean = append(p.Mean, a.place(values[i]))
		p.Spread = append(p.Spread, max(K.Spread, 0.6*a.cell(p.Mean[i])))
	}
	p.Average = slices.Clone(p.Mean)
	return p
}

// Fits reports whether a stored population can be used with these parameters.
func (p *Population) Fits(parameters []games.Parameter) bool {
	for _, numbers := range [][]float64{p.Mean, p.Spread, p.Average, p.Origin} {
		if len(numbers) != len(parameters) || !finite(numbers) {
			return false
		}
	}
	return p.Pending.Slope == nil || p.Pending.sound(len(parameters))
}

// Best returns the values that the evidence so far favours.
func (p *Population) Best(parameters []games.Parameter) []float64 {
	values := slices.Clone(p.Origin)
	if p.Generation > 0 {
		for i, parameter := range parameters {
			values[i] = axis(parameter).tidy(p.Average[i], p.Spread[i])
		}
	}
	return values
}

// Learn takes evidence about twins that were bred when Heard had the given
// value. Once there is enough, the next generation begins.
func (p *Population) Learn(parameters []games.Parameter, evidence Evidence, bredAt float64) {
	if !evidence.sound(len(parameters)) {
		return
	}
	delay := p.Heard - bredAt
	p.Heard += evidence.Pairs
	p.Pending.add(evidence, 1)
	if p.Pending.Pairs >= max(K.Gen, delay/2) {
		p.advance(parameters)
	}
}

func (p *Population) advance(parameters []games.Parameter) {
	e := p.Pending
	p.Pending = Evidence{}
	p.Generation++
	noise := math.Sqrt(e.Squares / (e.Pairs + e.Contrasts))
	youth := 1 / math.Sqrt(1+p.Heard/K.Settle)
	pace := min(K.Cap, K.Rate*youth*e.Pairs)
	recent := 1 - math.Pow(1-e.Pairs/p.Heard, K.Tail)
	for i, parameter := range parameters {
		a := axis(parameter)
		var slope, bend float64
		if noise > 0 {
			slope, bend = e.Slope[i]/(e.Pairs*noise), e.Bend[i]/(max(1, e.Contrasts)*noise)
		}
		step := pace * slope
		p.Mean[i] += K.Pull * pace * youth * (a.place(p.Origin[i]) - p.Mean[i])
		p.Mean[i] = a.confine(p.Mean[i] + p.Spread[i]*min(max(step, -K.Stride), K.Stride))
		p.Spread[i] *= math.Exp(min(max(K.Shrink*pace*(bend+K.Entropy*youth), -0.5), 0.5))
		p.Spread[i] = max(min(p.Spread[i], 0.25), 1e-6, 0.35*a.cell(p.Mean[i]))
		p.Average[i] += recent * (p.Mean[i] - p.Average[i])
	}
}
