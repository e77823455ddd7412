package tuner

import (
	"cmp"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/parameter"
)

// A Study tunes an outside solver's parameters over many problems, with one Population. Its
// fields are exported only so that it can be stored.
type Study struct {
	Build      string                `cbor:"Build"`
	Parameters []parameter.Parameter `cbor:"Parameters"`
	Population *Population           `cbor:"Population"`
	// Shifts are by problem.
	Shifts map[string]*shift `cbor:"Shifts"`
	// History has some of the batches so far.
	History [][]trial `cbor:"History"`
	// Seconds is the time that callers have spent on trials.
	Seconds float64 `cbor:"Seconds"`
}

// A trial's Loss is how far it was behind the best of its batch, as a share of the score.
type trial struct {
	Values []float64 `cbor:"1,keyasint"`
	Loss   float64   `cbor:"2,keyasint"`
}

// BatchSize is how many trials are compared with each other.
const BatchSize = 6

// NewStudy starts from the defaults. Where an earlier study has the same parameter, it starts from that one's best.
func NewStudy(build string, parameters []parameter.Parameter, earlier *Study) *Study {
	s := &Study{Build: build, Parameters: parameters, Shifts: map[string]*shift{}}
	start := parameter.Defaults(parameters)
	if earlier != nil {
		for i, best := range earlier.values(earlier.bestPlaces("")) {
			if p := earlier.Parameters[i]; slices.ContainsFunc(parameters, func(own parameter.Parameter) bool { return reflect.DeepEqual(own, p) }) {
				start[p.Name] = best
			}
		}
	}
	var values []float64
	for _, p := range parameters {
		if p.Kind != parameter.Choice {
			values = append(values, start[p.Name])
		}
		for i := range p.Choices {
			values = append(values, 0.45)
			if i == int(start[p.Name]) {
				values[len(values)-1] = 0.55
			}
		}
	}
	s.Population = (&Population{Costly: true}).around(s.axes(), values)
	return s
}

// IsSound tells a stored study that can be used from a damaged one.
func (s *Study) IsSound() bool {
	if s.Population == nil || s.Shifts == nil || slices.ContainsFunc(s.Parameters, func(p parameter.Parameter) bool { return p.Check() != nil }) {
		return false
	}
	for _, own := range s.Shifts {
		if own == nil || !own.fits(len(s.axes())) {
			return false
		}
	}
	unfit := func(t trial) bool { return len(t.Values) != len(s.Parameters) }
	return s.Population.Fits(s.axes()) && !slices.ContainsFunc(slices.Concat(s.History...), unfit)
}

// axes has one for each number. Choices have no order, so each has an axis of its own, and the highest is taken.
func (s *Study) axes() (all []games.Parameter) {
	for _, p := range s.Parameters {
		all = append(all, axesOf(p)...)
	}
	return all
}

func axesOf(p parameter.Parameter) []games.Parameter {
	if p.Kind == parameter.Choice {
		return slices.Repeat([]games.Parameter{{Max: 1}}, len(p.Choices))
	}
	return []games.Parameter{{Min: p.Min, Max: p.Max, Whole: p.Kind != parameter.Real, Ratio: p.Log}}
}

// byParameter divides numbers that are by axis.
func (s *Study) byParameter(numbers []float64) (parts [][]float64) {
	for _, p := range s.Parameters {
		count := len(axesOf(p))
		parts, numbers = append(parts, numbers[:count]), numbers[count:]
	}
	return parts
}

// values has each parameter's value at some places on the axes.
func (s *Study) values(places []float64) (values []float64) {
	for i, own := range s.byParameter(places) {
		values = append(values, valueAt(s.Parameters[i], own))
	}
	return values
}

