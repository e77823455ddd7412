package tuner

import (
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/evofarm/evofarm/internal/parameter"
)

// A Finding is what a study knows of one parameter.
type Finding struct {
	Name    string `json:"name"`
	Default string `json:"default"`
	Best    string `json:"best"`
	// Likely has the values that the evidence has not ruled out: about two trials in three are among them.
	Likely string `json:"likely"`
	// Importance is the parameter's share of the effects that are clear, from 0 to 1.
	Importance float64 `json:"importance"`
	// Pinned means that Best is from the config.
	Pinned bool `json:"pinned,omitempty"`
}

// Findings are for all problems together.
func (s *Study) Findings(pinned parameter.Setting) (all []Finding) {
	best := s.Best("").With(pinned)
	places, spreads := s.byParameter(s.bestPlaces("")), s.byParameter(s.Population.Spread)
	// Chance passes this effect about once in twenty times.
	const clear = 3
	importances := make([]float64, len(s.Parameters))
	for i := range importances {
		importances[i] = max(0, s.effect(i)-clear)
	}
	for i, p := range s.Parameters {
		f := Finding{Name: p.Name, Default: p.Text(p.Default), Best: p.Text(best[p.Name]), Importance: importances[i] / max(1, floats.Sum(importances))}
		if _, f.Pinned = pinned[p.Name]; !f.Pinned {
			f.Likely = likely(p, places[i], spreads[i])
		}
		all = append(all, f)
	}
	return all
}

func likely(p parameter.Parameter, places, spreads []float64) string {
	if p.Kind == parameter.Choice {
		var near []string
		for i, choice := range p.Choices {
			if places[i]+spreads[i] >= slices.Max(places) {
				near = append(near, choice)
			}
		}
		return strings.Join(near, ", ")
	}
	low, high := valueAt(p, []float64{places[0] - spreads[0]}), valueAt(p, []float64{places[0] + spreads[0]})
	if low == high {
		return p.Text(low)
	}
	return p.Text(low) + " to " + p.Text(high)
}

// effect fits the trials' ranks to a parabola in one parameter, or to a level for each choice. It returns
// how much of their variance this explains, where 1 is what chance would.
func (s *Study) effect(index int) float64 {
	p := s.Parameters[index]
	features := []func(value float64) float64{
		func(value float64) float64 { return axis(axesOf(p)[0]).place(value) },
		func(value float64) float64 { place := axis(axesOf(p)[0]).place(value); return place * place },
	}
	if p.Kind == parameter.Choice {
		features = nil
		for choice := range p.Choices[1:] {
			features = append(features, func(value float64) float64 {
				if int(value) == choice {
					return 1
				}
				return 0
			})
		}
	}
	ranks := s.withinBatches(func(t trial) float64 { return t.Rank })
	total := floats.Dot(ranks, ranks)
	if total == 0 {
		return 0
	}
	// Each feature counts for what the earlier ones have not explained.
	var basis [][]float64
	explained := 0.0
	for _, feature := range features {
		column := s.withinBatches(func(t trial) float64 { return feature(t.Values[index]) })
		if makeOrthonormal(column, basis) {
			basis = append(basis, column)
			explained += floats.Dot(column, ranks) * floats.Dot(column, ranks)
		}
	}
	return explained / float64(max(1, len(basis))) / (total / float64(len(ranks)-len(s.History)))
}

// withinBatches has a number for each trial, less the mean of its batch.
func (s *Study) withinBatches(of func(trial) float64) (all []float64) {
	for _, batch := range s.History {
		numbers := make([]float64, len(batch))
		for i, t := range batch {
			numbers[i] = of(t)
		}
		floats.AddConst(-stat.Mean(numbers, nil), numbers)
		all = append(all, numbers...)
	}
	return all
}
