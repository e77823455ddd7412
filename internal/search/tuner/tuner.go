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

// A Population is a normal distribution of parameter sets, and the trial results so far. Its
// fields are exported only so that it can be stored.
type Population struct {
	// Mean and Spread are on axes that go from 0 to 1.
	Mean   []float64 `cbor:"Mean"`
	Spread []float64 `cbor:"Spread"`
	// Average is the average of the recent means, in which their noise cancels out.
	Average []float64 `cbor:"Average"`
	// Origin has the values that it started from.
	Origin     []float64 `cbor:"Origin"`
	Generation int       `cbor:"Generation"`
	// PairCount counts all pairs so far, and Pending has the results of this generation.
	PairCount float64  `cbor:"Heard"`
	Pending   Evidence `cbor:"Pending"`
	// Costly means that there will be hundreds of trials, and not thousands.
	Costly bool `cbor:"Costly,omitempty"`
}

// A pace says how far the population goes on little evidence.
type pace struct {
	firstSpread float64
	// A generation has at least minPairs.
	minPairs float64
	// Each pair moves the mean by pairRate spreads for each standard deviation of its difference
	// in fitness. The rate is divided by sqrt(1 + PairCount/decayPairs).
	pairRate, decayPairs float64
	// A generation says little about values far from the mean, so maxStride bounds each parameter's move, in spreads.
	maxStride float64
	// Spreads change more slowly than means, since their evidence is weaker.
	spreadRate float64
}

var (
	// This was chosen on synthetic problems of 18 and 36 parameters, with 2,000 to 20,000 trials. A much wider
	// first spread breaks a bot in so many ways at once that all trials are lost.
	cheapTrials = pace{firstSpread: 0.12, minPairs: 16, pairRate: 0.045, decayPairs: 700, maxStride: 0.5, spreadRate: 0.12}
	// This was chosen on synthetic problems of 1 to 12 parameters, with 24 to 400 trials.
	costlyTrials = pace{firstSpread: 0.15, minPairs: 3, pairRate: 0.33, decayPairs: 20, maxStride: 1.5, spreadRate: 0.18}
)

func (p *Population) pace() pace {
	if p.Costly {
		return costlyTrials
	}
	return cheapTrials
}

const (
	maxSpread, minSpread = 0.25, 1e-6
	// A whole number's spread is kept up, in cells, so that its neighbours go on being tried.
	firstCells, minCells = 0.6, 0.35
	// maxRate bounds a generation's learning rate.
	maxRate = 4
	// Average covers about the latest 1/averagedParts of the pairs.
	averagedParts = 6
)

// New returns a population around some values, for trials that are cheap.
func New(parameters []games.Parameter, values []float64) *Population {
	return (&Population{}).around(parameters, values)
}

func (p *Population) around(parameters []games.Parameter, values []float64) *Population {
	p.Origin = slices.Clone(values)
	for i, parameter := range parameters {
		a := axis(parameter)
		p.Mean = append(p.Mean, a.place(values[i]))
		p.Spread = append(p.Spread, max(p.pace().firstSpread, firstCells*a.cell(p.Mean[i])))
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
	return p.Pending.Slope == nil || p.Pending.valid(len(parameters))
}

// Best returns the values that the evidence so far favours.
func (p *Population) Best(parameters []games.Parameter) []float64 {
	values := slices.Clone(p.Origin)
	if p.Generation > 0 {
		for i, parameter := range parameters {
			values[i] = axis(parameter).rounded(p.Average[i], p.Spread[i])
		}
	}
	return values
}

// Learn takes evidence about pairs that were sampled when PairCount was sampledAt. Once there
// are enough pairs, the next generation begins.
func (p *Population) Learn(parameters []games.Parameter, evidence Evidence, sampledAt float64) {
	if !evidence.valid(len(parameters)) {
		return
	}
	// With a generation as large as all the work in flight, no evidence is more than
	// about one generation old. Otherwise hundreds of slots would overshoot.
	inFlight := p.PairCount - sampledAt
	p.PairCount += evidence.Pairs
	p.Pending.add(evidence)
	if p.Pending.Pairs >= max(p.pace().minPairs, inFlight) {
		p.advance(parameters, p.Pending)
		p.Generation++
		p.Pending = Evidence{}
	}
}

// advance follows the natural gradient of fitness, with fitness measured in
// units of its own noise.
func (p *Population) advance(parameters []games.Parameter, e Evidence) {
	// If all trials tie, the spreads grow by this much.
	const widening = 0.1
	pace := p.pace()
	noise := math.Sqrt(e.Squares / (e.Pairs + e.Contrasts))
	rate := min(maxRate, e.Pairs*pace.pairRate/math.Sqrt(1+p.PairCount/pace.decayPairs))
	recent := 1 - math.Pow(1-e.Pairs/p.PairCount, averagedParts)
	for i, parameter := range parameters {
		stride := 0.0
		growth := widening
		if noise > 0 {
			stride = rate * e.Slope[i] / (e.Pairs * noise)
			growth = pace.spreadRate * rate * e.Curvature[i] / (max(1, e.Contrasts) * noise)
		}
		a := axis(parameter)
		p.Mean[i] = a.confine(p.Mean[i] + p.Spread[i]*within(pace.maxStride, stride))
		spread := p.Spread[i] * math.Exp(within(pace.maxStride, growth))
		p.Spread[i] = max(min(spread, maxSpread), minSpread, minCells*a.cell(p.Mean[i]))
		p.Average[i] += recent * (p.Mean[i] - p.Average[i])
	}
}

func within(limit, value float64) float64 { return min(max(value, -limit), limit) }
