package search

import (
	"math"
	"slices"
)

// A ladder measures the temperature at which a cooling should begin. It takes a fresh candidate as
// far as it can climb, and then cools it briefly again and again, each time from twice the heat.
//
// The results improve at first. The temperature is high enough when both of these hold:
//   - The results get worse, as the heat destroys more than a short cooling can rebuild.
//   - Heating costs twice what all the coolings have gained over plain climbing.
//
// The first alone often holds too early by chance. The second alone fails where climbing never ends.
type ladder struct {
	*annealer
	// share is a trial's part of the round. The ladder began at some progress, and at some step.
	share, began float64
	firstStep    int64
	// leastSteps makes room for minTrialChanges.
	leastSteps int64
	// trialChanges is the most that a trial has had.
	trialChanges int
	// Above ceiling, most changes are kept, and more heat does nothing.
	ceiling float64
	// fresh is the merit at the start, climbed is what plain climbing reached, if it came to an end,
	// and cooled is the best that a trial has reached.
	fresh, climbed, cooled float64
}

// A trial is a short cooling, from some temperature to 0.
type trial struct {
	hot float64
	// merit is that at the end, and lowest that at the worst moment.
	merit, lowest float64
}

// minTrialChanges is the fewest from which a trial tells anything.
const minTrialChanges = 40

// measure goes up ladders until the round has reached some progress, with about so many trials in all.
func (a *annealer) measure(until float64, trials int) (m measurement) {
	job := a.job
	l := ladder{
		annealer: a, began: job.progress(), firstStep: job.steps, leastSteps: 1,
		fresh: a.merit(), climbed: math.Inf(1), cooled: math.Inf(-1),
	}
	l.share = (until - l.began) / float64(trials)
	if l.settle(trial{merit: math.Inf(1)}, (l.began+until)/2) {
		l.climbed = l.merit()
	}
	losses := l.sampleLosses((l.began + 3*until) / 4)
	percentile := func(n int) float64 { return losses[(len(losses)-1)*n/100] }
	m.LargeLoss = percentile(90)
	l.ceiling = 2 * m.LargeLoss
	m.Scale = scaleOf(a.candidate)
	m.Guess = percentile(10) / 4
	// The first ladder begins far below the losses that are common, and each later one a few trials below the result.
	for start := percentile(2) / 16; ; start = m.hot() / 6 {
		tried, topped := l.ascend(start*(1+job.random.Float64()), until)
		m.TrialChanges = l.trialChanges
		if !topped {
			if len(tried) > 0 {
				m.Guess = tried[bestTrial(tried)].hot
			}
			return m
		}
		best := bestTrial(tried[:len(tried)-2])
		m.Hots = append(m.Hots, min(max(onset([3]trial(tried[best:])), l.hotEnough(tried)), l.ceiling))
		l.settle(tried[best], until)
	}
}

// bestTrial prefers the hottest of equal ones.
func bestTrial(tried []trial) (best int) {
	for i, t := range tried {
		if t.merit >= tried[best].merit {
			best = i
		}
	}
	return best
}

// settle repeats a good trial at half its heat, until it is matched or nothing more is gained. While
// an answer is poor, it gains at almost any temperature.
func (l *ladder) settle(good trial, until float64) (settled bool) {
	// Where answers are real numbers, some gain is always left. This share of all gains counts as none.
	const negligible = 2e-4
	for before := l.merit(); before < good.merit; before = l.merit() {
		if l.job.progress() >= until || !l.job.more() {
			return false
		}
		after := l.try(good.hot / 2).merit
		// The first trials are too short to tell.
		if after-before <= negligible*max(0, after-l.fresh) && l.job.progress() > l.began+2*l.share {
			break
		}
	}
	return true
}

// sampleLosses returns what some changes would cost, the least first. It keeps none of them.
func (l *ladder) sampleLosses(until float64) (losses []float64) {
	const maxSamples, minLosses = 300, 3
	merit := l.merit()
	end := l.job.steps + l.trialSteps()
	for i := 0; i < maxSamples && l.job.progress() < until && l.job.more(); i++ {
		if i >= minTrialChanges && l.job.steps >= end && len(losses) >= minLosses {
			break
		}
		l.changeAtAnyCost(i)
		if loss := merit - l.merit(); loss > 0 && loss < math.MaxFloat32 {
			losses = append(losses, loss)
		}
		l.candidate.Undo()
	}
	if len(losses) < minLosses {
		// So few say little, so the hint widens their range.
		scale := scaleOf(l.candidate)
		losses = append(losses, scale, 8*scale, 64*scale)
	}
	slices.Sort(losses)
	return losses
}

func (l *ladder) try(hot float64) trial {
	job := l.job
	for {
		first, length := job.steps, l.trialSteps()
		progress := func() float64 { return float64(job.steps-first) / float64(length) }
		// Without a quota, a short trial may have only quick kinds that do nothing, and no heat would seem to harm.
		stats := l.run(progress, func(done float64) float64 { return hot * (1 - done) }, minTrialChanges)
		if stats.changes >= minTrialChanges || !job.more() {
			l.trialChanges = max(l.trialChanges, stats.changes)
			l.cooled = max(l.cooled, l.merit())
			return trial{hot, l.merit(), stats.lowest}
		}
		l.leastSteps = 2 * length
	}
}

// trialSteps goes by the speed so far. Trials that a clock ended would be unequal on a busy machine.
func (l *ladder) trialSteps() int64 {
	made := float64(l.job.steps - l.firstStep)
	fitting := l.share * made / max(l.job.progress()-l.began, math.SmallestNonzeroFloat32)
	return max(l.leastSteps, int64(min(fitting, 4*made)))
}

// ascend returns its trials, once the last two have made things worse and are hot enough.
func (l *ladder) ascend(hot, until float64) (tried []trial, topped bool) {
	// Far below the right heat, results may get worse merely as each trial ends a little warmer.
	// So the heat must also have cost this share of all gains.
	const leastCost = 0.03
	for ; l.job.progress() < until && l.job.more(); hot *= 2 {
		tried = append(tried, l.try(hot))
		if len(tried) < 3 || !l.job.more() {
			continue
		}
		last := tried[len(tried)-3:]
		worse := last[2].merit < last[1].merit && last[1].merit < last[0].merit
		heated := l.cooled-last[2].lowest >= leastCost*(l.cooled-l.fresh)
		if worse && heated && l.hotEnough(tried) <= hot || last[0].hot > l.ceiling {
			return tried, true
		}
	}
	return tried, false
}

// hotEnough estimates the temperature at which heating costs twice what cooling has gained.
func (l *ladder) hotEnough(t []trial) float64 {
	wanted := 2 * (l.cooled - l.climbed)
	if !(wanted > 0) {
		return 0
	}
	for _, tried := range t {
		if cost := l.cooled - tried.lowest; cost >= wanted {
			return tried.hot * math.Sqrt(wanted/cost)
		}
	}
	return 2 * t[len(t)-1].hot
}

// onset is the temperature at which the harm begins, from the last good trial and the two that followed it.
func onset(t [3]trial) float64 {
	// The harm grows about evenly with the temperature.
	if first, second := t[0].merit-t[1].merit, t[1].merit-t[2].merit; first > 0 && second > 2*first {
		return t[1].hot * (1 - first/second)
	}
	return t[0].hot
}
