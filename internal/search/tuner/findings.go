package tuner

import (
	"math"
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

// Snapshot returns a copy of all that Findings and Plots need.
func (s *Study) Snapshot() *Study {
	population := &Population{Average: slices.Clone(s.Population.Average), Spread: slices.Clone(s.Population.Spread)}
	return &Study{Parameters: s.Parameters, Population: population, History: slices.Clone(s.History)}
}

// Findings are for all problems together.
func (s *Study) Findings(pinned parameter.Setting) (all []Finding) {
	best := s.Best("").With(pinned)
	places, spreads := s.byParameter(s.bestPlaces("")), s.byParameter(s.Population.Spread)
	importances := s.importances()
	for i, p := range s.Parameters {
		f := Finding{Name: p.Name, Default: p.Text(p.Default), Best: p.Text(best[p.Name]), Importance: importances[i]}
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
	low, high := likelyEnds(p, places[0], spreads[0])
	if low == high {
		return p.Text(low)
	}
	return p.Text(low) + " to " + p.Text(high)
}

func likelyEnds(p parameter.Parameter, place, spread float64) (low, high float64) {
	return valueAt(p, []float64{place - spread}), valueAt(p, []float64{place + spread})
}

// importances fits the trials' losses to the parameters, one after another, with the one that explains most first.
func (s *Study) importances() []float64 {
	// Chance seldom explains so many times the variance of one trial.
	const significant = 8
	explained := make([]float64, len(s.Parameters))
	rest := s.withinBatches(func(t trial) float64 { return t.Loss })
	var basis [][]float64
	for range s.Parameters {
		var chosen int
		var most float64
		var added [][]float64
		for i := range s.Parameters {
			if columns, sum := s.fit(i, rest, basis); sum > most && explained[i] == 0 {
				chosen, most, added = i, sum, columns
			}
		}
		freedom := len(rest) - len(s.History) - len(basis) - len(added)
		if most == 0 || most*float64(freedom) <= significant*(floats.Dot(rest, rest)-most) {
			break
		}
		for _, column := range added {
			floats.AddScaled(rest, -floats.Dot(rest, column), column)
		}
		explained[chosen], basis = most, append(basis, added...)
	}
	if total := floats.Sum(explained); total > 0 {
		floats.Scale(1/total, explained)
	}
	return explained
}

// fit returns what one parameter adds to an orthonormal basis, and the squares of some losses that this explains.
// A number has a parabola, and a choice has a level for each of its values.
func (s *Study) fit(index int, losses []float64, basis [][]float64) (added [][]float64, explained float64) {
	p := s.Parameters[index]
	for n := range max(2, len(p.Choices)) {
		column := s.withinBatches(func(t trial) float64 {
			switch {
			case p.Kind != parameter.Choice:
				return math.Pow(axis(axesOf(p)[0]).place(t.Values[index]), float64(n+1))
			case int(t.Values[index]) == n:
				return 1
			}
			return 0
		})
		if makeOrthonormal(column, slices.Concat(basis, added)) {
			added = append(added, column)
			explained += floats.Dot(column, losses) * floats.Dot(column, losses)
		}
	}
	return added, explained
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
