package games

import (
	"context"
	"math"
)

// Tunable is a Problem whose answer is a set of numbers, such as the thresholds
// of a bot. Values are always in the order of Parameters.
type Tunable interface {
	// Parameters always returns the same list.
	Parameters() []Parameter
	// Try rates values by one trial, and may be called concurrently. Higher is
	// better, whatever the game's Direction. The result depends only on the trial.
	Try(ctx context.Context, trial Trial) (fitness float64, err error)
	// Answer turns values into what Problem.Judge reads.
	Answer(values []float64) []byte
	// Values undoes Answer.
	Values(answer []byte) ([]float64, error)
}

// A Parameter is one number of a Tunable problem or a Bot.
type Parameter struct {
	// Name is lower-case letters, digits and underscores.
	Name string
	// Default is where tuning starts. It is within Min and Max, which are allowed too.
	Default, Min, Max float64
	// Whole allows only whole numbers. A switch is a whole number from 0 to 1.
	Whole bool
	// Ratio means that doubling is the same size of change anywhere in the range,
	// which is then above zero.
	Ratio bool
	// Help is one line.
	Help string
}

// Nearest returns the allowed value that is closest to v.
func (p Parameter) Nearest(v float64) float64 {
	if p.Whole {
		v = math.Round(v)
	}
	return min(max(v, p.Min), p.Max)
}

// Defaults returns the default value of each parameter.
func Defaults(parameters []Parameter) []float64 {
	values := make([]float64, len(parameters))
	for i, parameter := range parameters {
		values[i] = parameter.Default
	}
	return values
}

// A Trial is one noisy measurement of some values.
type Trial struct {
	Values []float64
	// Seed decides every random choice of the trial. Values that are to be compared get the same seeds.
	Seed uint64
	// Champion, unless nil, has earlier values to play against, in place of the
	// problem's own opponents. A problem that has no opponents ignores it.
	Champion []float64
}