func valueAt(p parameter.Parameter, places []float64) float64 {
	if p.Kind == parameter.Choice {
		return float64(slices.Index(places, slices.Max(places)))
	}
	a := axis(axesOf(p)[0])
	value := a.value(places[0])
	switch {
	case math.Abs(places[0]-a.place(p.Default)) < 1e-12:
		return p.Default
	case p.Kind != parameter.Real:
		return value
	}
	// Users read and copy these, so digits far finer than a thousandth of the axis are dropped.
	step := math.Abs(a.value(places[0]+1e-3) - a.value(places[0]-1e-3))
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'f', min(20, max(0, -int(math.Floor(math.Log10(max(step, 1e-20)))))), 64), 64)
	return min(max(value, p.Min), p.Max)
}

func (s *Study) setting(values []float64) parameter.Setting {
	setting := parameter.Setting{}
	for i, p := range s.Parameters {
		setting[p.Name] = values[i]
	}
	return setting
}

// Best is the setting that the evidence favours for a problem or, with "", for all of them.
func (s *Study) Best(problem string) parameter.Setting {
	return s.setting(s.values(s.bestPlaces(problem)))
}

func (s *Study) bestPlaces(problem string) []float64 {
	return s.Shifts[problem].addedTo(s.Population.Average)
}

// Trials counts those that the study has learnt from.
func (s *Study) Trials() int { return s.Population.Trials() }

// CanTune reports whether any parameter is not pinned.
func (s *Study) CanTune(pinned parameter.Setting) bool {
	return slices.ContainsFunc(s.Parameters, func(p parameter.Parameter) bool {
		_, isPinned := pinned[p.Name]
		return !isPinned
	})
}

// A Batch is some settings that are to be tried on one problem, with equal time and from the same start.
type Batch struct {
	Settings [BatchSize]parameter.Setting
	// Merits are for the caller to fill in. Higher is better, and a run with no answer has minus infinity.
	Merits [BatchSize]float64

	problem   string
	pairs     [BatchSize / 2]MirroredPair
	sampledAt float64
}

// Ask draws a batch for a problem. With "", the batch only serves the setting for all problems.
func (s *Study) Ask(problem string, pinned parameter.Setting, random *rand.Rand) *Batch {
	b := &Batch{problem: problem, sampledAt: s.Population.PairCount}
	centre := s.Shifts[problem].addedTo(s.Population.Mean)
	for i, offset := range orthogonalOffsets(len(b.pairs), len(centre), random) {
		for j, own := range s.byParameter(offset) {
			if _, isPinned := pinned[s.Parameters[j].Name]; isPinned {
				clear(own)
			}
		}
		b.pairs[i].offset = offset
		for side, sign := range []float64{1, -1} {
			places := slices.Clone(centre)
			for j := range places {
				places[j] += sign * offset[j] * s.Population.Spread[j]
			}
			b.Settings[2*i+side] = s.setting(s.values(places)).With(pinned)
		}
	}
	return b
}

// Tell learns from a batch. Only the order of its merits counts, so no problem or failure outweighs the others.
func (s *Study) Tell(b *Batch) {
	for i, merit := range b.Merits {
		for _, other := range b.Merits {
			b.pairs[i/2].Fitness[i%2] += float64(cmp.Compare(merit, other))
		}
	}
	s.remember(b)
	var evidence Evidence
	evidence.AddBatch(b.pairs[:])
	s.Population.Learn(s.axes(), evidence, b.sampledAt)
	if b.problem != "" {
		s.learnShift(b)
	}
}

// remember keeps the first batches, whose trials differ most, and the latest.
func (s *Study) remember(b *Batch) {
	const maxBatches = 100
	best := slices.Max(b.Merits[:])
	batch := make([]trial, BatchSize)
	for i, merit := range b.Merits {
		if merit < best {
			batch[i].Loss = 1
		}
		if merit < best && !math.IsInf(merit, -1) {
			batch[i].Loss = (best - merit) / max(math.Abs(best), math.Abs(merit))
		}
		for _, p := range s.Parameters {
			batch[i].Values = append(batch[i].Values, b.Settings[i][p.Name])
		}
	}
	if s.History = append(s.History, batch); len(s.History) > maxBatches {
		s.History = slices.Delete(s.History, maxBatches/2, maxBatches/2+1)
	}
}
