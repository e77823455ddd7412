package tuner

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A shift is how far one problem's best setting is from that of all problems, on each axis.
type shift struct {
	Distance []float64 `cbor:"1,keyasint"`
	// Slope is as in Evidence, for the recent pairs of this problem alone. Squares sums the squares of its terms.
	Slope   []float64 `cbor:"2,keyasint"`
	Squares []float64 `cbor:"3,keyasint"`
}

func (s *shift) fits(axes int) bool {
	return !slices.ContainsFunc([][]float64{s.Distance, s.Slope, s.Squares}, func(numbers []float64) bool { return len(numbers) != axes || !finite(numbers) })
}

// addedTo takes nil for no shift.
func (s *shift) addedTo(places []float64) []float64 {
	places = slices.Clone(places)
	if s != nil {
		floats.Add(places, s.Distance)
	}
	return places
}

// learnShift moves a problem's shift on those axes where its own trials clearly ask for that.
func (s *Study) learnShift(b *Batch) {
	const (
		// A slope is significant at so many standard errors. It then moves the shift by stride spreads.
		significant, stride = 2.3, 0.8
		// Old pairs fade, so that chance does not add up to a clear slope.
		fading = 0.98
	)
	axes := s.axes()
	own := s.Shifts[b.problem]
	if own == nil {
		own = &shift{make([]float64, len(axes)), make([]float64, len(axes)), make([]float64, len(axes))}
		s.Shifts[b.problem] = own
	}
	if len(s.Shifts) < 2 {
		return
	}
	for i, a := range axes {
		for _, pair := range b.pairs {
			term := (pair.Fitness[0] - pair.Fitness[1]) * pair.offset[i]
			own.Slope[i] = fading*own.Slope[i] + term
			own.Squares[i] = fading*own.Squares[i] + term*term
		}
		if math.Abs(own.Slope[i]) > significant*math.Sqrt(own.Squares[i]) {
			mean := s.Population.Mean[i]
			own.Distance[i] = axis(a).confine(mean+own.Distance[i]+math.Copysign(stride*s.Population.Spread[i], own.Slope[i])) - mean
			own.Slope[i], own.Squares[i] = 0, 0
		}
	}
}
