package search

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// temperatures are those between which a cooling spends most of its time.
type temperatures struct {
	Hot  float64 `cbor:"1,keyasint"`
	Cold float64 `cbor:"2,keyasint"`
}

const (
	// stages is how many parts a cooling has.
	stages = 32
	// mainStages go from Hot to Cold. The others settle the fine details, which may have a far smaller scale.
	mainStages = 29
)

// at falls geometrically as progress goes from 0 to 1, and ends at 0.
func (t temperatures) at(progress float64) float64 {
	const tailRange = 300
	if main := progress * stages / mainStages; main <= 1 {
		return t.Hot * math.Pow(t.Cold/t.Hot, main)
	}
	tail := (progress*stages - mainStages) / (stages - mainStages)
	return t.Cold * math.Pow(tailRange, -tail*tail) * min(1, 10*(1-tail))
}

// temperaturesOf goes by what was measured. Where changes are so slow that the measurement is not sure,
// it also reaches some way towards what Scale suggests. A large problem cannot afford that detour.
func temperaturesOf(m measurement, p profile) temperatures {
	const (
		// Long trials reach good answers, which little heat harms, yet the cooling that follows needs no less.
		// So with longChanges in a trial, it begins hotter by this share.
		margin, longChanges = 0.5, 300_000
		// With sureChanges in a trial, the hint counts for nothing. It never moves a temperature further than furthest times.
		sureChanges, furthest = 1600, 16
		smallCapacity         = 40
		// These are in units of Scale.
		hintedHot, hintedCold = 8, 0.8
	)
	hot := m.hot() * (1 + margin*min(1, float64(m.TrialChanges)/longChanges))
	cold := hot / p.Range
	if p.HeatCapacity <= smallCapacity {
		reach := min(max(1, sureChanges/float64(max(1, m.TrialChanges))), furthest)
		hot = min(max(hot, hintedHot*m.Scale), hot*reach)
		// A hotter start need not end as cold.
		cold = min(max(cold/reach, hintedCold*m.Scale), cold*reach, max(cold, hot/furthest))
	}
	return temperatures{Hot: hot, Cold: cold}
}

// A measurement is the result of some ladders.
type measurement struct {
	// Hots has the temperature that each ladder found. If none reached its top, Guess is the best so far.
	Hots  []float64 `cbor:"1,keyasint"`
	Guess float64   `cbor:"2,keyasint"`
	// TrialChanges is how many a trial had. With few, the result is not sure.
	TrialChanges int `cbor:"3,keyasint"`
	// LargeLoss is what the worst tenth of all changes cost at least.
	LargeLoss float64 `cbor:"5,keyasint"`
	// Scale is the candidate's own hint.
	Scale float64 `cbor:"4,keyasint"`
}

// hot is 0 if nothing was measured.
func (m measurement) hot() float64 { return cmp.Or(median(m.Hots), m.Guess) }

// measurements is what a planner knows of all its rounds that measured.
type measurements struct {
	// Pooled has the latest ladders of the rounds that were about as long as Length.
	Pooled measurement   `cbor:"1,keyasint"`
	Length time.Duration `cbor:"2,keyasint"`
	// Spent is the time of one slot.
	Spent time.Duration `cbor:"3,keyasint"`
}

// plan returns a round that measures, if one is due before a series. A longer search needs a better
// measurement, so they get a fixed share of the time. spent is the planner's own.
func (all *measurements) plan(spent time.Duration, next series, cost candidateCost, budget Budget) (plan annealPlan, due bool) {
	const (
		parts        = 24
		timePerBuild = 20
		// A trial is best at about this share of one annealer's cooling.
		trialShare                        = 0.005
		minTrials, firstTrials, maxTrials = 32, 64, 96
	)
	// Where changes are very slow, a guess has to do for a while.
	patience := 4 * time.Second
	if budget.Left > 0 {
		patience = min(patience, budget.Left/32)
	}
	owed := (spent+scaled(next.Each.Length, float64(next.Coolings)))/parts - all.Spent
	switch {
	case all.Pooled.hot() == 0 || len(all.Pooled.Hots) == 0 && all.Spent < patience+cost.Time:
		plan = annealPlan{Length: max(budget.Round, all.Spent), Trials: firstTrials}
	case owed > max(budget.Round, all.Spent/2, timePerBuild*cost.Time):
		trials := float64(owed) * float64(next.Width) / (trialShare * float64(next.Each.Length))
		plan = annealPlan{Length: owed, Trials: int(min(max(trials, minTrials), maxTrials))}
	default:
		return plan, false
	}
	// A round that is cut short still settles the debt, as a second one would be no better.
	all.Spent += plan.Length / time.Duration(budget.Slots)
	plan.Length = min(plan.Length, budget.Longest)
	return plan, true
}

// add pools the rounds of about the same length, and otherwise prefers the longer.
func (all *measurements) add(m measurement, length time.Duration) {
	const perRound, inAll = 3, 9
	if len(m.Hots) > 1 {
		// The first ladder does not know yet what cooling can gain, and is often too cold.
		m.Hots = last(m.Hots[1:], perRound)
	}
	// A result that is so far from the earlier ones shows that those saw too little, as on a plateau.
	const far = 100
	refutes := len(m.Hots) > 0 && m.hot() > far*all.Pooled.hot()
	if (len(m.Hots) >= perRound || refutes) && length > 3*all.Length {
		all.Length = length
	} else {
		m.Hots = last(slices.Concat(all.Pooled.Hots, m.Hots), inAll)
	}
	all.Length = cmp.Or(all.Length, length)
	all.Pooled = m
}
