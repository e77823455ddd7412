package tuner

import (
	"slices"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/internal/parameter"
)

// A Plot is a Finding with the numbers that draw it. A choice's number is its index.
type Plot struct {
	Finding
	Help string              `json:"help,omitempty"`
	Axis parameter.Parameter `json:"axis"`
	// BestValue is Best. Low and High are the ends of Likely, which for a choice are BestValue.
	BestValue float64 `json:"best_value"`
	Low       float64 `json:"low"`
	High      float64 `json:"high"`
	// Tried has its value in each kept trial, in the order of Study.Losses.
	Tried []float64 `json:"tried,omitempty"`
}

// Plots is Findings with the kept trials.
func (s *Study) Plots(pinned parameter.Setting) (all []Plot) {
	best := s.Best("").With(pinned)
	places, spreads := s.byParameter(s.bestPlaces("")), s.byParameter(s.Population.Spread)
	trials := slices.Concat(s.History...)
	for i, finding := range s.Findings(pinned) {
		p := s.Parameters[i]
		plot := Plot{Finding: finding, Axis: p, BestValue: best[p.Name], Low: best[p.Name], High: best[p.Name]}
		if p.Kind != parameter.Choice && !finding.Pinned {
			plot.Low, plot.High = likelyEnds(p, places[i][0], spreads[i][0])
		}
		for _, t := range trials {
			plot.Tried = append(plot.Tried, t.Values[i])
		}
		all = append(all, plot)
	}
	return all
}

// Losses tells of each kept trial, oldest first, how far it was behind the best of its batch, as a share of the score.
func (s *Study) Losses() (losses []float64) {
	for _, t := range slices.Concat(s.History...) {
		losses = append(losses, t.Loss)
	}
	return losses
}

// Trials counts those that the population has learnt from.
func (p *Population) Trials() int { return 2 * int(p.PairCount) }

// Plots describes a bot's parameters. A population keeps only sums of its trials, so they have no Tried and no Importance.
func (p *Population) Plots(parameters []games.Parameter) (all []Plot) {
	best := p.Best(parameters)
	for i, own := range parameters {
		shown := parameter.Parameter{Name: own.Name, Kind: parameter.Real, Default: own.Default, Min: own.Min, Max: own.Max, Log: own.Ratio}
		if own.Whole {
			shown.Kind = parameter.Whole
		}
		plot := Plot{Help: own.Help, Axis: shown, BestValue: best[i]}
		plot.Low, plot.High = likelyEnds(shown, p.Average[i], p.Spread[i])
		plot.Finding = Finding{Name: own.Name, Default: shown.Text(own.Default), Best: shown.Text(best[i]), Likely: likely(shown, p.Average[i:], p.Spread[i:])}
		all = append(all, plot)
	}
	return all
}
