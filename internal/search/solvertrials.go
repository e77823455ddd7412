package search

import (
	"time"

	"github.com/evofarm/evofarm/internal/search/tuner"
)

// This file has a SolverPlanner's trials of settings. A trial is always a whole run: halfway
// through a cooling, a setting that is too cold still looks better than the right one.

// A trialBatch is a batch whose runs have not all ended.
type trialBatch struct {
	*tuner.Batch
	study *tuner.Study
	ended int
}

// beginTrials reports whether a batch was due. Without stages, every run is a trial.
func (p *SolverPlanner) beginTrials(d SolverDraw) bool {
	if !d.tunes() {
		return false
	}
	run := p.wholeRun(d)
	if d.Staged {
		run = SolverRun{To: 1, Length: p.trialLength(d)}
	}
	if run.Length == 0 {
		return false
	}
	run.Purpose = Trial
	run.Length = min(run.Length, d.Budget.Longest)
	run.batch = &trialBatch{Batch: d.Study.Ask(d.Problem, d.Pinned, d.Random), study: d.Study}
	isFresh := run.Parent.Answer == nil && !run.Parent.OnBest
	for run.trial, run.Setting = range run.batch.Settings {
		if isFresh {
			run.family = d.Random.Uint64()
		}
		p.untried = append(p.untried, run)
	}
	cost := tuner.BatchSize * (run.Length + p.Overhead(1))
	p.Spent[Trial] += cost
	d.Study.Seconds += cost.Seconds()
	return true
}

// trialLength is 0 unless a batch fits before the next cooling. Trials grow as the study goes on. So a bad
// setting costs only a short run, and the last word is from runs that are more like a long cooling.
func (p *SolverPlanner) trialLength(d SolverDraw) time.Duration {
	const timePerTrials, timePerTrial = 5, 40
	if !p.Cooling.isOver() {
		return 0
	}
	slots := time.Duration(d.Budget.Slots)
	room := (p.Spent[Trial]+p.Spent[Stage]+d.Budget.Left*slots)/timePerTrials - p.Spent[Trial]
	if d.Budget.Left == 0 {
		room = (p.Spent[Stage]+p.nextHorizon(d).Length*slots)/(timePerTrials-1) - p.Spent[Trial]
	} else {
		room = min(room, d.Budget.Left*slots/2)
	}
	longest := room/tuner.BatchSize - p.Overhead(1)
	// The first trials may have more overhead than other runs, since their number matters more than their length.
	shortest := d.Budget.Shortest
	if d.Flexible() && !d.Fixed {
		shortest = max(d.Unit, min(p.Least, shortest), shortest/3)
	}
	// A study learns from one batch after another. Many slots at once cannot make up for too few rounds of that.
	const leastRounds = 6
	hurried := d.Budget.Left > 0 && d.FarmLeft/timePerTrials < leastRounds*(shortest+p.Overhead(1))
	if longest < shortest || hurried {
		return 0
	}
	return min(longest, max(shortest, time.Duration(d.Study.Seconds*float64(time.Second))/timePerTrial))
}

func (p *SolverPlanner) learnFromTrial(run SolverRun, result SolverResult) {
	if result.Lost {
		p.untried = append(p.untried, run)
		return
	}
	run.batch.Merits[run.trial] = result.Peak
	if run.batch.ended++; run.batch.ended == tuner.BatchSize {
		run.batch.study.Tell(run.batch.Batch)
	}
}
