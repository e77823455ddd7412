package search

import (
	"cmp"

	"github.com/evofarm/evofarm/internal/codec"
)

// This file has what a coolingPlanner learns from its rounds.

func (p *coolingPlanner) Learn(encoded []byte) {
	results, err := codec.Decode[annealResults](annealFormat, encoded)
	g := results.Group
	if err != nil || !g.isSound() || g.Cooling > p.Groups.Front.Cooling {
		return
	}
	isRecord := isBetter(p.direction, results.Record, p.Record)
	if isRecord {
		p.Record = results.Record
	}
	p.Cost.note(results.Cost)
	p.Children = childCount{p.Children.Made + results.Children.Made, p.Children.Better + results.Children.Better}
	p.Penalty = cmp.Or(p.Penalty, g.Penalty.First)
	switch {
	case results.Measurement != nil:
		p.Measurements.add(*results.Measurement, results.Length)
		p.Groups.retire(g)
	case g.Cooling == 0:
		// What a polish or a probe has found is still to join the cooling.
		p.Earlier = p.Record
		if !g.IsProbe {
			p.Groups.retire(g)
		} else if isRecord && p.Probes.learn(g) {
			p.Ceiling = ceiling{}
			p.beginAgain()
		}
	case g.Cooling > p.Groups.Abandoned:
		p.learnFromCooling(g)
	}
}

func (p *coolingPlanner) learnFromCooling(g group) {
	// A probe that paid has shown that the heat is worth its harm.
	tooHot := g.Cooling == p.Groups.Front.Cooling && p.Probes.Paid.Hot == 0 && g.melts()
	if tooHot && p.beginAgain() {
		p.Ceiling = ceilingAfter(g)
		return
	}
	if g.Progress == 1 && len(g.Stages) == stages {
		p.Profiles = withProfile(p.Profiles, profileOf(g.Stages, g.Temperatures))
		p.Probes.noteCooled(g)
		p.Penalty = g.Penalty.Next
	}
	p.Groups.finish(g)
}

// beginAgain abandons the latest cooling, unless it is nearly over, and reports whether it did.
func (p *coolingPlanner) beginAgain() bool {
	if p.Groups.Front.Progress >= cool {
		return false
	}
	p.Groups.abandon()
	p.Series.Coolings++
	return true
}
