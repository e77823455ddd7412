package tuner

import (
	"math"

	"github.com/evofarm/evofarm/games"
)

// An axis lays a parameter's range out from 0 to 1. A whole number has a cell
// of its own there, so the two at the ends are as likely as any other.
type axis games.Parameter

func (a axis) warp(value float64) float64 {
	if a.Ratio {
		return math.Log(value)
	}
	return value
}

func (a axis) ends() (low, width float64) {
	margin := 0.0
	if a.Whole {
		margin = 0.5
	}
	low = a.warp(a.Min - margin)
	return low, a.warp(a.Max+margin) - low
}

func (a axis) place(value float64) float64 {
	low, width := a.ends()
	if width == 0 {
		return 0
	}
	return (a.warp(value) - low) / width
}

// value returns the allowed value at a place, which may be beyond the ends.
func (a axis) value(place float64) float64 {
	low, width := a.ends()
	value := low + place*width
	if a.Ratio {
		value = math.Exp(value)
	}
	return games.Parameter(a).Nearest(value)
}

// confine keeps a place within the parameter's range.
func (a axis) confine(place float64) float64 {
	return min(max(place, a.place(a.Min)), a.place(a.Max))
}

// cell is the width of the whole number at a place, and 0 if any number will do.
func (a axis) cell(place float64) float64 {
	if !a.Whole {
		return 0
	}
	value := a.value(place)
	return a.place(value+0.5) - a.place(value-0.5)
}

// rounded drops the digits of a value that are far finer than a spread.
func (a axis) rounded(place, spread float64) float64 {
	value := a.value(place)
	step := a.value(place+spread) - a.value(place-spread)
	if a.Whole || step == 0 {
		return value
	}
	digits := 2 - int(math.Floor(math.Log10(step)))
	if digits < 0 {
		return games.Parameter(a).Nearest(math.Round(value))
	}
	return games.Parameter(a).Nearest(math.Round(value*math.Pow10(digits)) / math.Pow10(digits))
}
