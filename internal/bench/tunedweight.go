package bench

import (
	"math"
	"slices"
	"strconv"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
)

// A tunedWeight is searched on a log scale, with an offset so that 0 is allowed.
type tunedWeight struct {
	configs.Weight
	parameter games.Parameter
	offset    float64
	// event is set for a replication weight.
	event games.Events
}

const (
	// maxFactor is how many times larger or smaller a move or guide weight may become.
	maxFactor = 30
	// replicateOffset lets a replication weight leave 0, and come back to it.
	replicateOffset = 0.5
)

// tunedWeightsOf leaves out a move or guide weight of 0. A weight of 0 gives no scale, and
// often means that something is switched off.
func tunedWeightsOf(config *configs.Config, game string, groups []configs.Group) (tunedWeights []tunedWeight) {
	for _, group := range []configs.Group{configs.Replicate, configs.Moves, configs.Guide} {
		if !slices.Contains(groups, group) {
			continue
		}
		for i, w := range config.WeightsIn(game, group) {
			tuned := tunedWeight{Weight: w, parameter: games.Parameter{Default: w.Value, Min: w.Value / maxFactor, Max: min(w.Value*maxFactor, w.Max), Ratio: true}}
			if group == configs.Replicate {
				tuned.offset = replicateOffset
				tuned.event = 1 << i
				tuned.parameter = games.Parameter{Default: w.Value + tuned.offset, Min: tuned.offset, Max: w.Max + tuned.offset, Ratio: true}
			}
			if tuned.parameter.Min > 0 {
				tunedWeights = append(tunedWeights, tuned)
			}
		}
	}
	return tunedWeights
}

// at returns the weight for one of the parameter's values, to three digits.
func (tuned tunedWeight) at(value float64) configs.Weight {
	w := tuned.Weight
	if value == tuned.parameter.Default {
		return w
	}
	if tuned.offset > 0 {
		value = math.Round(100*(value-tuned.offset)) / 100
	}
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 3, 64), 64)
	w.Value = min(value, w.Max)
	return w
}
