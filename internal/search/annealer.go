package search

import (
	"math"

	"github.com/evofarm/evofarm/games"
	"github.com/evofarm/evofarm/population"
)

// An annealer is one candidate within a round. It keeps the changes that help, and some of those
// that hurt: a loss of one temperature has the chance 1/e.
type annealer struct {
	job       *annealJob
	candidate games.Candidate
	// mixed and penalised are the candidate, or nil.
	mixed     games.Mixed
	penalised games.Penalised
	origin    population.Origin
	family    uint64
	// memory is its share of a job's.
	memory float64
	// meanMerit is over the second half of its latest run. It tells a good region far better than
	// the merit of one moment does.
	meanMerit float64
	// meanViolation is over the same time.
	meanViolation float64
	// atPeak means that the candidate has the best score yet, and its answer has not been taken.
	atPeak bool
	peak   int64
}

// A runStats tells how an annealer's run went.
type runStats struct {
	changes int
	// losses counts the kept changes that hurt.
	losses int
	// lowest is the merit at the worst moment.
	lowest float64
	// valid is the share of the second half in which the candidate had no violation.
	valid float64
}

// run anneals until progress reaches 1. The kinds of change share a quota of its changes equally, and the rest as the mix says.
func (a *annealer) run(progress func() float64, temperature func(progress float64) float64, quota int) runStats {
	const (
		// A batch has one temperature, since progress may read the clock.
		minBatches = 256
		maxBatch   = 4096
	)
	stats := runStats{lowest: a.merit()}
	var meritSum, violationSum, samples float64
	sample := func() {
		samples++
		meritSum += a.merit()
		violation := a.violation()
		violationSum += violation
		if violation == 0 {
			stats.valid++
		}
	}
	a.job.mix.resetCounts()
	batch := 1
	for done := progress(); done < 1 && a.job.more(); {
		stats.losses += a.changeByKinds(batch, temperature(done), done*float64(quota))
		stats.changes += batch
		stats.lowest = min(stats.lowest, a.merit())
		if done > 0.5 {
			sample()
		}
		before := done
		done = progress()
		if done-before < 1.0/minBatches {
			batch = min(2*batch, maxBatch)
		} else {
			batch = max(1, batch/2)
		}
	}
	sample()
	a.meanMerit = nanAsWorst(meritSum / samples)
	a.meanViolation = violationSum / samples
	stats.valid /= samples
	a.takePeak()
	return stats
}

// change tries some changes at one temperature, and returns how many it kept that hurt. moved adds
// up the gains and the losses of all that it kept.
func (a *annealer) change(count int, temperature float64) (losses int, moved float64) {
	job := a.job
	candidate := a.candidate
	quantiles := exponentials()
	merit := a.merit()
	for ; count > 0 && job.more(); count-- {
		floor := merit - temperature*float64(quantiles[job.rng.Uint64()%uint64(len(quantiles))])
		job.spend(candidate.Change(floor))
		changed := nanAsWorst(candidate.Merit())
		score, valid := candidate.Score()
		record := valid && job.isRecord(score)
		switch {
		case changed < floor:
			if record && (!a.atPeak || job.Game.Direction.Better(score, a.peak)) && job.canTakeAnswer() {
				a.take(score)
			}
			candidate.Undo()
			continue
		case a.atPeak && (!valid || job.Game.Direction.Better(a.peak, score)) && job.canTakeAnswer():
			// An answer is costly, so it is taken only when a climb ends.
			candidate.Undo()
			a.takePeak()
			continue
		case changed < merit:
			losses++
		}
		moved += math.Abs(changed - merit)
		merit = changed
		a.atPeak = record
		a.peak = score
	}
	return losses, moved
}

func (a *annealer) merit() float64 { return nanAsWorst(a.candidate.Merit()) }

// takePeak notes the candidate's answer if it is the best yet.
func (a *annealer) takePeak() {
	a.atPeak = false
	if score, valid := a.candidate.Score(); valid && a.job.isRecord(score) {
		a.take(score)
	}
}

func (a *annealer) take(score int64) {
	a.atPeak = false
	a.job.record = &score
	a.job.best = best{found: true, score: score, answer: a.answer(), origin: a.origin}
	a.job.answerBytes += int64(len(a.job.best.answer))
}

// answer is never nil, which would stand for no answer.
func (a *annealer) answer() []byte {
	if answer := a.candidate.Answer(); answer != nil {
		return answer
	}
	return []byte{}
}

// scaleOf is 1 for a scale that breaks the contract.
func scaleOf(candidate games.Candidate) float64 {
	if scale := candidate.Scale(); scale > 0 && scale <= math.MaxFloat64 {
		return scale
	}
	return 1
}

// changeAtAnyCost makes a change that the caller is to undo. The kinds take turns.
func (a *annealer) changeAtAnyCost(turn int) {
	if a.mixed != nil {
		a.mixed.SetKind(turn % len(a.job.mix))
	}
	// A game may convert the floor to an integer, so it is not infinite.
	a.job.spend(a.candidate.Change(a.merit() - max(1e9, math.Abs(a.merit()))))
}
