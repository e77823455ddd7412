package search

import "time"

// A probe is one short cooling from far above the measured temperature. Some merits have two scales,
// such as seconds and bonuses, and trials are too short to show what heat of the larger one can gain.
type probes struct {
	// Paid has the temperatures of the latest probe that paid.
	Paid temperatures `cbor:"1,keyasint"`
	// Cooled is the highest merit with which any cooling ended valid.
	Cooled *float64 `cbor:"2,keyasint"`
	// Due is the length of the next probe, or 0.
	Due time.Duration `cbor:"3,keyasint"`
}

// schedule asks for a probe at the start of a series.
func (p *probes) schedule(next series, cost candidateCost, budget Budget) {
	const parts, timePerBuild = 32, 10
	p.Due = min(scaled(next.Each.Length, float64(next.Coolings*min(budget.Slots, 2))/parts), budget.Longest)
	if p.Cooled == nil || p.Paid.Hot > 0 || p.Due < max(budget.Round, timePerBuild*cost.Time) {
		p.Due = 0
	}
}

// plan starts afresh, as such heat would leave little of a member.
func (p *probes) plan(front group, m measurement) annealPlan {
	const leastHeat, widestRange = 8, 100
	hot := max(m.LargeLoss, leastHeat*front.Temperatures.Hot)
	probe := group{Width: 1, IsProbe: true, Penalty: newPenalty(front.Penalty.First)}
	probe.Temperatures = temperatures{Hot: hot, Cold: max(hot/widestRange, front.Temperatures.Cold)}
	plan := annealPlan{Length: p.Due, Group: probe, To: 1, Stride: stages}
	p.Due = 0
	return plan
}

func (p *probes) noteCooled(g group) {
	if best := g.best(); best.Violation == 0 && (p.Cooled == nil || best.Merit > *p.Cooled) {
		p.Cooled = &best.Merit
	}
}

// learn reports whether a probe has paid: it beat every cooling by more than its own heat, which chance seldom does.
func (p *probes) learn(probe group) (paid bool) {
	best := probe.best()
	if paid = p.Cooled != nil && best.Violation == 0 && best.Merit > *p.Cooled+probe.Temperatures.Hot; paid {
		p.Paid = probe.Temperatures
	}
	return paid
}
