package bench

import (
	"math"
	"slices"
	"strconv"

	"github.com/evofarm/evofarm/configs"
	"github.com/evofarm/evofarm/games"
)

// A knob is a weight as the tuner turns it: by ratios, after adding a lift.
type knob struct {
	configs.Weight
	parameter games.Parameter
	lift      float64
	// event is set for a replication weight.
	event games.Events
}

const (
	// reach is how many times larger or smaller a move or guide weight may become.
	reach = 30
	// copiesLift lets a replication weight leave 0, and come back to it.
	copiesLift = 0.5
)

// knobsOf leaves out a move or guide weight of 0. That has no scale to go by, and
// often means that something is switched off.
func knobsOf(config *configs.Config, game string, groups []configs.Group) (knobs []knob) {
	for _, group := range []configs.Group{configs.Replicate, configs.Moves, configs.Guide} {
		if !slices.Contains(groups, group) {
			continue
		}
		for i, w := range config.WeightsIn(game, group) {
			k := knob{Weight: w, parameter: games.Parameter{Default: w.Value, Min: w.Value / reach, Max: min(w.Value*reach, w.Most), Ratio: true}}
			if group == configs.Replicate {
				k.lift = copiesLift
				k.event = 1 << i
				k.parameter = games.Parameter{Default: w.Value + k.lift, Min: k.lift, Max: w.Most + k.lift, Ratio: true}
			}
			if k.parameter.Min > 0 {
				knobs = append(knobs, k)
			}
		}
	}
	return knobs
}

// at returns the weight for one of the parameter's values, to three digits.
func (k knob) at(value float64) configs.Weight {
	w := k.Weight
	if value == k.parameter.Default {
		return w
	}
	if k.lift > 0 {
		value = math.Round(100*(value-k.lift)) / 100
	}
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 3, 64), 64)
	w.Value = min(value, w.Most)
	return w
}
